package claude

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/terminal"
)

// The events that only Claude Code has.
const (
	eventToolFailed  = "PostToolUseFailure"
	eventStopFailure = "StopFailure"
)

type task struct{ Type string }

// delegated reports whether a background task is another agent's work. A shell or
// a monitor is not, and may be a server that never ends.
func (t task) delegated() bool {
	return slices.Contains([]string{"subagent", "workflow", "teammate", "cloud session"}, t.Type)
}

func read(data []byte) (terminal.Event, error) {
	var in struct {
		terminal.Event
		Error      json.RawMessage `json:"error"`
		Background []task          `json:"background_tasks"`
	}
	if err := json.Unmarshal(data, &in); err != nil {
		return terminal.Event{}, err
	}
	e := in.Event
	switch e.Kind = terminal.KindOf(e.Name); e.Name {
	case eventToolFailed:
		e.Kind, e.Failed, e.ToolResponse = terminal.AfterTool, true, in.Error
	case eventStopFailure:
		e.Kind, e.Why = terminal.BrokenOff, prompt.Paragraphs(name+" stopped with an error.", terminal.Readable(in.Error))
	}
	e.Mode = modeOf(e)
	e.Submits = e.Tool == toolExitPlan && !e.Failed
	// This is the notice with which a background task wakes the model.
	e.Automatic = strings.HasPrefix(strings.TrimSpace(e.Prompt), "<task-notification>")
	e.Delegating = slices.ContainsFunc(in.Background, task.delegated)
	e.Edits = edits(e)

	var input any
	if e.Tool != toolAsk { // whose input gains the answers
		_ = json.Unmarshal(e.ToolInput, &input) // it is JSON, or absent
	}
	e.Use = e.UseOf(input)
	return e, nil
}

func modeOf(e terminal.Event) terminal.Mode {
	switch {
	case e.AgentID != "":
		return terminal.UnknownMode
	case e.PermissionMode == modePlan, e.Tool == toolEnterPlan && e.Kind == terminal.AfterTool && !e.Failed:
		return terminal.PlanMode
	case e.PermissionMode != "":
		return terminal.WorkMode
	}
	return terminal.UnknownMode
}

// edits returns the file of a tool that only edits one. Claude Code makes its path absolute.
func edits(e terminal.Event) []string {
	var input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	}
	_ = json.Unmarshal(e.ToolInput, &input) // without a path, the file is not known
	path := input.File
	if e.Tool == "NotebookEdit" {
		path = input.Notebook
	}
	if !slices.Contains([]string{"Write", "Edit", "NotebookEdit"}, e.Tool) || !filepath.IsAbs(path) {
		return nil
	}
	return []string{path}
}
