package step

import (
	"context"
	"maps"
	"slices"
	"time"

	"planroom/internal/agent/client"
	"planroom/planmode"
)

// Unreported returns the runner's sessions that have an attempt for [Tracker.Recover], or may be due a [Tracker.Commit].
func (t *Tracker) Unreported() []string {
	sessions := slices.DeleteFunc(t.Store.Sessions(), func(session string) bool {
		return !slices.ContainsFunc(t.peek(session).attempts(), func(open openAttempt) bool { return open.Runner == t.Runner })
	})
	for session, w := range t.worktrees() {
		if len(w.Unsettled()) > 0 {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// Forget removes the snapshots of a session that no longer exists.
func (t *Tracker) Forget(session string) {
	_ = t.Store.Remove(session) // if not, age removes them
}

// Release removes the worktree of a session that no longer exists, if it has one whose branch holds
// all of it. An error says why it stays.
func (t *Tracker) Release(ctx context.Context, session string) error {
	if w, has := t.worktrees()[session]; has {
		return w.Release(ctx)
	}
	return nil
}

// Sweep removes old snapshots, and returns the runner's sessions that have been deleted and are yet
// to be forgotten. A runner hears of a deletion only while it works on the session.
func (t *Tracker) Sweep(ctx context.Context, c *client.Client) (deleted []string) {
	t.Store.Sweep(time.Now())
	known := slices.Collect(maps.Keys(t.worktrees()))
	for _, session := range t.Store.Sessions() {
		var notes planNotes
		if t.peek(session).load(planFile, &notes) && notes.Runner == t.Runner && !slices.Contains(known, session) {
			known = append(known, session)
		}
	}
	return slices.DeleteFunc(known, func(session string) bool {
		_, err := c.Session(session).Get(ctx)
		return planmode.CodeOf(err) != planmode.CodeNotFound
	})
}
