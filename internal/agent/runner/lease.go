package runner

import (
	"context"
	"sync"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/shell"
	"planroom/internal/wire"
)

// ErrLapsed ends the commands of a runner that could not renew its lease. Such
// a runner could not hear a Cancel either.
var ErrLapsed = shell.ErrLapsed

// renewer is the part of the client that keeps a lease.
type renewer interface {
	Renew(context.Context, wire.Lease) error
}

// lease tracks whether the runner may run commands. It comes in terms: one
// begins with a renewal, and lasts until renewals stop arriving in time.
type lease struct {
	wire.Lease

	mu sync.Mutex
	// term is nil until the first renewal. next is closed when another begins.
	term *term
	next chan struct{}
}

func newLease(granted wire.Lease) *lease { return &lease{Lease: granted, next: make(chan struct{})} }

func (l *lease) length() time.Duration { return time.Duration(l.ExpiresIn * float64(time.Second)) }

// keep renews the lease until ctx ends or the server refuses.
func (l *lease) keep(ctx context.Context, server renewer) error {
	length := l.length()
	for {
		sent := time.Now()
		attempt, cancel := context.WithTimeout(ctx, length/3)
		err := server.Renew(attempt, l.Lease)
		cancel()

		pause := length / 4
		switch {
		case err == nil:
			// The server's clock started later, so the runner stops first.
			l.extend(sent.Add(length))
		case client.IsOutage(err):
			pause = min(pause, time.Second)
		default:
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (l *lease) extend(until time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.term != nil && l.term.extend(until) {
		return
	}
	l.term = newTerm(until)
	close(l.next)
	l.next = make(chan struct{})
}

// await waits until the lease is held.
func (l *lease) await(ctx context.Context) (*term, error) {
	for {
		l.mu.Lock()
		latest, next := l.term, l.next
		l.mu.Unlock()
		if latest != nil && !latest.over() {
			return latest, nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
