package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"planroom/internal/wire"
)

const (
	lockName      = "lock"
	manifestsName = "manifests"
	lockRetry     = 5 * time.Millisecond
)

// Store keeps the snapshots of all of one user's sessions. Several processes may share it.
type Store struct {
	// Dir is private. It is created on demand, and refused if another user owns it.
	Dir string
	// Hidden are absolute paths that are never in a snapshot. Nor is Dir.
	Hidden []string
	Limits Limits
}

// Folder creates the session's folder, and marks it as used. The caller may keep
// files named *.json and *.lock in it, which go when the session's snapshots do.
func (s Store) Folder(session string) (string, error) {
	folder, err := s.folderOf(session)
	if err != nil {
		return "", err
	}
	if err = os.MkdirAll(s.Dir, 0o700); err == nil {
		if err := s.checkOwner(); err != nil {
			return "", err
		}
		now := time.Now()
		err = errors.Join(os.Chmod(s.Dir, 0o700), os.MkdirAll(folder, 0o700), os.Chtimes(folder, now, now))
	}
	if err != nil {
		return "", because("the folder for snapshots cannot be made", err)
	}
	return folder, nil
}

func (s Store) folderOf(session string) (string, error) {
	if !wire.IsSessionID(session) {
		return "", fmt.Errorf("%.40q is not a session's id", session)
	}
	if s.Dir == "" {
		return "", errors.New("there is no folder for snapshots")
	}
	return filepath.Abs(filepath.Join(s.Dir, session))
}

// checkOwner refuses a Dir, or a link to one, through which someone else could read or forge snapshots.
func (s Store) checkOwner() error {
	for _, look := range []func(string) (fs.FileInfo, error){os.Lstat, os.Stat} {
		if info, err := look(s.Dir); err == nil && !isMine(info) {
			return errors.New("another user owns the folder for snapshots")
		}
	}
	return nil
}

// Sessions returns the ids that have a folder.
func (s Store) Sessions() []string {
	if s.checkOwner() != nil {
		return nil
	}
	var ids []string
	found, _ := os.ReadDir(s.Dir) // there may be none yet
	for _, f := range found {
		if f.IsDir() && wire.IsSessionID(f.Name()) {
			ids = append(ids, f.Name())
		}
	}
	return ids
}

// Remove deletes the session's folder, once any snapshot that is under way has ended.
func (s Store) Remove(session string) error {
	folder, err := s.folderOf(session)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	ctx, cancel := s.timed(context.Background())
	defer cancel()
	_, lock, err := s.lock(ctx, session)
	if err != nil {
		return err
	}
	defer unlock(lock)
	return removeFolder(folder)
}

// removeFolder begins with the manifests, so that being cut short leaves none whose content is gone.
func removeFolder(folder string) error {
	for _, path := range []string{filepath.Join(folder, manifestsName), folder} {
		if err := os.RemoveAll(path); err != nil {
			return because("the snapshots cannot be removed", err)
		}
	}
	return nil
}

func (s Store) timed(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := s.Limits.orDefaults().Time
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("the snapshot took more than %g seconds", limit.Seconds()))
}

// lock waits for the session's other calls. The system frees the lock of one that is killed.
func (s Store) lock(ctx context.Context, session string) (folder string, lock *flock.Flock, err error) {
	for {
		// The holder may be removing the folder, so each try makes it anew.
		if folder, err = s.Folder(session); err != nil {
			return "", nil, err
		}
		if lock, err = tryLock(folder); lock != nil {
			return folder, lock, nil
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", nil, because("the snapshots cannot be locked", err)
		}
		select {
		case <-ctx.Done():
			return "", nil, whyEnded(ctx)
		case <-time.After(lockRetry):
		}
	}
}

// tryLock returns nil if someone else has the folder.
func tryLock(folder string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(folder, lockName))
	if held, err := lock.TryLock(); !held {
		return nil, err
	}
	// A lock on a file that was removed meanwhile keeps nobody out.
	locked, _ := lock.Stat()
	if named, err := os.Stat(lock.Path()); err != nil || !os.SameFile(locked, named) {
		unlock(lock)
		return nil, err
	}
	return lock, nil
}

func unlock(lock *flock.Flock) { _ = lock.Unlock() } // the system frees it at exit anyway

// whyEnded words the end of a context for people.
func whyEnded(ctx context.Context) error {
	cause := context.Cause(ctx)
	if errors.Is(cause, ctx.Err()) {
		return because("the snapshot was interrupted", cause)
	}
	return cause
}
