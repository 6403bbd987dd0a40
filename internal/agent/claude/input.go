package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"planroom/internal/agent/show"
	"planroom/internal/agent/terminal"
)

// Claude Code's names for the tools and the mode that matter here.
const (
	toolEnterPlan = "EnterPlanMode"
	toolExitPlan  = "ExitPlanMode"
	toolAsk       = "AskUserQuestion"
	toolSearch    = "ToolSearch"
	modePlan      = "plan"
)

// input is an event, as far as the hook reads it.
type input struct {
	Event      string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Mode       string `json:"permission_mode"`
	// AgentID is set in a subagent.
	AgentID string `json:"agent_id"`
	Prompt  string `json:"prompt"`

	Tool         string          `json:"tool_name"`
	ToolUseID    string          `json:"tool_use_id"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
	Error        json.RawMessage `json:"error"`

	Reply string `json:"last_assistant_message"`
	// Continued says that a Stop hook has already prolonged this turn.
	Continued  bool   `json:"stop_hook_active"`
	Background []task `json:"background_tasks"`
}

type task struct {
	Type string `json:"type"`
}

// draft is a plan as ExitPlanMode takes it.
type draft struct {
	Plan string `json:"plan"`
	Path string `json:"planFilePath,omitempty"`
}

func readInput(r io.Reader) (input, error) {
	var in input
	if err := json.NewDecoder(r).Decode(&in); err != nil {
		return in, fmt.Errorf("the hook's input cannot be read: %w", err)
	}
	if in.Event == "" || in.SessionID == "" {
		return in, errors.New("the hook's input lacks hook_event_name or session_id")
	}
	if in.Tool == "" && (in.Event == eventBeforeTool || in.Event == eventPermission) {
		return in, errors.New("the hook's input lacks tool_name")
	}
	return in, nil
}

// needsConsent reports whether saying nothing could let work go ahead. An
// ordinary permission request falls to the person at the terminal.
func (in input) needsConsent() bool {
	return in.Event == eventBeforeTool || in.Event == eventPermission && in.Tool == toolExitPlan
}

// plans reports whether the event shows the main agent planning. A subagent may have a mode of its own.
func (in input) plans() bool {
	if in.Tool == toolExitPlan {
		return true
	}
	return in.AgentID == "" && (in.Mode == modePlan || in.Event == eventAfterTool && in.Tool == toolEnterPlan)
}

// works reports whether the event shows the main agent outside Plan Mode. The
// end of a tool says nothing, since the tool may have begun before planning did.
func (in input) works() bool {
	return !in.plans() && in.AgentID == "" && in.Mode != "" &&
		slices.Contains([]string{eventPrompt, eventBeforeTool, eventStop}, in.Event)
}

// byPerson tells a prompt from the notice with which a background task wakes the model.
func (in input) byPerson() bool {
	return in.Event == eventPrompt && !strings.HasPrefix(strings.TrimSpace(in.Prompt), "<task-notification>")
}

// delegating reports whether subagents are still at work. A shell does not
// count, since it may be a server that never ends.
func (in input) delegating() bool {
	return slices.Contains(in.Background, task{Type: "subagent"})
}

func (in input) gist() string { return gist(in.Tool, in.ToolInput) }

// gist names a tool call in a few words.
func gist(tool string, toolInput json.RawMessage) string {
	var fields struct {
		Command  string
		FilePath string `json:"file_path"`
	}
	_ = json.Unmarshal(toolInput, &fields) // without either, the tool's name will do
	return show.Abridge(cmp.Or(fields.Command, strings.TrimSpace(tool+" "+fields.FilePath)), 300)
}

// use identifies a use of a tool across events, since a permission request has no tool_use_id.
func (in input) use() string {
	var value any
	if in.Tool != toolAsk { // whose input gains the answers
		_ = json.Unmarshal(in.ToolInput, &value) // it is JSON, or absent
	}
	sorted, _ := json.Marshal([]any{in.AgentID, in.Tool, value})
	return terminal.Digest(sorted)
}
