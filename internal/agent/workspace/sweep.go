package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// inUseFor is how long after its last use a session is taken to be running.
const inUseFor = time.Hour

// Sweep removes the sessions that were not used for [KeepFor], and then the
// least recently used until the total is within its bound. It spares any that is
// being snapshotted or was used within the last hour.
// What an undo replaced goes after [KeepFor], and no sooner.
func (s Store) Sweep(now time.Time) {
	s.shrink(now, s.Limits.orDefaults().Total)
	s.sweepReplaced(now)
}

// shrink sweeps down to a target, and returns the bytes that are left.
func (s Store) shrink(now time.Time, target int64) (total int64) {
	type session struct {
		folder string
		used   time.Time
		bytes  int64
	}
	var sessions []session
	for _, id := range s.Sessions() {
		folder := filepath.Join(s.Dir, id)
		if info, err := os.Lstat(folder); err == nil {
			bytes := bytesIn(folder)
			sessions, total = append(sessions, session{folder, info.ModTime(), bytes}), total+bytes
		}
	}
	slices.SortFunc(sessions, func(a, b session) int { return a.used.Compare(b.used) })
	for _, oldest := range sessions {
		if idle := now.Sub(oldest.used); idle < inUseFor || idle < KeepFor && total <= target {
			break
		}
		if removeIfIdle(oldest.folder, oldest.used) {
			total -= oldest.bytes
		}
	}
	return total
}

// removeIfIdle removes a session's folder unless it is locked, or was used again after the given time.
func removeIfIdle(folder string, used time.Time) bool {
	if info, err := os.Lstat(folder); err != nil || !info.ModTime().Equal(used) {
		return false
	}
	lock, _ := tryLock(folder) // what cannot be locked is left for the next sweep
	if lock == nil {
		return false
	}
	defer unlock(lock)
	return removeFolder(folder) == nil
}

func bytesIn(folder string) (total int64) {
	_ = filepath.WalkDir(folder, func(_ string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			if info, err := d.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil // another process may be removing these files
	})
	return total
}

// reserve makes room in the store for n more bytes, at the cost of idle sessions if need be.
func (j *job) reserve(n int64) error {
	if n > j.room && n <= j.limits.Total {
		j.room = j.limits.Total - j.store.shrink(time.Now(), j.limits.Total-n)
	}
	if n > max(j.room, 0) {
		return fmt.Errorf("the snapshots of all sessions would take more than %s", inUnits(j.limits.Total))
	}
	j.room -= n
	return nil
}
