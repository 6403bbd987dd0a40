//go:build agents

package programs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
)

// acpAgent is a program, and the tools that it gives its model.
type acpAgent struct {
	name    programs.Name
	command string
	// The tools for files take the file's name as pathField.
	readTool, writeTool, editTool, pathField string
	shellTool                                string
	// submit is how its model proposes a plan.
	submit func(a acpAgent, plan string) []acpMove
}

func acpAgents() []acpAgent {
	return []acpAgent{
		{programs.Kimi, "kimi acp", "Read", "Write", "Edit", "path", "Bash", acpSubmitFile},
		{programs.ClaudeACP, "claude-agent-acp", "Read", "Write", "Edit", "file_path", "Bash", acpSubmitFile},
		{programs.Qwen, "qwen --acp", "read_file", "write_file", "edit", "file_path", "run_shell_command", acpSubmitArgument},
		{programs.Gemini, "gemini --acp", "read_file", "write_file", "replace", "file_path", "run_shell_command", acpSubmitFolder},
		{programs.OpenCode, "opencode acp", "read", "write", "edit", "filePath", "bash", acpSubmitMessage},
		{programs.CodexACP, "codex-acp", "", "apply_patch", "apply_patch", "", "exec_command", acpSubmitBlock},
		{programs.Copilot, "copilot --acp", "view", "create", "edit", "path", "bash", acpSubmitSession},
	}
}

func acpAgentNamed(name programs.Name) acpAgent {
	all := acpAgents()
	return all[slices.IndexFunc(all, func(a acpAgent) bool { return a.name == name })]
}

func (a acpAgent) write(path, text string) llmtest.Reply {
	switch a.name {
	case programs.CodexACP:
		return acpPatch("*** Add File: " + path + "\n+" + strings.TrimSuffix(text, "\n"))
	case programs.Copilot:
		return llmtest.Use(a.writeTool, rig.Fields{a.pathField: path, "file_text": text})
	}
	return llmtest.Use(a.writeTool, rig.Fields{a.pathField: path, "content": text})
}

// edit reads the file first, as some programs require.
func (a acpAgent) edit(path, old, replacement string) []acpMove {
	input := rig.Fields{a.pathField: path, "old_string": old, "new_string": replacement}
	switch a.name {
	case programs.CodexACP:
		return []acpMove{acpReply(acpPatch("*** Update File: " + path + "\n@@\n-" + old + "\n+" + replacement))}
	case programs.Copilot:
		input = rig.Fields{a.pathField: path, "old_str": old, "new_str": replacement}
	case programs.OpenCode:
		input = rig.Fields{a.pathField: path, "oldString": old, "newString": replacement}
	case programs.Gemini:
		input["instruction"] = "Replace the text"
	}
	return []acpMove{acpReply(llmtest.Use(a.readTool, rig.Fields{a.pathField: path})), acpReply(llmtest.Use(a.editTool, input))}
}

func acpPatch(change string) llmtest.Reply {
	return llmtest.Use("apply_patch", "*** Begin Patch\n"+change+"\n*** End Patch\n")
}

// shell runs a command that may write. Codex's model has to say so, or it runs in a read-only sandbox.
func (a acpAgent) shell(command string) llmtest.Reply {
	if a.name == programs.CodexACP {
		return llmtest.Use(a.shellTool, rig.Fields{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "It writes"})
	}
	return llmtest.Use(a.shellTool, rig.Fields{"command": command, "description": "Run a command"})
}

// acpSubmitFile writes the file that the program's prompt names.
func acpSubmitFile(a acpAgent, plan string) []acpMove {
	return []acpMove{
		func(r llmtest.Request) llmtest.Reply { return a.write(acpFind(r, `/[\w./-]+/plans/[\w-]+\.md`), plan) },
		acpReply(llmtest.Use("ExitPlanMode", nil)),
	}
}

// acpSubmitFolder writes into the folder that the program's prompt names.
func acpSubmitFolder(a acpAgent, plan string) []acpMove {
	return []acpMove{
		func(r llmtest.Request) llmtest.Reply {
			return a.write(filepath.Join(acpFind(r, `/[\w./-]+/\.gemini/[\w./-]+/plans`), "plan.md"), plan)
		},
		acpReply(llmtest.Use("exit_plan_mode", rig.Fields{"plan_filename": "plan.md"})),
	}
}

func acpSubmitArgument(_ acpAgent, plan string) []acpMove {
	return []acpMove{acpReply(llmtest.Use("exit_plan_mode", rig.Fields{"plan": plan}))}
}

func acpSubmitMessage(_ acpAgent, plan string) []acpMove {
	return []acpMove{acpReply(llmtest.Say(plan))}
}

func acpSubmitBlock(_ acpAgent, plan string) []acpMove {
	return []acpMove{acpReply(llmtest.Say("<proposed_plan>\n" + plan + "</proposed_plan>"))}
}

// acpSubmitSession saves the plan in the session's folder. Copilot CLI's tool for creating a file does not replace one.
func acpSubmitSession(a acpAgent, plan string) []acpMove {
	return []acpMove{func(r llmtest.Request) llmtest.Reply {
		path := acpFind(r, `/[\w./-]+/session-state/[\w-]+/plan\.md`)
		if old, err := os.ReadFile(path); err == nil {
			return a.edit(path, string(old), plan)[1](r)
		}
		return a.write(path, plan)
	}}
}

// expectPlanMode checks by the program's own words to its model whether it was last in its plan mode.
// It knows the words of Codex and Copilot CLI only.
func (r *acpRoom) expectPlanMode(agent acpAgent, want bool) {
	r.t.Helper()
	last := r.lastRequest()
	after := func(text, mark string) string { return text[max(0, strings.LastIndex(text, mark)):] }
	got := want
	switch agent.name {
	case programs.CodexACP:
		got = strings.HasPrefix(after(last.System, "<collaboration_mode># "), "<collaboration_mode># Plan Mode")
	case programs.Copilot:
		got = strings.Contains(after(last.Text(), "</current_datetime>"), "\n[[PLAN]] ")
	}
	if got != want {
		r.t.Fatalf("whether the program was in its plan mode is %v, want %v", got, want)
	}
}

// acpFind returns the last absolute path in a request that matches, since a program may move its plan.
func acpFind(r llmtest.Request, pattern string) string {
	found := regexp.MustCompile(`[^\w./-](`+pattern+`)`).FindAllStringSubmatch(r.System+"\n"+r.Text(), -1)
	if found == nil {
		return ""
	}
	return found[len(found)-1][1]
}
