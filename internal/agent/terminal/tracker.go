package terminal

import (
	"cmp"
	"context"
	"time"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
)

// briefWork bounds the snapshots that an event takes in passing, well within the timeout of its entry.
const briefWork = BriefTimeout * time.Second / 2

// workspace is where the event says that the agent works.
func (c *Conversation) workspace() string {
	return fspath.Resolve(cmp.Or(c.hook.Steps.Folder, c.Event.Cwd, "."))
}

func (c *Conversation) tracker() *step.Tracker {
	t := c.hook.Steps
	c.Workspace = cmp.Or(c.Workspace, c.workspace()) // the state of an earlier release has none
	t.Folder, t.Answers = c.Workspace, true
	return &t
}

// withTracker does work that may take long, outside the hook's patience with the server.
// It saves the state first, since Esc kills a hook without warning.
func (c *Conversation) withTracker(ctx context.Context, work func(*step.Tracker, step.Session) error) error {
	t := c.tracker()
	if err := c.folder.Save(&c.state); err != nil {
		return err
	}
	s, err := c.link.Steps(ctx, c.Contact, c.Session)
	if err != nil {
		return err
	}
	return work(t, s)
}

// syncTracker follows every event. It reports an attempt that ended some other way
// than with a turn, finishes an undo that Esc cut short, and tells the tracker of
// a new phase. What fails is left to the next event.
func (c *Conversation) syncTracker(ctx context.Context) {
	if c.Session == "" || c.lock == nil {
		return
	}
	if c.Step.Number > 0 {
		c.tracker().Touch(c.Session, c.Step.Attempt)
		return
	}
	if !c.Unreported && !c.Undoing && c.Followed == c.Phase {
		return
	}
	var state wire.Session
	if c.tryOnce(ctx, func(ctx context.Context) (err error) {
		state, err = c.session().Get(ctx)
		return err
	}) != nil {
		return
	}
	ctx, stop := context.WithTimeout(ctx, briefWork)
	defer stop()
	c.reportEnded(ctx)
	if c.Undoing {
		_ = c.undo(ctx)
	}
	c.Followed = c.Phase // once only, or a folder too large to snapshot would hold up every tool
	_ = c.withTracker(ctx, func(t *step.Tracker, s step.Session) error { return t.Follow(ctx, s, state) })
}

// reportEnded gives an attempt that was cancelled or interrupted its diff.
func (c *Conversation) reportEnded(ctx context.Context) {
	if c.Unreported {
		c.Unreported = c.withTracker(ctx, func(t *step.Tracker, s step.Session) error { return t.Recover(ctx, s) }) != nil
	}
}

// undo answers the undo that waits, and leaves the model a note of it.
func (c *Conversation) undo(ctx context.Context) error {
	return c.withTracker(ctx, func(t *step.Tracker, s step.Session) error {
		state, err := s.Get(ctx)
		if err == nil && state.Undo.Waits() {
			*state.Undo, err = t.Undo(ctx, s, state)
		}
		if err != nil {
			return err
		}
		if c.Undoing = false; state.Undo != nil {
			c.Note(prompt.Undone(*state.Undo))
		}
		return nil
	})
}
