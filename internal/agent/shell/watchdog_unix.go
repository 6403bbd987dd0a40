//go:build unix

package shell

import (
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

//go:embed watchdog.sh
var watchdogScript string

// launcher tells the watchdog on descriptor 3 what to watch, and becomes the
// command. So no command starts unwatched, whenever this process dies.
const launcher = `echo "watch $$" >&3 && exec "$@" 3>&-`

var errUnwatched = errors.New("the command was stopped, because its watchdog has ended")

// watchdog is the process that suspends or kills a command when this one cannot.
// watchdog.sh describes what it is told.
type watchdog struct {
	// lifeline is its input. Closing it kills the command.
	lifeline *os.File
	// until is the last deadline that it was given.
	until time.Time
}

// startWatchdog starts one for a command that is cleared until the given time.
// It holds output open until it has done its killing.
func startWatchdog(until time.Time, output *os.File) (*watchdog, error) {
	input, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(input)
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "planroom-watchdog", secondsTo(until))
	cmd.Dir, cmd.Env = "/", []string{"LC_ALL=C"}
	cmd.Stdin, cmd.ExtraFiles = input, []*os.File{output}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		closeAll(lifeline)
		return nil, err
	}
	go func() { _ = cmd.Wait() }() // it ends by killing itself
	return &watchdog{lifeline: lifeline, until: until}, nil
}

// feed passes on the answers of the context's [Clearance] until done is closed.
// It outlasts ctx, so that a command is not suspended while it tidies up.
func (w *watchdog) feed(ctx context.Context, done <-chan struct{}) error {
	for beat := time.Tick(Silence / 5); ; {
		select {
		case <-done:
			return nil
		case <-beat:
		}
		until, err := askClearance(ctx)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(w.lifeline, "run", secondsTo(until)); err != nil {
			return errUnwatched
		}
		w.until = until
	}
}

// terminate has SIGTERM sent to all of the command that leads the given session.
// If the watchdog has ended, it kills what can be found without it.
func (w *watchdog) terminate(leader int) error {
	_, err := fmt.Fprintln(w.lifeline, "term")
	if errors.Is(err, syscall.EPIPE) {
		return syscall.Kill(-leader, syscall.SIGKILL)
	}
	return err
}

// overdue reports whether the command's clearance has run out. Call it after feed.
func (w *watchdog) overdue() bool { return !w.until.IsZero() && time.Now().After(w.until) }

// secondsTo rounds up, so that the watchdog kills nothing that is still cleared.
func secondsTo(until time.Time) string {
	if until.IsZero() {
		return "0"
	}
	return strconv.Itoa(max(int(time.Until(until).Seconds()), 0) + 1)
}
