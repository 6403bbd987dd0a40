package step

import (
	"os"
	"path/filepath"
	"time"

	"planroom/planmode"
)

// An attempt's file is touched while its agent works, so its time says when that work stopped.
const (
	// touchEvery is how often [Tracker.TouchWhile] touches the file.
	touchEvery = time.Second
	// lastWrites is how long after the last touch the agent's commands may still have written. In a
	// late diff, the content of any file that was written later is withheld.
	lastWrites = 5 * time.Second
	// watchedFor is how long after the last touch a hook can take a diff that does not count as late.
	watchedFor = time.Minute
)

// Touch is a sign that the agent is still at work on an attempt. A hook gives one at each event.
func (t *Tracker) Touch(session string, a Attempt) {
	_ = os.Chtimes(t.peek(session).path(a.file()), time.Time{}, time.Now()) // it may have been reported
}

// TouchWhile calls [Tracker.Touch] every second, for as long as work runs.
func (t *Tracker) TouchWhile(session string, a Attempt, work func()) {
	done := make(chan struct{})
	defer close(done)
	go func() {
		for tick := time.Tick(touchEvery); ; {
			select {
			case <-tick:
				t.Touch(session, a)
			case <-done:
				return
			}
		}
	}()
	work()
}

// touched returns when the agent last gave a sign of an attempt, or zero.
func (f folder) touched(a Attempt) time.Time {
	info, err := os.Stat(f.path(a.file()))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// withholdLater deals with the diff of an attempt that stopped some time ago. A file
// that was written since may hold a person's private work, so only its name is sent.
// It reports whether the diff is late.
func (t *Tracker) withholdLater(open openAttempt, stopped time.Time, files []planmode.FileChange) (late bool) {
	for i, file := range files {
		info, err := os.Lstat(filepath.Join(open.Folder, planmode.RawPath(file.Path)))
		if file.Status != planmode.FileDeleted && (err != nil || info.ModTime().After(stopped.Add(lastWrites))) {
			files[i], late = file.Withhold(planmode.WithheldLate), true
		}
	}
	return late || open.Run != t.Run || time.Since(stopped) > watchedFor
}
