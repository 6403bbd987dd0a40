//go:build linux

// Package model_test runs the model agent as a real process, with a real server
// and a real bubblewrap. Only the model is played, by [llmtest].
package model_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestMain(m *testing.M) {
	// These tests spend over half their time waiting for processes, retries and
	// grace periods, so one for each core leaves cores idle. -parallel still wins.
	if err := flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	rig.Main(m)
}

const ready = "is ready for sessions"

// world is a server, a runner and one session. The test plays both the model
// and the person, in turn: see model_test.go and person_test.go.
type world struct {
	*rig.Machine
	t      *testing.T
	server *rig.Server
	admin  *rig.Client
	token  string
	runner *rig.Process
	flags  []string
	id     string

	api      *llmtest.Server
	requests chan exchange
	asked    *exchange
	// idle answers the model's requests while the person waits for something.
	idle llmtest.Script
}

// newWorld returns a world whose processes start with [world.boot], or else with its session.
func newWorld(t *testing.T, format llmtest.Format) *world {
	t.Helper()
	t.Parallel()
	rig.Need(t, "bwrap")
	w := &world{Machine: rig.NewMachine(t), t: t, requests: make(chan exchange, 64)}
	w.idle = func(llmtest.Request) llmtest.Reply { return llmtest.Say("That is all.") }
	w.api = llmtest.Start(t, format, w.script)
	w.Env = append(w.Env, w.api.Env()...)
	return w
}

// inEachFormat runs a test once for each wire format.
func inEachFormat(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	t.Parallel()
	for _, format := range llmtest.Formats() {
		t.Run(string(format), func(t *testing.T) { test(t, newWorld(t, format)) })
	}
}

func (w *world) boot() {
	w.t.Helper()
	w.server = w.Serve()
	w.admin = w.server.Admin
	w.token = w.admin.NewAgent("runner").Token
	w.startRunner()
}

func (w *world) launch() *rig.Process {
	w.t.Helper()
	return w.Start(append([]string{"agent", "--server", w.server.URL, "--token", w.token, "--model", w.api.Model}, w.flags...)...)
}

func (w *world) startRunner() {
	w.t.Helper()
	w.runner = w.launch()
	w.runner.Await(ready)
}

// crash is kill -9 of the runner, then whatever happens meanwhile, then a new runner.
func (w *world) crash(meanwhile ...func()) {
	w.t.Helper()
	w.runner.Kill()
	w.forget()
	for _, do := range meanwhile {
		do()
	}
	before := w.admin.Session(w.id).Seq
	w.startRunner()
	rig.Eventually(w.t, "the new runner's claim", func() bool { return w.admin.Session(w.id).Seq > before })
}

// read returns a file of the workspace, or nothing if there is none.
func (w *world) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.Work, name))
	return string(data)
}

func (w *world) expectFile(name, want string) {
	w.t.Helper()
	if got := w.read(name); got != want {
		w.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// lingering notes each run in the file "runs", and then does not end.
func (w *world) lingering() string {
	return `echo ran >> runs; sh -c 'trap "" TERM; for i in $(seq 120); do sleep 1; done' ` + w.mark() + " & wait"
}

// awaitLingering waits until the command of [world.lingering] runs.
func (w *world) awaitLingering() {
	w.t.Helper()
	rig.Eventually(w.t, "the command to start", func() bool { return w.read("runs") != "" && w.marked() })
}

// mark is an argument by which to find this world's commands, whose process ids
// mean nothing outside their sandbox.
func (w *world) mark() string { return filepath.Join(w.Root, "mark") }

func (w *world) marked() bool { return len(w.markedProcesses()) > 0 }

func (w *world) markedProcesses() (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.HasSuffix(line, []byte("\x00"+w.mark()+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (w *world) awaitNoCommand() {
	w.t.Helper()
	rig.Eventually(w.t, "the command's processes to end", func() bool { return !w.marked() })
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %.3000q", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, s := range unwanted {
		if strings.Contains(text, s) {
			t.Errorf("%q is in %.3000q", s, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
