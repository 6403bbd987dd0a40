//go:build unix

package agents_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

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
	w.runner = w.Runner(w.link, w.token, w.flags...)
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
	rig.Person
	t     *testing.T
	admin *rig.Client
}

func sessionAt(t *testing.T, admin *rig.Client, id string) session {
	return session{Person: admin.In(id), t: t, admin: admin}
}

// propose starts a session on the runner, with a plan as its first message.
func (w *world) propose(plan string) session {
	w.t.Helper()
	return sessionAt(w.t, w.admin, w.admin.Propose(plan).SessionID)
}

// approve is Approve, for a chain of calls.
func (s session) approve(execution string) session {
	s.t.Helper()
	s.Approve(execution)
	return s
}

func (s session) firstStep() planmode.Step { return s.Now().Plan.Steps[0] }

// rest is AwaitRest, for a chain of calls.
func (s session) rest() session {
	s.t.Helper()
	s.AwaitRest()
	return s
}

// text joins the text of every event with the given name.
func (s session) text(name string) string {
	s.t.Helper()
	var all strings.Builder
	for _, e := range s.admin.Transcript(s.SessionID) {
		if e.Name == name {
			payload, err := planmode.PayloadOf[planmode.Text](e)
			rig.Must(s.t, err)
			all.WriteString(payload.Text)
		}
	}
	return all.String()
}

// lingering is a step that notes each run, and on its first starts a child that
// ignores SIGTERM and waits for it.
const lingering = `echo ran >> runs
if [ ! -e child ]; then sh -c 'trap "" TERM; echo $$ > child; exec sleep 300' & wait; fi`

// awaitChild waits for lingering's child, and returns a function that waits for its end.
func awaitChild(t *testing.T, m *rig.Machine) (awaitEnd func()) {
	t.Helper()
	pid, ended := m.AwaitPid("child"), false
	t.Cleanup(func() {
		if !ended && rig.Alive(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return func() {
		t.Helper()
		rig.AwaitEnd(t, pid)
		ended = true
	}
}
