//go:build unix

package acp_test

import (
	"fmt"
	"strings"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestMain(m *testing.M) {
	acptest.Serve()
	rig.Main(m)
}

type (
	fields = rig.Fields
	reply  = acptest.Reply
)

const (
	onePlan = "# Greet\n\n## Steps\n\n1. Write the greeting\n"
	twoPlan = onePlan + "2. Run the check\n"

	modelKey = "a-dummy-key-for-the-model"
	// lingering is a command that never ends by itself.
	lingering = `trap "" TERM; echo $$ > child; exec sleep 300`
)

// world is a server, a runner and one session.
type world struct {
	*rig.Machine
	rig.Person
	t      *testing.T
	admin  *rig.Client
	agent  acptest.Agent
	runner *rig.Process
	token  string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	m := rig.NewMachine(t)
	admin := m.Serve().Admin
	w := &world{Machine: m, t: t, admin: admin, token: admin.NewAgent("runner").Token}
	m.Env = append(m.Env, "PLANROOM_TOKEN="+w.token, "COPY="+w.token, "OPENAI_API_KEY="+modelKey)
	return w
}

// qwen starts in a mode in which it would not ask.
func qwen(replies ...reply) acptest.Script {
	return acptest.Script{Name: "qwen-code", Modes: []string{"auto", "default", "plan", "yolo"}, Replies: replies}
}

func (w *world) host(script acptest.Script, flags ...string) *world {
	w.t.Helper()
	w.agent = acptest.New(w.t, script)
	return w.run(append(flags, "--acp", w.agent.Command())...)
}

func (w *world) run(flags ...string) *world {
	w.t.Helper()
	w.runner = w.Start(append([]string{"agent", "--server", w.admin.URL}, flags...)...)
	w.runner.Await(rig.RunnerReady)
	return w
}

func (w *world) open(text string, planMode bool) *world {
	w.t.Helper()
	w.Person = w.admin.In(w.admin.NewSession(wire.NewSession{RunnerID: w.admin.AwaitRunner(), PlanMode: planMode, Text: text}).ID)
	return w
}

func (w *world) chat() *world { return w.open("Add a greeting", false) }
func (w *world) plan() *world { return w.open("Add a greeting", true) }

func (w *world) allow() { w.Answer("approve_tool", fields{"approved": true}) }

// rest waits for the turn to end with no call waiting, and returns its error.
func (w *world) rest() (failure string) {
	w.t.Helper()
	w.AwaitRest()
	if pending := w.Now().Pending; len(pending) > 0 {
		w.t.Errorf("%s still waits", pending[0].Name)
	}
	for _, e := range w.admin.Transcript(w.SessionID) {
		if e.Name == planmode.EventTurnEnded {
			ended, _ := planmode.PayloadOf[planmode.TurnEnded](e)
			failure = ended.Error
		}
	}
	return failure
}

// told checks the mode and the text of the agent's nth prompt, counting from 1.
func (w *world) told(n int, mode string, texts ...string) acptest.Prompt {
	w.t.Helper()
	rig.Eventually(w.t, fmt.Sprint("prompt ", n), func() bool { return len(w.agent.Prompts()) >= n })
	prompt := w.agent.Prompts()[n-1]
	if prompt.Mode != mode {
		w.t.Errorf("prompt %d came in the mode %q, want %q", n, prompt.Mode, mode)
	}
	rig.Contains(w.t, prompt.Text, texts...)
	return prompt
}

// awaitAnswers waits until the agent's requests have had these answers.
func (w *world) awaitAnswers(want string) {
	w.t.Helper()
	rig.Eventually(w.t, "the answers "+want, func() bool { return fmt.Sprint(w.agent.Answers()) == want })
}

// holds checks the names of all the workspace's files.
func (w *world) holds(want string) {
	w.t.Helper()
	rig.Equal(w.t, strings.Join(w.Files(), " "), want)
}

// printsAs is for values whose printed form is shorter to read than their literal.
func printsAs(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Fatalf("got %q, want %q", fmt.Sprint(got), want)
	}
}
