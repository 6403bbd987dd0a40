package step

import (
	"os"
	"syscall"
	"time"

	"planroom/internal/agent/fspath"
)

// liveFor is how long after its last hook an agent in a terminal may still be at work.
const liveFor = time.Hour

// recordOpen records an attempt, and marks it and each other that is open in the same
// folder. It writes before it looks, so of two that begin together, one sees the other.
func (t *Tracker) recordOpen(session string, a Attempt) openAttempt {
	own := openAttempt{Attempt: a, Folder: t.Folder, Runner: t.Runner, Run: t.Run}
	if t.Runner != "" {
		own.PID = os.Getpid()
	}
	mine := t.folder(session)
	mine.save(a.file(), own)
	if t.markOverlaps(session) {
		mine.save(a.overlapFile(), true)
	}
	return own
}

// markOverlaps marks the attempts that other sessions have open in the folder, whose diffs
// may now take in this session's writes. It reports whether any of their agents is at work.
func (t *Tracker) markOverlaps(session string) (live bool) {
	for _, other := range t.Store.Sessions() {
		theirs := t.peek(other)
		for _, open := range theirs.attempts() {
			if other != session && (fspath.Within(open.Folder, t.Folder) || fspath.Within(t.Folder, open.Folder)) {
				theirs.save(open.overlapFile(), true)
				live = live || theirs.atWork(open)
			}
		}
	}
	return live
}

func (f folder) atWork(open openAttempt) bool {
	if open.PID == 0 {
		return time.Since(f.touched(open.Attempt)) < liveFor
	}
	process, err := os.FindProcess(open.PID)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}
