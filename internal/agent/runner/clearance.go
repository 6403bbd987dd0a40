package runner

import (
	"context"
	"sync"
	"time"

	"planroom/internal/agent/shell"
)

// Leased calls work with a context that ends with [ErrLapsed] if the lease
// cannot be renewed, and whose commands need [Turn.Clearance]. Every command
// belongs inside it. Waiting for a person does not, since that must outlive an
// outage. Calls must not overlap.
func (t *Turn) Leased(ctx context.Context, work func(context.Context) error) error {
	ctx, done := context.WithCancel(ctx)
	var checking sync.WaitGroup
	defer checking.Wait()
	defer done()
	checking.Go(func() { t.pollForCancel(ctx) })
	held, err := t.lease.await(ctx)
	if err != nil {
		return err
	}
	t.term.Store(held)
	defer t.term.Store(nil)
	return held.during(shell.WithClearance(ctx, t.Clearance), work)
}

// Clearance is the [shell.Clearance] of the turn's commands, and any goroutine may
// call it. It answers at once while it is called steadily. After a silence, the
// runner may have been suspended or its machine asleep, and deaf to a Cancel, so
// the answer waits until the server confirms that the work still stands.
//
// During [Turn.Leased], commands are cleared until the lease runs out. A program
// that lives on outside it is cleared for a lease's length from now.
func (t *Turn) Clearance(ctx context.Context) (until time.Time, err error) {
	held := t.term.Load()
	if last := t.cleared.Load(); last == nil || passed(last.Add(shell.Silence)) {
		if held != nil {
			err = held.during(ctx, t.confirmByClaim)
		} else {
			err = t.confirmByClaim(ctx)
		}
		if err != nil {
			return time.Time{}, err
		}
	}
	now := time.Now()
	t.cleared.Store(&now)
	if held != nil {
		return held.deadline(), nil
	}
	return now.Add(t.lease.length()), nil
}

// confirmByClaim asks the server whether the turn's work should go on, and ends the
// turn if not. It claims the session again, which unlike a read is refused to a
// runner that has been replaced.
func (t *Turn) confirmByClaim(ctx context.Context) error {
	err := t.checkStillWanted(ctx, t.reclaim)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		t.stop(err)
	}
	return err
}
