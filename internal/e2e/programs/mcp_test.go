//go:build agents

package programs_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// mcpHost is how one real program is run without a person, and how its model names things.
type mcpHost struct {
	// prefix comes before the name of each of Planroom's tools.
	prefix string
	args   []string
	write  func(folder, name string) llmtest.Reply
}

const mcpPrompt = "Plan this with Planroom"

func mcpHosts() map[programs.Name]mcpHost {
	return map[programs.Name]mcpHost{
		programs.Claude: {
			prefix: "mcp__planroom__",
			args:   []string{"-p", mcpPrompt, "--permission-mode", "acceptEdits", "--allowedTools", "mcp__planroom"},
			write: func(folder, name string) llmtest.Reply {
				return llmtest.Use("Write", rig.Fields{"file_path": filepath.Join(folder, name), "content": "done\n"})
			},
		},
		programs.Codex: {
			prefix: "mcp__planroom.",
			args: []string{
				"exec", "--skip-git-repo-check", "--sandbox", "danger-full-access",
				"-c", `mcp_servers.planroom.default_tools_approval_mode="approve"`, mcpPrompt,
			},
			write: func(_, name string) llmtest.Reply {
				return llmtest.Use("exec_command", rig.Fields{"cmd": "echo done >" + name})
			},
		},
	}
}

// mcpModel lets a test play the model, one reply at a time.
type mcpModel struct {
	t        *testing.T
	host     mcpHost
	requests chan llmtest.Request
	replies  chan llmtest.Reply
	session  string
}

func (m *mcpModel) script(request llmtest.Request) llmtest.Reply {
	for requests := m.requests; ; requests = nil {
		select {
		case requests <- request:
		case reply := <-m.replies:
			return reply
		case <-m.t.Context().Done():
			return llmtest.Say("The test is over.")
		}
	}
}

func (m *mcpModel) asked() llmtest.Request {
	m.t.Helper()
	select {
	case request := <-m.requests:
		return request
	case <-time.After(rig.Patience):
		m.t.Fatal("the model was not asked again")
		return llmtest.Request{}
	}
}

func (m *mcpModel) calls(tool string, arguments rig.Fields) {
	if m.session != "" {
		arguments["session"] = m.session
	}
	m.replies <- llmtest.Use(m.host.prefix+tool, arguments)
}

// hears wants the latest tool's result, as the host passed it on, to have a state and each cue.
func (m *mcpModel) hears(state string, cues ...string) {
	m.t.Helper()
	var heard string
	for _, message := range m.asked().Messages {
		for _, result := range message.Results {
			heard = result.Text
		}
	}
	for _, cue := range append(cues, fmt.Sprintf(`"state":%q`, state)) {
		if !strings.Contains(heard, cue) {
			m.t.Fatalf("the model should have heard %s in: %s", cue, heard)
		}
	}
	m.session = regexp.MustCompile(`"session":"(\w+)"`).FindStringSubmatch(heard)[1]
}

func TestAPlanByMCP(t *testing.T) {
	t.Parallel()
	for name, host := range mcpHosts() {
		t.Run(string(name), func(t *testing.T) {
			programs.Need(t, name)
			t.Parallel()
			mcpPlan(t, name, host)
		})
	}
}

func mcpPlan(t *testing.T, name programs.Name, host mcpHost) {
	machine := rig.NewMachine(t)
	server := machine.Serve()
	admin := server.Admin
	model := &mcpModel{t: t, host: host, requests: make(chan llmtest.Request), replies: make(chan llmtest.Reply)}
	program := programs.Install(t, machine, name, model.script)
	// The token is then where only a variable says, which Codex does not pass on.
	machine.Env = append(machine.Env, "XDG_CONFIG_HOME="+filepath.Join(machine.Home, "elsewhere"))
	if machine.Start("connect", "mcp", string(name), "--server", server.URL, "--token", admin.NewAgent("laptop").Token, "--check", "test -e a.txt").Wait() != 0 {
		t.Fatal("could not connect")
	}
	running := machine.Run(exec.Command(program.Path, host.args...))

	if first := model.asked(); !strings.Contains(string(first.Body), "pending is not approval") {
		t.Errorf("the instructions did not reach the model, whose tools are %q", first.Tools)
	}
	// Nobody decides until this call has lasted as long as one can.
	model.calls("submit_plan", rig.Fields{"plan": "# Make the files\n\n1. Write something\n"})
	model.hears("pending", "Pending is not approval", server.URL)
	model.calls("wait", rig.Fields{})
	admin.In(model.session).Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Name the files."})
	model.hears("rejected", "Name the files.")

	const plan = "# Make the files\n\n1. Write `a.txt`\n"
	model.calls("submit_plan", rig.Fields{"plan": plan})
	asked := admin.PutQuestion(model.session, "Why a?")
	model.hears("asked", "Why a?", asked.ID)
	model.calls("answer_question", rig.Fields{"question_id": asked.ID, "answer": "It comes first."})
	asked.Answered("It comes first.")
	admin.In(model.session).Answer("exit_plan_mode", rig.Fields{"approved": true, "revision": 2, "plan": plan + "2. Write `b.txt`\n"})
	model.hears("approved", "Write `b.txt`")

	for i, file := range []string{"a.txt", "b.txt"} {
		model.calls("next_step", rig.Fields{})
		admin.In(model.session).Answer("confirm_step", rig.Fields{"action": "execute"})
		model.hears("execute", fmt.Sprint("Carry out step ", i+1), file)
		model.replies <- host.write(machine.Work, file)
		model.asked()
		model.calls("finish_step", rig.Fields{"status": "completed", "summary": "Wrote " + file})
		model.hears("completed")
		expectDiff(t, admin, model.session, i+1, file+" added step", "+done", planmode.Counts{Files: 1, Additions: 1})
	}
	model.calls("next_step", rig.Fields{})
	model.hears("done")
	model.replies <- llmtest.Say("Both files are there.")
	if status := running.Wait(); status != 0 {
		t.Errorf("the program exited with %d", status)
	}

	s := admin.Session(model.session)
	if check := s.Plan.Steps[1].Check; check == nil || check.Failed() || !strings.Contains(strings.ToLower(s.Terminal), string(name)) {
		t.Errorf("the last check is %+v, and the agent is called %q", check, s.Terminal)
	}
}
