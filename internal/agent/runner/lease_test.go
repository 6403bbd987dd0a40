package runner

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/wire"
	"planroom/planmode"
)

type renewFunc func(context.Context) error

func (f renewFunc) Renew(ctx context.Context, _ wire.Lease) error { return f(ctx) }

func untilEnded(ctx context.Context) error {
	<-ctx.Done()
	return context.Cause(ctx)
}

func whenHeld(ctx context.Context, l *lease, work func(context.Context) error) error {
	held, err := l.await(ctx)
	if err != nil {
		return err
	}
	return held.during(ctx, work)
}

// The sleeps are on the bubble's clock.
func TestCommandsRunOnlyWhileTheLeaseIsHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var down atomic.Bool
		var renewed atomic.Int64
		l := newLease(wire.Lease{ExpiresIn: 30})
		go func() {
			_ = l.keep(t.Context(), renewFunc(func(ctx context.Context) error {
				if down.Load() {
					<-ctx.Done() // as on a link that has gone silent
					return &client.Outage{}
				}
				renewed.Store(time.Now().UnixNano())
				return nil
			}))
		}()
		ended := make(chan error, 1)
		go func() { ended <- whenHeld(t.Context(), l, untilEnded) }()

		time.Sleep(time.Minute)
		down.Store(true)
		time.Sleep(10 * time.Second)
		down.Store(false)
		time.Sleep(time.Minute + time.Millisecond)
		if len(ended) > 0 {
			t.Fatalf("a short outage ended the command: %v", <-ended)
		}

		down.Store(true)
		time.Sleep(time.Until(time.Unix(0, renewed.Load()).Add(30 * time.Second)))
		synctest.Wait()
		if len(ended) == 0 || !errors.Is(<-ended, ErrLapsed) {
			t.Fatal("the command outlived the lease")
		}

		go func() { ended <- whenHeld(t.Context(), l, func(ctx context.Context) error { return ctx.Err() }) }()
		time.Sleep(time.Hour)
		if len(ended) > 0 {
			t.Fatal("a command started without the lease")
		}
		down.Store(false)
		if err := <-ended; err != nil {
			t.Errorf("after a renewal: %v", err)
		}
	})
}

func TestRefusedLeaseIsNotRenewedAgain(t *testing.T) {
	stale := planmode.Refuse(planmode.CodeStaleLease, "stale")
	err := newLease(wire.Lease{ExpiresIn: 30}).keep(t.Context(), renewFunc(func(context.Context) error { return stale }))
	if !errors.Is(err, stale) {
		t.Errorf("got %v", err)
	}
}

// A machine that wakes finds the deadline behind it, and the timer yet to fire.
func TestATermEndsByTheClockThoughItsTimerIsLate(t *testing.T) {
	oversleep := func(held *term) { held.until = time.Now().Round(0).Add(-time.Minute) }

	held := newTerm(time.Now().Add(time.Hour))
	err := held.during(t.Context(), func(context.Context) error { oversleep(held); return nil })
	if !errors.Is(err, ErrLapsed) {
		t.Errorf("work that outlasted its term gave %v", err)
	}

	held = newTerm(time.Now().Add(time.Hour))
	oversleep(held)
	if held.extend(time.Now().Add(time.Hour)) {
		t.Error("a late renewal hid the lapse")
	}
}
