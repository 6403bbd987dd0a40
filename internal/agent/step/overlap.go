package step

import (
	"os"
	"syscall"
	"time"

	"planroom/internal/agent/sandbox"
)

// liveFor is how long after its last hook an agent in a terminal may still be at work.
const liveFor = time.Hour

// open records an attempt, and marks it and each other that is open in the same
// folder. It writes before it looks, so of two that begin together, one sees the other.
func (t *Tracker) open(session string, a Attempt) openAttempt {
	own := openAttempt{Attempt: a, Folder: t.Folder, Runner: t.Runner, Run: t.Run}
	if t.Runner != "" {
		own.PID = os.Getpid()
	}
	mine := t.folder(session)
	mine.save(a.file(), own)
	for _, other := range t.Store.Sessions() {
		theirs := t.peek(other)
		for _, open := range theirs.attempts() {
			if other == session || !sandbox.Within(open.Folder, t.Folder) && !sandbox.Within(t.Folder, open.Folder) {
				continue
			}
			// An attempt whose agent has died cannot touch this one, but its own diff is yet to be taken.
			theirs.save(open.overlapFile(), true)
			if theirs.live(open) {
				mine.save(a.overlapFile(), true)
			}
		}
	}
	return own
}

func (f folder) live(open openAttempt) bool {
	if open.PID == 0 {
		return time.Since(f.touched(open.Attempt)) < liveFor
	}
	process, err := os.FindProcess(open.PID)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}
