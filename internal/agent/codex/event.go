package codex

import (
	"encoding/json"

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
	in := struct {
		*terminal.Event
		// Remote says that the tool works on another machine.
		Remote bool `json:"tool_target_is_remote"`
	}{Event: &e}
	if err := json.Unmarshal(data, &in); err != nil {
		return e, err
	}
	switch e.Kind = terminal.KindOf(e.Name); e.Name {
	case eventInterrupt:
		e.Kind, e.Why = terminal.BrokenOff, "The turn was interrupted in the terminal."
	case eventSubagent:
		e.Kind = eventSubagent
	}
	readTool(&e, in.Remote)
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
