package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.etcd.io/bbolt"

	"planroom/internal/store"
)

// Store implements [store.Store].
type Store struct {
	store.LocalBus

	db   *bbolt.DB
	file *os.File
	text textRule
	// acknowledged is the id of the latest commit.
	acknowledged atomic.Int64
	// sound ends, with the cause, when damage is found.
	sound   context.Context //nolint:containedctx // it is no request's
	condemn context.CancelCauseFunc

	room room
	// full says that the latest write which needed room found none.
	full atomic.Bool

	// queue has no buffer: what is queued is the callers blocked on it, so one
	// whose context ends leaves nothing behind.
	queue   chan *write
	closing <-chan struct{}
	stop    context.CancelFunc
	writer  sync.WaitGroup
}

var _ store.Store = (*Store)(nil)

// Upgrade implements [store.Store]. It needs no room if there is nothing to do.
func (s *Store) Upgrade(ctx context.Context) error {
	current := false
	err := s.read(ctx, func(tx *bbolt.Tx) error {
		current = string(formatOf(tx)) == strconv.Itoa(store.FormatVersion)
		return nil
	})
	if err != nil || current {
		return err
	}
	return s.writeWithReserve(ctx, stamp)
}

// Ping implements [store.Store].
func (s *Store) Ping(ctx context.Context) error {
	if err := s.read(ctx, s.checkSize); err != nil || !s.full.Load() {
		return err
	}
	// A write that conflicts looks for room like any other, but commits nothing.
	if err := s.write(ctx, func(*bbolt.Tx) error { return store.ErrConflict }); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// Close finishes the commit under way and releases the folder. Writes that are
// still queued fail. It may be called more than once.
func (s *Store) Close() error {
	s.stop()
	closed := make(chan error, 1)
	go func() {
		s.writer.Wait()
		closed <- s.db.Close()
	}()
	select {
	case err := <-closed:
		return err
	case <-s.sound.Done():
	}
	// bbolt may have panicked with its locks held.
	select {
	case err := <-closed:
		return err
	case <-time.After(lockWait):
		return s.damage()
	}
}

func (s *Store) damage() error { return context.Cause(s.sound) }

// read runs look on one instant of the file. Bytes from the transaction are
// valid only until look returns.
func (s *Store) read(ctx context.Context, look func(*bbolt.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return classify(err)
	}
	acknowledged := s.acknowledged.Load()
	return classify(s.guard(func() error {
		return s.db.View(func(tx *bbolt.Tx) error {
			if err := checkLatest(tx.ID(), acknowledged); err != nil {
				return err
			}
			return look(tx)
		})
	}))
}

// classify lets the store's own answers through, and marks the rest as failures.
func classify(err error) error {
	switch {
	case err == nil, errors.Is(err, store.ErrConflict), errors.Is(err, store.ErrNotFound):
		return err
	case noRoom(err):
		return fmt.Errorf("%w: %w: %w: delete sessions, or make room on the disk", store.ErrUnavailable, store.ErrFull, err)
	}
	return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
}

// noRoom goes by an error's text, which is all that bbolt keeps of some.
func noRoom(err error) bool {
	for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if strings.HasSuffix(err.Error(), full.Error()) {
			return true
		}
	}
	return false
}
