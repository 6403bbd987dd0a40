//go:build unix

// Package agents_test runs the agent's commands as real processes, against a real server.
package agents_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestMain(m *testing.M) { rig.Main(m) }

const ready = "is ready for sessions"

// world is a server and a runner, as separate processes on one machine.
type world struct {
	*rig.Machine
	t      *testing.T
	server *rig.Server
	admin  *rig.Client
	runner *rig.Process
	// link and token are how the runner reaches the server.
	link, token string
	flags       []string
}

func newWorld(t *testing.T, flags ...string) *world {
	t.Helper()
	t.Parallel()
	m := rig.NewMachine(t)
	server := m.Serve()
	return join(t, m, server, server.URL, flags...)
}

// join starts a runner that reaches the server at link.
func join(t *testing.T, m *rig.Machine, server *rig.Server, link string, flags ...string) *world {
	t.Helper()
	w := &world{Machine: m, t: t, server: server, admin: server.Admin, link: link, flags: flags, token: server.Admin.NewAgent("runner").Token}
	w.startRunner()
	return w
}

func (w *world) startRunner() {
	w.t.Helper()
	w.runner = w.Start(append([]string{"agent", "--server", w.link, "--token", w.token}, w.flags...)...)
	w.runner.Await(ready)
}

// planOf returns a plan with a step for each script. An empty one has no commands.
func planOf(scripts ...string) string {
	var plan strings.Builder
	plan.WriteString("# A test plan\n")
	for i, script := range scripts {
		fmt.Fprintf(&plan, "\n## Step %d: Part %c\n\nDo it.\n", i+1, 'A'+i)
		if script != "" {
			fmt.Fprintf(&plan, "\n```sh\n%s\n```\n", script)
		}
	}
	return plan.String()
}

// session is one session, as its owner sees it.
type session struct {
	t     *testing.T
	admin *rig.Client
	id    string
}

// propose starts a session on the runner, with a plan as its first message.
func (w *world) propose(plan string) session {
	w.t.Helper()
	created := w.admin.NewSession(wire.NewSession{RunnerID: w.admin.AwaitRunner(), PlanMode: true, Text: plan})
	return session{t: w.t, admin: w.admin, id: created.ID}
}

func (s session) question(event string) rig.Question {
	s.t.Helper()
	return s.admin.AwaitQuestion(s.id, event)
}

func (s session) answer(event string, answer rig.Fields) {
	s.t.Helper()
	s.admin.Respond(s.question(event), answer)
}

func (s session) approve(execution string) session {
	s.t.Helper()
	s.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": execution})
	return s
}

func (s session) choose(action string) {
	s.t.Helper()
	s.answer("confirm_step", rig.Fields{"action": action})
}

func (s session) post(route string, body rig.Fields) {
	s.t.Helper()
	s.admin.Do(http.MethodPost, "/sessions/"+s.id+"/"+route, body, nil)
}

func (s session) firstStep() planmode.Step { return s.admin.Session(s.id).Plan.Steps[0] }

// expect checks the statuses of the steps, given with spaces between.
func (s session) expect(want string) {
	s.t.Helper()
	var got []string
	for _, step := range s.admin.Session(s.id).Plan.Steps {
		got = append(got, string(step.Status))
	}
	if !slices.Equal(got, strings.Fields(want)) {
		s.t.Fatalf("the steps are %v, want %s", got, want)
	}
}

// rest waits for the agent's turn to end.
func (s session) rest() session {
	s.t.Helper()
	rig.Eventually(s.t, "the turn to end", func() bool { return !s.admin.Session(s.id).Turn.Open() })
	return s
}

// text joins the text of every event with the given name.
func (s session) text(name string) string {
	s.t.Helper()
	var all strings.Builder
	for _, e := range s.admin.Transcript(s.id) {
		if e.Name == name {
			payload, err := planmode.PayloadOf[planmode.Text](e)
			must(s.t, err)
			all.WriteString(payload.Text)
		}
	}
	return all.String()
}

// read returns a file of the workspace, or nothing if there is none.
func read(m *rig.Machine, name string) string {
	data, _ := os.ReadFile(filepath.Join(m.Work, name))
	return string(data)
}

// expectRuns checks the file in which the tests' steps note that they ran.
func expectRuns(t *testing.T, m *rig.Machine, want string) {
	t.Helper()
	if got := read(m, "runs"); got != want {
		t.Errorf("the steps wrote %q, want %q", got, want)
	}
}

// lingering is a step that notes each run, and on its first starts a child that
// ignores SIGTERM and waits for it.
const lingering = `echo ran >> runs
if [ ! -e child ]; then sh -c 'trap "" TERM; echo $$ > child; exec sleep 300' & wait; fi`

// awaitChild waits for lingering's child, and returns a function that waits for its end.
func awaitChild(t *testing.T, m *rig.Machine) (awaitEnd func()) {
	t.Helper()
	rig.Eventually(t, "the step's child", func() bool { return strings.HasSuffix(read(m, "child"), "\n") })
	pid, err := strconv.Atoi(strings.TrimSpace(read(m, "child")))
	must(t, err)
	var ended bool
	t.Cleanup(func() {
		if !ended && rig.Alive(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	if !rig.Alive(pid) {
		t.Fatal("the child ended by itself")
	}
	return func() {
		t.Helper()
		rig.Eventually(t, "the step's child to end", func() bool { return !rig.Alive(pid) })
		ended = true
	}
}

func contains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%.500q does not contain %q", text, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
