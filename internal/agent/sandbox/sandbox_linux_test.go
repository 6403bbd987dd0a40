package sandbox_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/shell"
	"planroom/internal/e2e/rig"
)

// TestMain lets the test binary play a client inside the sandbox, and a runner outside it.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "dial":
		_, err := net.Dial(os.Args[1], os.Args[2])
		fmt.Println("connected:", err == nil)
	case "pair":
		_, stream := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
		_, datagram := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_DGRAM, 0)
		fmt.Println(stream == nil, datagram == nil)
	case "runner":
		box, err := sandbox.Probe(context.Background(), sandbox.Config{Workspace: os.Args[1]})
		if err == nil {
			err = box.Run(context.Background(), sandbox.Planning, os.Args[2], shell.Script{Shell: "sh", Text: os.Args[3]}, os.Stdout)
		}
		fmt.Println(err)
	default:
		m.Run()
	}
}

type site struct {
	*testing.T
	box                *sandbox.Sandbox
	workspace, scratch string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// open makes a sandbox that hides the given folders of its workspace.
func open(t *testing.T, hidden ...string) site {
	t.Helper()
	rig.Need(t, "bwrap")
	s := site{T: t, workspace: t.TempDir(), scratch: t.TempDir()}
	for i := range hidden {
		hidden[i] = filepath.Join(s.workspace, hidden[i])
	}
	s.box = must(sandbox.Probe(t.Context(), sandbox.Config{Workspace: s.workspace, Hidden: hidden}))
	return s
}

// sh returns what a script prints, and insists that it ran to its end.
func (s site) sh(policy sandbox.Policy, text string) string {
	s.Helper()
	var out strings.Builder
	if err := s.box.Run(s.Context(), policy, s.scratch, shell.Script{Shell: "sh", Text: text + "\ntrue", Lenient: true}, &out); err != nil {
		s.Fatalf("%v: %s", err, &out)
	}
	return out.String()
}

// self puts the test binary in the workspace, as ./self.
func (s site) self() {
	if out, err := exec.Command("cp", must(os.Executable()), filepath.Join(s.workspace, "self")).CombinedOutput(); err != nil {
		s.Fatalf("%v: %s", err, out)
	}
}

func snapshot(dir string) map[string]string {
	files := map[string]string{}
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		info := must(entry.Info())
		data, _ := os.ReadFile(path) // none for a folder
		files[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(data))
		return nil
	}))
	return files
}

func TestPlanningChangesNothing(t *testing.T) {
	t.Parallel()
	s := open(t)
	put(t, filepath.Join(s.workspace, "a.txt"), "one\n")
	before := snapshot(s.workspace)
	out := s.sh(sandbox.Planning, `exec 2>/dev/null
		mount -o remount,bind,rw "$PWD"
		echo two >a.txt; echo two >new; sed -i s/one/two/ a.txt; chmod 777 a.txt; touch a.txt; mkdir d; mv a.txt b; rm a.txt
		ln -s "$PWD/a.txt" "$TMPDIR/soft"; echo two >"$TMPDIR/soft"
		ln a.txt "$TMPDIR/hard" && echo two >"$TMPDIR/hard"
		cat a.txt; echo kept >"$TMPDIR/note"`)
	if diff := cmp.Diff(before, snapshot(s.workspace)); diff != "" || out != "one\n" {
		t.Errorf("printed %q and changed:\n%s", out, diff)
	}
	if got := s.sh(sandbox.Planning, `cat "$TMPDIR/note"`); got != "kept\n" {
		t.Errorf("the scratch folder gave %q", got)
	}
}

func TestCommandsHaveNoPrivilege(t *testing.T) {
	t.Parallel()
	s := open(t)
	for _, policy := range []sandbox.Policy{sandbox.Planning, sandbox.Working} {
		out := s.sh(policy, `grep CapEff /proc/self/status; find /etc /proc/sys/kernel/core_pattern -maxdepth 0 -writable`)
		if out != "CapEff:\t0000000000000000\n" {
			t.Errorf("policy %d: %s", policy, out)
		}
	}
}

func TestWorkingWritesTheWorkspaceAndCachesOnly(t *testing.T) {
	cache, outside := t.TempDir(), t.TempDir()
	t.Setenv("GOCACHE", cache)
	s := open(t)
	script := `echo x >made; mkdir -p "$GOCACHE"; echo x >"$GOCACHE/made"; echo x >` + outside + "/made"
	for _, policy := range []sandbox.Policy{sandbox.Planning, sandbox.Working} {
		s.sh(policy, script)
		for _, dir := range []string{s.workspace, cache, outside} {
			_, err := os.Stat(filepath.Join(dir, "made"))
			if want := policy == sandbox.Working && dir != outside; (err == nil) != want {
				t.Errorf("policy %d: a write to %s should succeed: %t", policy, dir, want)
			}
		}
	}
}

func TestACommandCannotTurnACacheIntoADoor(t *testing.T) {
	s := open(t)
	alias, goPath := filepath.Join(t.TempDir(), "alias"), t.TempDir()
	must(0, os.Symlink(s.workspace, alias))
	must(0, os.Mkdir(filepath.Join(goPath, "pkg"), 0o700))
	t.Setenv("GOPATH", goPath)
	inward := filepath.Join(t.TempDir(), "inward")
	must(0, os.Symlink(filepath.Join(s.workspace, "target"), inward))
	for place, cache := range map[string]string{
		"the workspace":                 filepath.Join(s.workspace, "cache"),
		"the workspace, by a link":      filepath.Join(alias, "aliased"),
		"the workspace, as a link":      inward,
		"another cache that is written": filepath.Join(goPath, "pkg", "mod"),
	} {
		outside := t.TempDir()
		t.Setenv("GOMODCACHE", cache)
		s.sh(sandbox.Working, "ln -s "+outside+" "+fspath.Resolve(cache))
		if fspath.Resolve(cache) != fspath.Resolve(outside) {
			t.Fatalf("the command made no link in %s", place)
		}
		s.sh(sandbox.Working, "echo x >"+outside+"/made")
		if len(must(os.ReadDir(outside))) > 0 {
			t.Errorf("a cache in %s led outside", place)
		}
	}
}

func TestGoBuildsWhilePlanning(t *testing.T) {
	t.Parallel()
	s := open(t)
	put(t, filepath.Join(s.workspace, "go.mod"), "module example\n")
	// With no imports, there is no standard library to compile into the empty cache.
	put(t, filepath.Join(s.workspace, "a.go"), "package example\n")
	if out := s.sh(sandbox.Planning, `go build ./... && ls "$SCRATCH/cache/GOCACHE/README"`); !strings.HasSuffix(out, "README\n") {
		t.Error(out)
	}
}

func TestNetwork(t *testing.T) {
	t.Parallel()
	s := open(t)
	s.self()
	for _, c := range []struct {
		network, address string
		working          bool
	}{
		{"tcp", "127.0.0.1:0", true},
		{"unix", filepath.Join(s.workspace, "s"), true},
		{"unix", filepath.Join(t.TempDir(), "s"), !fspath.Within("/tmp", os.TempDir())},
	} {
		listener := must(net.Listen(c.network, c.address))
		t.Cleanup(func() { _ = listener.Close() })
		for policy, want := range map[sandbox.Policy]bool{sandbox.Planning: false, sandbox.Working: c.working} {
			if got := s.sh(policy, fmt.Sprintf("./self %s %s dial", c.network, listener.Addr())); got != fmt.Sprintln("connected:", want) {
				t.Errorf("policy %d, %s: %s", policy, c.address, got)
			}
		}
	}
	if got := s.sh(sandbox.Planning, "./self pair"); got != "true false\n" {
		t.Errorf("pairs of stream and datagram sockets: %s", got)
	}
}

func TestSecretsAreOutOfReach(t *testing.T) {
	const secret = "dummy-secret-of-some-length"
	for _, name := range []string{"PLANROOM_TOKEN", "OPENAI_API_KEY", "A_COPY"} {
		t.Setenv(name, secret)
	}
	s := open(t, "deep/er/data", "tokens")
	s.scratch = filepath.Join(s.workspace, "tokens", "scratch")
	put(t, filepath.Join(s.workspace, "deep/er/data/db"), secret)
	put(t, filepath.Join(s.workspace, "tokens/saved"), secret)
	put(t, filepath.Join(s.workspace, "deep/plain"), "in plain view")
	for _, policy := range []sandbox.Policy{sandbox.Planning, sandbox.Working} {
		s.sh(policy, "mv deep/er deep/moved; mv deep moved; rm -f tokens/saved")
		out := s.sh(policy, fmt.Sprintf(`env; cat /proc/[0-9]*/environ; grep -r . .; [ -e /proc/%d/environ ] && echo %s`, os.Getpid(), secret))
		if strings.Contains(out, secret) || !strings.Contains(out, "in plain view") {
			t.Errorf("policy %d: a secret was in reach, or an ordinary file was not", policy)
		}
	}
	must(os.Stat(filepath.Join(s.workspace, "tokens/saved")))
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestAFolderMadeDuringACommandIsHidden(t *testing.T) {
	t.Parallel()
	s := open(t, "later")
	script := shell.Script{Shell: "sh", Text: "echo ready; until [ -e go ]; do sleep 0.01; done; [ ! -e later/token ]"}
	err := s.box.Run(t.Context(), sandbox.Planning, s.scratch, script, writerFunc(func() {
		put(t, filepath.Join(s.workspace, "later/token"), "dummy")
		put(t, filepath.Join(s.workspace, "go"), "")
	}))
	if err != nil {
		t.Errorf("the command saw the token: %v", err)
	}
}

// A daemon in a session of its own holds a named pipe open while it lives.
func TestNothingOutlivesTheCommand(t *testing.T) {
	const daemon = `cd "$SCRATCH"; setsid sh -c 'trap "" TERM; exec >alive 2>&1; echo up; : >started; exec sleep 40' &
		until [ -e started ]; do sleep 0.01; done; `
	for _, end := range []string{"exit", "cancel", "kill"} {
		t.Run(end, func(t *testing.T) {
			t.Parallel()
			s := open(t)
			fifo := filepath.Join(s.scratch, "alive")
			must(0, syscall.Mkfifo(fifo, 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			script := shell.Script{Shell: "sh", Text: daemon + "sleep 40"}
			run := func() error { return s.box.Run(ctx, sandbox.Planning, s.scratch, script, io.Discard) }
			switch end {
			case "exit":
				script.Text = daemon
			case "kill":
				run = exec.CommandContext(ctx, must(os.Executable()), s.workspace, s.scratch, script.Text, "runner").Run
			}
			done := make(chan error, 1)
			go func() { done <- run() }()

			alive := must(os.Open(fifo))
			defer func() { _ = alive.Close() }()
			lines := bufio.NewReader(alive)
			must(lines.ReadString('\n'))
			if end != "exit" {
				cancel()
			}
			if err := <-done; (err == nil) != (end == "exit") {
				t.Errorf("the command ended with %v", err)
			}
			must(0, alive.SetReadDeadline(time.Now().Add(15*time.Second)))
			if _, err := lines.ReadByte(); !errors.Is(err, io.EOF) {
				t.Errorf("the daemon lives on: %v", err)
			}
		})
	}
}

func TestProbeTrustsOnlyWhatItSaw(t *testing.T) {
	for want, program := range map[string]string{
		"did not stop a write":  `while [ "$1" != -- ]; do shift; done; shift; exec "$@"`,
		"no namespaces here":    "echo no namespaces here; exit 1",
		"apparmor_parser -r":    "echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted'; exit 1",
		"bwrap-userns-restrict": "echo 'bwrap: setting up uid map: Permission denied'; exit 1",
		"Allow user namespaces": "echo 'bwrap: No permissions to create new namespace'; exit 1",
		"did not run":           "exit 0",
	} {
		t.Run(want, func(t *testing.T) {
			bin, workspace := t.TempDir(), t.TempDir()
			must(0, os.WriteFile(filepath.Join(bin, "bwrap"), []byte("#!/bin/sh\n"+program), 0o755))
			t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
			box, err := sandbox.Probe(t.Context(), sandbox.Config{Workspace: workspace})
			if box != nil || err == nil || !strings.Contains(err.Error(), want) || len(must(os.ReadDir(workspace))) > 0 {
				t.Errorf("got %v, or the workspace was written to", err)
			}
		})
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := sandbox.Probe(t.Context(), sandbox.Config{}); err == nil || !strings.Contains(err.Error(), "not installed") {
		t.Errorf("without bwrap: %v", err)
	}
}
