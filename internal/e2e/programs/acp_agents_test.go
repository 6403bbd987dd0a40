//go:build agents

package programs_test

import (
	"path/filepath"
	"regexp"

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
	}
}

func (a acpAgent) write(path, text string) llmtest.Reply {
	return llmtest.Use(a.writeTool, rig.Fields{a.pathField: path, "content": text})
}

// edit reads the file first, as some programs require.
func (a acpAgent) edit(path, old, replacement string) []acpMove {
	input := rig.Fields{a.pathField: path, "old_string": old, "new_string": replacement}
	if a.name == programs.OpenCode {
		input = rig.Fields{a.pathField: path, "oldString": old, "newString": replacement}
	}
	if a.name == programs.Gemini {
		input["instruction"] = "Replace the text"
	}
	return []acpMove{acpReply(llmtest.Use(a.readTool, rig.Fields{a.pathField: path})), acpReply(llmtest.Use(a.editTool, input))}
}

func (a acpAgent) shell(command string) llmtest.Reply {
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

// acpFind returns the last absolute path in a request that matches, since a program may move its plan.
func acpFind(r llmtest.Request, pattern string) string {
	found := regexp.MustCompile(`[^\w./-](`+pattern+`)`).FindAllStringSubmatch(r.System+"\n"+r.Text(), -1)
	if found == nil {
		return ""
	}
	return found[len(found)-1][1]
}
