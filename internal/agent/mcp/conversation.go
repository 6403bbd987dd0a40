package mcp

import (
	"context"
	"errors"
	"io"
	"reflect"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
	"planroom/internal/wire"
	"planroom/planmode"
)

// conversation is a session's state, held under a lock that other processes respect too.
type conversation struct {
	state
	saved   state
	folder  terminal.Folder
	lock    io.Closer
	tracker *step.Tracker
	page    step.Session
	// now is the session as [conversation.sync] last saw it.
	now wire.Session
}

// peek reads a session's state without its lock, which a check holds for as long as it runs.
func (s *server) peek(session string) (state, error) {
	var stored state
	folder := terminal.FolderOf(s.Dir, session)
	switch found, err := folder.Load(&stored); {
	case err != nil:
		return state{}, sayUnreadable(string(folder))
	case !found:
		return state{}, errNoSession
	case stored.Workspace != s.Steps.Folder:
		return state{}, sayElsewhere(stored.Workspace)
	}
	return stored, nil
}

// acquire waits for a session's lock. The caller must release the conversation.
func (s *server) acquire(ctx context.Context, session string) (*conversation, error) {
	c := &conversation{folder: terminal.FolderOf(s.Dir, session), tracker: &s.Steps}
	lock, err := c.folder.Lock(ctx)
	if err != nil {
		return nil, err
	}
	if c.state, err = s.peek(session); err == nil {
		link := terminal.Link{Dial: s.Dial, Patience: s.Patience}
		c.page, err = link.Steps(ctx, c.Contact, session)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	c.saved, c.lock = c.state, lock
	return c, nil
}

// save stores the state if it has changed, so that a session which is only looked at still ages.
func (c *conversation) save() error {
	if reflect.DeepEqual(c.state, c.saved) {
		return nil
	}
	err := c.folder.Save(&c.state)
	if err == nil {
		c.saved = c.state
	}
	return err
}

func (c *conversation) release() error { return errors.Join(c.save(), c.lock.Close()) }

// sync reads the session, and does what people have left for this machine to do there.
// An attempt that they ended gets its diff, and an undo is carried out.
func (c *conversation) sync(ctx context.Context) (err error) {
	if c.now, err = c.page.Get(ctx); err != nil {
		return err
	}
	if c.Phase != "" && !c.runs(c.now.Plan) {
		if err := c.tracker.Recover(ctx, c.page); err != nil {
			return err
		}
		c.Phase = ""
	}
	if !c.now.Undo.Waits() {
		return nil
	}
	undo, err := c.tracker.Undo(ctx, c.page, c.now)
	if err != nil {
		return err
	}
	c.note(prompt.Undone(undo))
	c.now, err = c.page.Get(ctx)
	return err
}

// planIs reports whether the latest plan had a status when the session was last read.
func (c *conversation) planIs(status planmode.PlanStatus) bool {
	return c.now.Plan != nil && c.now.Plan.Status == status
}

// wasCancelled reports whether the session's last plan, or the writing of it, ended in Cancel.
func (c *conversation) wasCancelled() bool {
	return !c.now.PlanMode && (c.now.Turn.Cancelled || c.planIs(planmode.PlanCancelled))
}

// cancellation tells the model to stop. It could not be told sooner, so what it has written since is listed first.
func (c *conversation) cancellation(ctx context.Context) (result, error) {
	if c.planIs(planmode.PlanCancelled) && c.Closed != c.now.Plan.Number {
		if err := c.tracker.ObservePlan(ctx, c.page, c.now.Plan.Number); err != nil {
			return result{}, err
		}
		c.Closed = c.now.Plan.Number
	}
	return result{State: cancelled, Next: prompt.Cancelled}, nil
}
