package step

import (
	"os"
	"syscall"
	"time"

	"planroom/internal/agent/sandbox"
)

// No process of a hook's lasts for an attempt, so its attempts are judged by when a hook last ran.
const (
	// watchedFor is how soon after that a diff is still the step's work alone.
	watchedFor = time.Minute
	// liveFor is how long after that the agent may still be at work.
	liveFor = time.Hour
)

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
		return f.touchedWithin(open, liveFor)
	}
	process, err := os.FindProcess(open.PID)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}

// watched reports whether an attempt has been followed until now, so that a diff taken now is not late.
func (t *Tracker) watched(session string, open openAttempt) bool {
	if open.PID == 0 {
		return t.peek(session).touchedWithin(open, watchedFor)
	}
	return open.Run == t.Run
}

func (f folder) touchedWithin(open openAttempt, d time.Duration) bool {
	info, err := os.Stat(f.path(open.file()))
	return err == nil && time.Since(info.ModTime()) < d
}

// Touch is a hook's sign that its agent is still at work on an attempt.
func (t *Tracker) Touch(session string, a Attempt) {
	_ = os.Chtimes(t.peek(session).path(a.file()), time.Time{}, time.Now()) // it may have been reported
}
