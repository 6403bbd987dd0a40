// Package monitor watches a store, so that an outage is noticed once, and not
// by each request in turn.
//
// A database that is frozen, or cut off, refuses no connection: callers would
// each wait out a timeout. Once a ping has failed, the operations in flight are
// ended and new ones are refused, until a ping succeeds. A store that is full
// is not away, since it can still be read, and emptied.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"planroom/internal/metrics"
	"planroom/internal/store"
)

const (
	pingTimeout = 2 * time.Second
	pingEvery   = time.Second
	// retryEvery is the time between pings during an outage.
	retryEvery = 200 * time.Millisecond
)

// ErrAway is the error of an operation during an outage, whose cause has been logged.
var ErrAway = fmt.Errorf("%w: it does not answer pings", store.ErrUnavailable)

// Store is a store under watch. The bus, and the inventory that tidying and
// backups read, pass straight through.
type Store struct {
	store.Store
	metrics *metrics.Metrics
	log     *slog.Logger

	pings singleflight.Group
	spell atomic.Pointer[spell]
	full  atomic.Bool
}

// spell is a stretch of time in which the store answers. Its context ends with it.
type spell struct {
	ctx context.Context
	end context.CancelFunc
}

// New returns db under watch. The caller must call [Store.Run], or an outage may never end.
func New(db store.Store, m *metrics.Metrics, log *slog.Logger) *Store {
	s := &Store{Store: db, metrics: m, log: log}
	s.begin()
	m.Flag("planroom_store_up", "Whether the store answered the latest ping.", s.up)
	m.Flag("planroom_store_full", "Whether the store refuses writes for want of room.", s.Full)
	return s
}

// Run pings until ctx ends.
func (s *Store) Run(ctx context.Context) {
	for {
		pause := pingEvery
		// The ping runs to its end even if ctx ends. One that was left under way could find
		// the store closed, and report an outage.
		if s.Ping(context.WithoutCancel(ctx)) != nil && !s.up() {
			pause = retryEvery
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// Ping asks the store, and so begins or ends an outage. Callers share one ping
// at a time, which keeps an old answer from overruling a newer one.
func (s *Store) Ping(ctx context.Context) error {
	answer := s.pings.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingTimeout)
		defer cancel()
		err := s.Store.Ping(ctx)
		s.note(err)
		return nil, err
	})
	select {
	case result := <-answer:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Full reports whether the store has refused a write for want of room, and has not had room since.
func (s *Store) Full() bool { return s.full.Load() }

func (s *Store) noteFull(err error) {
	if !s.full.Swap(true) {
		s.log.Error("the store is full", "error", err)
	}
}

func (s *Store) note(err error) {
	if errors.Is(err, store.ErrFull) {
		s.noteFull(err)
		err = nil
	} else if err == nil && s.full.Swap(false) {
		s.log.Info("the store has room again")
	}
	switch {
	case err != nil && s.up():
		s.spell.Load().end()
		s.log.Error("the store is away", "error", err)
	case err == nil && !s.up():
		s.begin()
		s.log.Info("the store is back")
	}
}

func (s *Store) begin() {
	ctx, end := context.WithCancel(context.Background())
	s.spell.Store(&spell{ctx, end})
}

func (s *Store) up() bool { return s.spell.Load().ctx.Err() == nil }

// timed runs and times an operation, unless there is an outage.
func timed[T any](ctx context.Context, s *Store, operation string, f func(context.Context) (T, error)) (T, error) {
	up := s.spell.Load().ctx
	if up.Err() != nil {
		s.metrics.StoreFailed(operation)
		return *new(T), ErrAway
	}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(up, cancel)()

	began := time.Now()
	result, err := f(bounded)
	if up.Err() != nil && errors.Is(err, context.Canceled) {
		err = ErrAway
	}
	if errors.Is(err, store.ErrFull) {
		s.noteFull(err)
	}
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled): // the caller left, which says nothing of the store
	case errors.Is(err, store.ErrUnavailable), errors.Is(err, context.DeadlineExceeded):
		s.metrics.StoreFailed(operation)
	default:
		s.metrics.StoreAnswered(operation, time.Since(began))
	}
	return result, err
}

// timedNoResult is timed for an operation that has no result.
func timedNoResult(ctx context.Context, s *Store, operation string, f func(context.Context) error) error {
	_, err := timed(ctx, s, operation, func(ctx context.Context) (struct{}, error) { return struct{}{}, f(ctx) })
	return err
}
