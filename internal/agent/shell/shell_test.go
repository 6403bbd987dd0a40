//go:build unix

package shell_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"planroom/internal/agent/shell"
)

func run(t *testing.T, s shell.Script) (string, error) {
	t.Helper()
	if _, err := exec.LookPath(s.Shell); err != nil && os.Getenv("PLANROOM_TEST_ALL") != "1" {
		t.Skipf("%s is not installed", s.Shell)
	}
	var out strings.Builder
	err := s.Run(t.Context(), &out)
	return out.String(), err
}

func TestOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		shell, text, want string
		code              int
	}{
		"both streams, in order":     {"sh", "echo a; echo b >&2; echo c", "a\nb\nc\n", 0},
		"stops at the first failure": {"sh", "echo a\n(exit 3)\necho b", "a\n", 3},
		"a pipeline's failure":       {"bash", "(exit 4) | cat; echo b", "", 4},
		"no input":                   {"sh", "cat; echo end", "end\n", 0},
		"wait has only its own jobs": {"bash", "echo a & wait; echo b", "a\nb\n", 0},
		"descriptor 3 is free":       {"sh", "if (: <&3) 2>/dev/null; then echo open; fi", "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			out, err := run(t, shell.Script{Shell: c.shell, Text: c.text})
			var code int
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				code, err = exit.ExitCode(), nil
			}
			if err != nil || out != c.want || code != c.code {
				t.Errorf("got %q, code %d, error %v; want %q, code %d", out, code, err, c.want, c.code)
			}
		})
	}
}

func TestSecretsAreNotInherited(t *testing.T) {
	for _, name := range []string{"PLANROOM_TOKEN", "PLANROOM_ADMIN_TOKEN", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"} {
		t.Setenv(name, "dummy-secret")
	}
	t.Setenv("ORDINARY", "kept")
	out, err := run(t, shell.Script{Shell: "sh", Text: "env | grep -e dummy-secret -e ^ORDINARY= -e ^ADDED= | sort", Env: []string{"ADDED=too"}})
	if want := "ADDED=too\nORDINARY=kept\n"; err != nil || out != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func TestOnlyKnownShellsRun(t *testing.T) {
	if err := (shell.Script{Shell: "true"}).Run(t.Context(), io.Discard); err == nil {
		t.Error("a program that is not a shell was run")
	}
}

// Each script starts a child that prints its pid and then holds a named pipe
// open for as long as it lives.
func TestChildrenEndWithTheScript(t *testing.T) {
	const child = `sh -c 'trap "" TERM; exec >alive; echo $$; : >started; exec sleep 300'`
	for name, c := range map[string]struct {
		text   string
		cancel bool
	}{
		"cancelled":                 {child + " & wait", true},
		"cancelled, and deaf to it": {"trap '' TERM; " + child, true},
		"in another process group":  {"timeout 300 " + child + " & wait", true},
		"in another session":        {"setsid " + child + " & wait", true},
		"left in the background":    {child + " & until [ -e started ]; do sleep 0.01; done", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := os.Stat("/proc/self/stat"); err != nil && strings.HasPrefix(name, "in another") {
				t.Skip("needs Linux, for timeout and setsid")
			}
			dir := t.TempDir()
			if err := syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			done := make(chan error, 1)
			go func() { done <- shell.Script{Shell: "sh", Text: c.text, Dir: dir}.Run(ctx, io.Discard) }()

			alive, err := os.Open(filepath.Join(dir, "alive"))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = alive.Close() }()
			lines := bufio.NewScanner(alive)
			lines.Scan()
			pid, err := strconv.Atoi(lines.Text())
			if err != nil {
				t.Fatal(err)
			}

			var want error
			if c.cancel {
				want = errors.New("cancelled by the test")
				cancel(want)
			}
			if err := <-done; !errors.Is(err, want) {
				t.Errorf("Run returned %v, want %v", err, want)
			}
			overdue := time.AfterFunc(20*time.Second, func() { _ = syscall.Kill(pid, syscall.SIGKILL) })
			lines.Scan() // until the pipe has no writer
			if !overdue.Stop() {
				t.Error("the child outlived the script")
			}
		})
	}
}

func TestCancelledScriptMayCleanUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var out strings.Builder
	script := shell.Script{Shell: "sh", Text: "trap 'echo tidied; exit 1' TERM; echo ready; sleep 300 & wait"}
	err := script.Run(ctx, writerFunc(func(p []byte) { out.Write(p); cancel() }))
	if !errors.Is(err, context.Canceled) || !strings.Contains(out.String(), "tidied") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }
