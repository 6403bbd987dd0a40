package codex

import (
	"planroom/internal/agent/settings"
	"planroom/internal/agent/terminal"
)

const (
	name    = "Codex"
	command = "codex"

	// partingTimeout is the most seconds that Codex gives a hook after Esc, or as it closes.
	partingTimeout = 3
)

// Settings describes Codex's settings, and the hooks that [Agent] needs in them.
func Settings() settings.Agent {
	const wait, brief = terminal.WaitTimeout, terminal.BriefTimeout
	return settings.Agent{
		Name: name, Command: command,
		Folder: ".codex", FolderVariable: "CODEX_HOME",
		ProjectFile: "hooks.json", UserFile: "hooks.json",
		Members: []string{"description", "hooks"}, HasFeatures: true,
		Since: "0.177.3", // the earliest that onFailure and the transcript were tried with
		Advice: "Codex will ask you to trust the hooks when it next starts, and again whenever they change.\n" +
			"Until you do, no plan waits for review: `codex exec` skips untrusted hooks without a word.",
		Entries: []settings.Entry{
			{Event: string(terminal.Prompt), Timeout: wait, OnFailure: "block", StatusMessage: "Planroom", WholeContext: true},
			{Event: string(terminal.BeforeTool), Timeout: wait, OnFailure: "block"},
			{Event: string(terminal.Permission), Timeout: wait, StatusMessage: "Planroom: answer on the page"},
			{Event: string(terminal.AfterTool), Timeout: brief, WholeContext: true},
			// With OnFailure, a Stop hook that cannot run would prolong the turn for ever.
			{Event: string(terminal.Stop), Timeout: wait, StatusMessage: "Planroom"},
			{Event: eventSubagent, Timeout: brief},
			{Event: eventInterrupt, Timeout: partingTimeout},
			{Event: string(terminal.SessionEnd), Timeout: partingTimeout},
		},
	}
}
