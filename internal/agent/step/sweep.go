package step

import (
	"context"
	"slices"
	"time"

	"planroom/internal/agent/client"
	"planroom/planmode"
)

// Unreported returns the runner's sessions that have an attempt for [Tracker.Recover].
func (t *Tracker) Unreported() []string {
	return slices.DeleteFunc(t.Store.Sessions(), func(session string) bool {
		return !slices.ContainsFunc(t.peek(session).attempts(), func(open openAttempt) bool { return open.Runner == t.Runner })
	})
}

// Forget removes the snapshots of a session that no longer exists.
func (t *Tracker) Forget(session string) {
	_ = t.Store.Remove(session) // if not, age removes them
}

// Sweep removes old snapshots, and those of the runner's sessions that have been
// deleted. A runner hears of a deletion only while it works on the session.
func (t *Tracker) Sweep(ctx context.Context, c *client.Client) {
	t.Store.Sweep(time.Now())
	for _, session := range t.Store.Sessions() {
		var notes planNotes
		if !t.peek(session).load(planFile, &notes) || notes.Runner != t.Runner {
			continue
		}
		if _, err := c.Session(session).Get(ctx); planmode.CodeOf(err) == planmode.CodeNotFound {
			t.Forget(session)
		}
	}
}
