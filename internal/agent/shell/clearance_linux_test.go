package shell_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"planroom/internal/agent/shell"
	"planroom/internal/e2e/rig"
)

// held is a command with a child in another session, and a clearance that has
// stopped answering since that child started.
type held struct {
	child int
	// answers takes the next answer, and done gives the command's error.
	answers, done chan error
}

// hold starts such a command. Its last clearance was for the given time.
func hold(t *testing.T, cleared time.Duration) held {
	t.Helper()
	t.Parallel()
	h := held{answers: make(chan error), done: make(chan error, 1)}
	var silent atomic.Bool
	ctx := shell.WithClearance(t.Context(), func(ctx context.Context) (until time.Time, err error) {
		if silent.Load() {
			select {
			case err = <-h.answers:
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return time.Now().Add(cleared), err
	})
	script := shell.Script{Shell: "sh", Dir: t.TempDir(), Text: "setsid sh -c 'echo $$ > child; exec sleep 300' & wait"}
	go func() { h.done <- script.Run(ctx, io.Discard) }()
	rig.Eventually(t, "the child", func() bool {
		text, _ := os.ReadFile(filepath.Join(script.Dir, "child"))
		h.child, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return h.child != 0
	})
	silent.Store(true)
	return h
}

func (h held) expectEnd(t *testing.T, want error) {
	t.Helper()
	rig.Eventually(t, "the child to end", func() bool { return !rig.Alive(h.child) })
	if err := <-h.done; !errors.Is(err, want) {
		t.Errorf("Run returned %v, want %v", err, want)
	}
}

func TestACommandIsSuspendedUntilItsClearanceAnswers(t *testing.T) {
	h := hold(t, time.Hour)
	rig.Eventually(t, "the child to be suspended", func() bool { return rig.Suspended(h.child) })
	rig.Eventually(t, "the child to go on", func() bool {
		h.answers <- nil
		return rig.Alive(h.child) && !rig.Suspended(h.child)
	})
	refusal := errors.New("refused by the test")
	h.answers <- refusal
	h.expectEnd(t, refusal)
}

func TestACommandIsKilledWhenItsClearanceRunsOut(t *testing.T) {
	hold(t, 3*time.Second).expectEnd(t, shell.ErrLapsed)
}

func TestNothingStartsWithoutClearance(t *testing.T) {
	refusal := errors.New("refused by the test")
	ctx := shell.WithClearance(t.Context(), func(context.Context) (time.Time, error) { return time.Time{}, refusal })
	var out strings.Builder
	if err := (shell.Script{Shell: "sh", Text: "echo ran"}).Run(ctx, &out); !errors.Is(err, refusal) || out.Len() > 0 {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestACommandEndsWithItsWatchdog(t *testing.T) {
	// The watchdog is the other child of the test, and leads a process group.
	const text = `for stat in /proc/[0-9]*/stat; do
		read -r pid _ _ parent _ < $stat || continue
		if [ $parent = $PPID ] && [ $pid != $$ ]; then kill -s KILL -- -$pid || :; fi
	done; sleep 300`
	err := shell.Script{Shell: "sh", Text: text}.Run(t.Context(), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "its watchdog has ended") {
		t.Errorf("Run returned %v", err)
	}
}
