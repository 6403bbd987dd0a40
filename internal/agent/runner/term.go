package runner

import (
	"context"
	"sync"
	"time"
)

// term is a stretch of time for which the lease is held without a break.
type term struct {
	// ctx ends with the term.
	ctx context.Context
	end context.CancelFunc

	mu     sync.Mutex
	until  time.Time
	expiry *time.Timer
}

func newTerm(until time.Time) *term {
	ctx, end := context.WithCancel(context.Background())
	return &term{ctx: ctx, end: end, until: until, expiry: time.AfterFunc(time.Until(until), end)}
}

func (t *term) deadline() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.until
}

// over reports whether the term has ended. It asks the clock, since the timer
// is late in a process that was suspended.
func (t *term) over() bool {
	if passed(t.deadline()) {
		t.end()
	}
	return t.ctx.Err() != nil
}

// extend moves the deadline, and reports whether it was in time to.
func (t *term) extend(until time.Time) bool {
	if t.over() {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.until = until
	return t.expiry.Reset(time.Until(until))
}

// during calls work with a context that ends with [ErrLapsed] when the term does.
// That is also the error if work outlasts the term, whatever work returns: while
// the runner was suspended, nobody watched how far it got.
func (t *term) during(ctx context.Context, work func(context.Context) error) error {
	if t.over() {
		return ErrLapsed
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer context.AfterFunc(t.ctx, func() { end(ErrLapsed) })()
	err := work(ctx)
	if t.over() {
		return ErrLapsed
	}
	return err
}

// passed reports whether a moment has come by either clock. The monotonic one
// stands still while the machine sleeps, and the wall clock can be set back.
func passed(moment time.Time) bool {
	now := time.Now()
	return !now.Before(moment) || !now.Round(0).Before(moment)
}
