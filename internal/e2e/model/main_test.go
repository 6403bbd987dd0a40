//go:build linux

package model_test

import (
	"path/filepath"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

// world is a server, a runner and one session. The test plays both the model
// and the person, in turn: see model_test.go and person_test.go.
type world struct {
	*rig.Machine
	rig.Person
	t      *testing.T
	server *rig.Server
	admin  *rig.Client
	token  string
	runner *rig.Process
	flags  []string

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
	w.runner.Await(rig.RunnerReady)
}

// crash is kill -9 of the runner, then whatever happens meanwhile, then a new runner.
func (w *world) crash(meanwhile ...func()) {
	w.t.Helper()
	w.runner.Kill()
	w.forget()
	for _, do := range meanwhile {
		do()
	}
	before := w.Now().Seq
	w.startRunner()
	rig.Eventually(w.t, "the new runner's claim", func() bool { return w.Now().Seq > before })
}

// lingering notes each run in the file "runs", and then does not end.
func (w *world) lingering() string {
	return `echo ran >> runs; sh -c 'trap "" TERM; for i in $(seq 120); do sleep 1; done' ` + w.mark() + " & wait"
}

// awaitLingering waits until the command of [world.lingering] runs.
func (w *world) awaitLingering() {
	w.t.Helper()
	rig.Eventually(w.t, "the command to start", func() bool { return w.Read("runs") != "" && w.marked() })
}

// mark is an argument by which to find this world's commands, whose process ids
// mean nothing outside their sandbox.
func (w *world) mark() string { return filepath.Join(w.Root, "mark") }

func (w *world) marked() bool { return len(rig.Marked(w.mark())) > 0 }

func (w *world) awaitNoCommand() {
	w.t.Helper()
	rig.Eventually(w.t, "the command's processes to end", func() bool { return !w.marked() })
}
