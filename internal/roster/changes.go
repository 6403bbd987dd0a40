package roster

import (
	"context"
	"errors"
	"time"

	"planroom/internal/store"
)

const (
	// changeList orders runners by ChangeAt. Its name is part of the stored format.
	changeList = "change"
	// changesAtOnce is how many runners one call of [Roster.EachChanged] deals with.
	changesAtOnce = 32
)

// Offline reports whether a runner holds no lease, as is so of one that is forgotten.
func (ro *Roster) Offline(ctx context.Context, id string) (bool, error) {
	runner, err := ro.Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	return !runner.Online(time.Now()), err
}

// EachChanged calls note with the runners that have come or gone, the earliest first, and
// unlike [Roster.Watch] misses none: each stays listed until note has succeeded for it.
// A runner for which it fails does not hold up those after it. Several replicas may note the same change.
func (ro *Roster) EachChanged(ctx context.Context, note func(ctx context.Context, runnerID string) error) error {
	now := time.Now()
	runners, _, err := ro.runners.List(ctx, store.Query{List: changeList, Limit: changesAtOnce})
	if err != nil {
		return err
	}
	var failures error
	for _, listed := range runners {
		if listed.ChangeAt.After(now) {
			break
		}
		err := note(ctx, listed.ID)
		if err == nil {
			err = ro.settle(ctx, listed, now)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// settle marks the change of a runner, as it was listed at the given time, as noted.
func (ro *Roster) settle(ctx context.Context, listed Runner, at time.Time) error {
	_, err := ro.runners.Update(ctx, listed.ID, func(r *Runner, found bool) error {
		switch {
		case !found:
			return store.ErrDiscard
		case !r.ChangeAt.Equal(listed.ChangeAt): // it has changed again since
		case listed.Online(at):
			r.ChangeAt = r.ExpiresAt
		default:
			r.ChangeAt = time.Time{}
		}
		return nil
	})
	return err
}

// nextChange returns the ChangeAt of a runner that is being changed from before to after.
func nextChange(before, after Runner, now time.Time) time.Time {
	switch due := !before.ChangeAt.IsZero() && !before.ChangeAt.After(now); {
	case before.Online(now) != after.Online(now):
		return now
	case due || !after.Online(now):
		return before.ChangeAt
	}
	return after.ExpiresAt
}
