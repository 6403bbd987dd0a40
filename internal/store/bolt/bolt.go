// Package bolt is the embedded [store.Store]: one bbolt file, in a folder that
// one process uses at a time.
package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"planroom/internal/store"
)

// FileName is the name of the data file within its folder.
const FileName = "planroom.db"

// lockWait gives a process that is on its way out time to let go of the file.
const lockWait = time.Second

// ErrInUse means that another process has the folder open.
var ErrInUse = errors.New("in use by another Planroom process")

// Store implements [store.Store].
type Store struct {
	store.LocalBus

	db *bbolt.DB
	// queue has no buffer: what is queued is the callers blocked on it, so one
	// whose context ends leaves nothing behind.
	queue   chan *write
	closing <-chan struct{}
	stop    context.CancelFunc
	writer  sync.WaitGroup
}

var _ store.Store = (*Store)(nil)

// Open opens the store in dir, creating both if need be. Only their owner can
// read the file, and the folder if it is new.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	path := filepath.Join(dir, FileName)
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockWait, FreelistType: bbolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("the data folder %s is %w: stop that one, or choose another folder", dir, ErrInUse)
	}
	if err != nil {
		return nil, fmt.Errorf("data file %s: %w", path, err)
	}
	if err := adopt(db); err != nil {
		return nil, errors.Join(fmt.Errorf("data file %s: %w", path, err), db.Close())
	}

	ctx, stop := context.WithCancel(context.Background())
	s := &Store{db: db, queue: make(chan *write), closing: ctx.Done(), stop: stop}
	s.writer.Go(s.commitQueued)
	return s, nil
}

// adopt makes an open file ready for use. It changes nothing in one it refuses.
func adopt(db *bbolt.DB) error {
	if err := db.Update(prepare); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		return nil // It has no such modes, and cannot sync a folder.
	}
	info, err := os.Stat(db.Path())
	if err != nil {
		return err
	}
	// A file restored from a backup may have come back readable by everyone.
	if info.Mode().Perm()&0o007 != 0 {
		if err := os.Chmod(db.Path(), 0o600); err != nil {
			return err
		}
	}
	// bbolt syncs a new file, but not the folder's entry for it.
	dir, err := os.Open(filepath.Dir(db.Path()))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// Upgrade implements [store.Store].
func (s *Store) Upgrade(context.Context) error { return classify(s.db.Update(stamp)) }

// Ping implements [store.Store].
func (s *Store) Ping(ctx context.Context) error {
	return s.read(ctx, func(*bbolt.Tx) error { return nil })
}

// Close finishes the commit under way and releases the folder. Writes that are
// still queued fail. It may be called more than once.
func (s *Store) Close() error {
	s.stop()
	s.writer.Wait()
	return s.db.Close()
}

// read runs look on one instant of the file. Bytes from the transaction are
// valid only until look returns.
func (s *Store) read(ctx context.Context, look func(*bbolt.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return classify(err)
	}
	return classify(s.db.View(look))
}

// classify lets the store's own answers through, and marks the rest as failures.
func classify(err error) error {
	if err == nil || errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
		return err
	}
	// By its text, which is all that bbolt keeps of a failure to grow the file.
	for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if strings.HasSuffix(err.Error(), full.Error()) {
			return fmt.Errorf("%w: %w: %w", store.ErrUnavailable, store.ErrFull, err)
		}
	}
	return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
}
