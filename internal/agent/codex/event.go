package codex

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"planroom/internal/agent/terminal"
)

// The events that only Codex has.
const (
	eventInterrupt = "Interrupt"
	eventSubagent  = "SubagentStart"
)

const showNoMode = "Planroom cannot tell whether Codex is in Plan mode, because its transcript has no record of this turn. " +
	"No plan from this turn is reviewed."

func read(data []byte) (e terminal.Event, err error) {
	if err := json.Unmarshal(data, &e); err != nil {
		return e, err
	}
	switch e.Kind = terminal.KindOf(e.Name); e.Name {
	case eventInterrupt:
		e.Kind, e.Why = terminal.BrokenOff, "The turn was interrupted in the terminal."
	case eventSubagent:
		e.Kind = eventSubagent
	}
	readTool(&e)
	switch {
	case e.AgentID != "" && e.Kind != eventSubagent:
		// Its transcript is its own, and always shows the default mode.
		e.Automatic, e.Transcript = true, ""
	case e.Kind == terminal.Prompt:
		if e.Mode = modeOf(e.Transcript, e.TurnID); e.Mode == terminal.UnknownMode {
			e.Notice = showNoMode
		}
		e.Inherits = carriedPlan(e.Prompt)
	case e.Kind == terminal.BeforeTool, e.Kind == terminal.Stop:
		e.Mode = modeOf(e.Transcript, e.TurnID)
	}
	return e, nil
}

func readTool(e *terminal.Event) {
	if e.Tool != toolShell && e.Tool != toolPatch {
		var input any
		_ = json.Unmarshal(e.ToolInput, &input) // it is JSON, or absent
		e.Use = e.UseOf(input)
		return
	}
	// A permission request adds the model's reason to the input, so only this is the same in all events.
	var input struct{ Command string }
	_ = json.Unmarshal(e.ToolInput, &input) // without it there is only less to show
	e.Use = e.UseOf(input.Command)
	if e.Tool == toolPatch && input.Command != "" {
		e.ToolInput, _ = json.Marshal(map[string]string{"patch": input.Command})
		e.Edits = patched(input.Command, e.Cwd)
	}
}

var patchHeader = regexp.MustCompile(`^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)`)

// patched returns the paths that a patch names. Codex takes a header with spaces
// around it, so a line of context that looks like one counts too.
func patched(patch, cwd string) (paths []string) {
	for line := range strings.Lines(patch) {
		match := patchHeader.FindStringSubmatch(strings.TrimSpace(line))
		switch {
		case match == nil:
		case filepath.IsAbs(match[1]):
			paths = append(paths, match[1])
		default:
			paths = append(paths, filepath.Join(cwd, match[1]))
		}
	}
	return paths
}
