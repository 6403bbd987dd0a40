package claude

import (
	"planroom/internal/agent/settings"
	"planroom/internal/agent/terminal"
)

const (
	name    = "Claude Code"
	command = "claude"
)

// Settings describes Claude Code's settings, and the hooks that [Agent] needs in them.
func Settings() settings.Agent {
	const wait, brief = terminal.WaitTimeout, terminal.BriefTimeout
	return settings.Agent{
		Name: name, Command: command,
		Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR",
		ProjectFile: "settings.local.json", SharedFile: "settings.json", UserFile: "settings.json",
		ReadsMarks: true,
		Since:      "2.1.295", // which brought onFailure
		Entries: []settings.Entry{
			{Event: string(terminal.Prompt), Timeout: brief},
			{Event: string(terminal.BeforeTool), Timeout: wait, OnFailure: "block", StatusMessage: "Planroom"},
			{Event: string(terminal.Permission), Timeout: wait},
			{Event: string(terminal.AfterTool), Timeout: brief},
			{Event: eventToolFailed, Timeout: brief},
			{Event: string(terminal.Stop), Timeout: wait, StatusMessage: "Planroom"},
			{Event: eventStopFailure, Timeout: brief},
			{Event: string(terminal.SessionEnd), Timeout: brief},
		},
	}
}
