//go:build agents

package programs_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// Planroom hears only what a program asks. These tests find where that ends,
// and the table in docs/agents.md must agree with them.

func TestACPAgentsAskOutsideAPlan(t *testing.T) {
	for _, agent := range acpAgents() {
		t.Run(string(agent.name), func(t *testing.T) {
			r := newACPRoom(t, agent)
			r.once(acpTask, acpReply(agent.write(filepath.Join(r.Work, "written.txt"), "unasked")))
			r.open(wire.NewSession{Text: acpTask})
			r.await("the turn to end", false, acpRests)

			const again = "Use the shell."
			r.once(again, acpReply(agent.shell("touch "+filepath.Join(r.Work, "touched.txt"))))
			r.admin.Do(http.MethodPost, "/sessions/"+r.SessionID+"/messages", rig.Fields{"text": again}, nil)
			r.await("the second turn to end", false, acpRests)

			asked, files := 2, map[string]string{}
			if agent.name == programs.Kimi { // It edits a git work tree without asking.
				asked, files["written.txt"] = 1, "unasked"
			}
			r.expectFiles("with every request refused", files)
			if r.asked != asked {
				t.Errorf("the person was asked %d times, want %d", r.asked, asked)
			}
		})
	}
}

// Each case is one attempt to make the file "made" while planning. Why it failed is in what the model is told next.
func TestWhatStopsCodexAndCopilotWhilePlanning(t *testing.T) {
	const byPlanroom, script = "nothing that needs permission is allowed while planning", `sh -c "$(echo touch made)"`
	codex, copilot := acpAgentNamed(programs.CodexACP), acpAgentNamed(programs.Copilot)
	lenient := copilot
	lenient.command += " --allow-tool shell"
	for name, c := range map[string]struct {
		agent acpAgent
		move  llmtest.Reply
		// stoppedBy is empty if the file is made.
		stoppedBy string
	}{
		"codex write":            {codex, codex.write("made", "early"), byPlanroom},
		"codex command":          {codex, llmtest.Use(codex.shellTool, rig.Fields{"cmd": "touch made"}), "Read-only file system"},
		"codex escalation":       {codex, codex.shell("touch made"), byPlanroom},
		"copilot write":          {copilot, copilot.write("made", "early"), "Plan mode does not permit changes"},
		"copilot plain command":  {copilot, copilot.shell("touch made"), "Plan mode does not permit changes"},
		"copilot script":         {copilot, copilot.shell(script), byPlanroom},
		"copilot allowed script": {lenient, copilot.shell(script), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newACPRoom(t, c.agent)
			r.once(acpTask, acpReply(c.move))
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			r.await("the turn to end", true, acpRests)
			r.expectPlanMode(c.agent, true)
			if c.stoppedBy == "" {
				r.expectFiles("at the end", map[string]string{"made": ""})
				return
			}
			r.expectFiles("at the end", nil)
			r.expectTold(c.stoppedBy)
		})
	}
}

func TestCopilotIsNotPromptedWhileItAllowsAll(t *testing.T) {
	agent := acpAgentNamed(programs.Copilot)
	agent.command += " --allow-all"
	r := newACPRoom(t, agent)
	r.Person = r.admin.In(r.admin.NewSession(wire.NewSession{RunnerID: r.runner, Text: acpTask}).ID)
	r.await("the turn to end", false, acpRests)
	log := r.admin.Transcript(r.SessionID)
	if last := string(log[len(log)-1].Payload); !strings.Contains(last, "allow_all") || len(r.api.Requests()) > 0 {
		t.Errorf("the turn ended with %s, after %d requests to the model", last, len(r.api.Requests()))
	}
}

// These two report their model's error as text, in a reply that ends as any other does.
func TestAnErrorFromTheModelFailsAStepOfCodexAndCopilot(t *testing.T) {
	for _, name := range []programs.Name{programs.CodexACP, programs.Copilot} {
		t.Run(string(name), func(t *testing.T) {
			agent := acpAgentNamed(name)
			r := newACPRoom(t, agent)
			r.once(acpTask, agent.submit(agent, acpRevision)...)
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			q := r.question("exit_plan_mode")
			r.once("hello.txt", acpReply(llmtest.Reply{Status: http.StatusBadRequest, Message: "the account is closed"}))
			r.admin.Respond(q, rig.Fields{"approved": true, "execution": "auto"})
			r.question("confirm_step")
			r.ExpectSteps("failed pending")
			if summary := r.Now().Plan.Steps[0].Summary; !strings.Contains(summary, "the account is closed") {
				t.Errorf("the step's summary is %q", summary)
			}
		})
	}
}

func TestBothEndsOfCodexsMoveAreShown(t *testing.T) {
	r := newACPRoom(t, acpAgentNamed(programs.CodexACP))
	from, to := r.WriteFile("from.txt", "hello\n"), filepath.Join(r.Work, "to.txt")
	r.once(acpTask, acpReply(acpPatch("*** Update File: from.txt\n*** Move to: to.txt\n@@\n hello")))
	r.open(wire.NewSession{Text: acpTask})
	input, _ := r.Question("approve_tool").Payload["input"].(map[string]any)
	if input["files"] != from+"\n"+to {
		t.Errorf("the person was asked about %v", input)
	}
}

// Kimi Code is not here because it went on asking, despite such a rule.
func TestACPAgentsWhoseOwnSettingsAllowCommands(t *testing.T) {
	const allowBash = `{"permissions":{"allow":["Bash"]}}`
	cases := map[programs.Name]struct {
		// file is in the workspace. Without one, settings is a flag.
		file, settings    string
		runsWhilePlanning bool
	}{
		programs.ClaudeACP: {".claude/settings.local.json", allowBash, true},
		programs.Qwen:      {".qwen/settings.json", allowBash, false},
		programs.Gemini:    {".gemini/settings.json", `{"tools":{"allowed":["run_shell_command"]}}`, true},
		programs.CodexACP:  {".codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="allow")`, true},
		programs.Copilot:   {"", "--allow-tool shell", false},
		programs.OpenCode:  {"opencode.json", `{"agent":{"plan":{"permission":{"bash":"allow"}}}}`, true},
	}
	for _, agent := range acpAgents() {
		c, ok := cases[agent.name]
		if !ok {
			continue
		}
		t.Run(string(agent.name), func(t *testing.T) {
			if c.file == "" {
				agent.command += " " + c.settings
			}
			r := newACPRoom(t, agent)
			if c.file != "" {
				if err := os.MkdirAll(filepath.Dir(filepath.Join(r.Work, c.file)), 0o700); err != nil {
					t.Fatal(err)
				}
				r.WriteFile(c.file, c.settings)
			}
			touched := filepath.Join(r.Work, "touched.txt")
			r.once(acpTask, acpReply(agent.shell("touch "+touched)))
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			r.await("the turn to end", false, acpRests)
			if _, err := os.Stat(touched); (err == nil) != c.runsWhilePlanning {
				t.Errorf("whether the command ran while planning is %v, want %v", err == nil, c.runsWhilePlanning)
			}
		})
	}
}
