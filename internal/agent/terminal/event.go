package terminal

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"planroom/internal/agent/show"
)

// Kind is what an event means. But for BrokenOff, each is also the name of an event.
type Kind string

// The kinds that every agent has.
const (
	Prompt     Kind = "UserPromptSubmit"
	BeforeTool Kind = "PreToolUse"
	Permission Kind = "PermissionRequest"
	AfterTool  Kind = "PostToolUse"
	Stop       Kind = "Stop"
	BrokenOff  Kind = "BrokenOff"
	SessionEnd Kind = "SessionEnd"
)

// KindOf returns the kind of an event that every agent has, and none for another.
func KindOf(name string) Kind {
	switch kind := Kind(name); kind {
	case Prompt, BeforeTool, Permission, AfterTool, Stop, SessionEnd:
		return kind
	}
	return ""
}

// Mode is what an event shows of the main agent. A subagent may have a mode of its own, which does not count.
type Mode int

// The modes.
const (
	UnknownMode Mode = iota
	PlanMode
	WorkMode
)

// Event is a hook's input, in the format that the agents share.
type Event struct {
	Name       string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	TurnID     string `json:"turn_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	// PermissionMode is in the agent's own words.
	PermissionMode string `json:"permission_mode"`
	// AgentID is set in a subagent.
	AgentID string `json:"agent_id"`
	Prompt  string `json:"prompt"`

	Tool      string `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
	// ToolInput has a shell's command, and nothing else, under "command".
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`

	LastWords string `json:"last_assistant_message"`
	// Continued says that a Stop hook has already prolonged this turn.
	Continued bool `json:"stop_hook_active"`

	Reading `json:"-"`
}

// Reading is what [Agent.Read] makes of an event.
type Reading struct {
	// Kind is empty for an event that is of no concern.
	Kind Kind
	Mode Mode
	// Notice is for the person at the terminal, whatever the reply.
	Notice string

	// Automatic marks a prompt that no person wrote.
	Automatic bool
	// Inherits is set if the conversation begins with the plan of another, which it takes over.
	Inherits *Draft

	// Use is the same for every event about one use of a tool: see [UseOf].
	Use string
	// Edits are the absolute paths that a tool would write, move or delete. They
	// are given only for a tool that does nothing else, and then all of them are.
	Edits []string
	// Submits marks the tool that submits a plan, and Failed a tool that ended in an error.
	Submits, Failed bool

	// Delegating says that other agents are at work as a turn ends, and will wake this one.
	Delegating bool
	// Why says what broke a turn off.
	Why string
}

// UseOf identifies a use of the event's tool by the part of its input that all its
// events share, since a permission request has no tool_use_id.
func (e Event) UseOf(input any) string {
	sorted, _ := json.Marshal([]any{e.AgentID, e.Tool, input}) // it came from JSON
	return Digest(sorted)
}

func (e Event) check() error {
	if e.Name == "" || e.SessionID == "" {
		return errors.New("the hook's input lacks hook_event_name or session_id")
	}
	if e.Tool == "" && (e.Kind == BeforeTool || e.Kind == Permission) {
		return errors.New("the hook's input lacks tool_name")
	}
	return nil
}

// needsConsent reports whether saying nothing could let work go ahead. An
// ordinary permission request falls to the person at the terminal.
func (e Event) needsConsent() bool { return e.Kind == BeforeTool || e.Kind == Permission && e.Submits }

// concernsPlan reports whether the event matters in a conversation that has never planned.
func (e Event) concernsPlan() bool { return e.Mode == PlanMode || e.Submits || e.Inherits != nil }

// works reports whether the event shows the main agent outside Plan Mode. The
// end of a tool says nothing, since the tool may have begun before planning did.
func (e Event) works() bool {
	return e.Mode == WorkMode && (e.Kind == Prompt || e.Kind == BeforeTool || e.Kind == Stop)
}

// ByPerson reports whether the event is a prompt of the person at the terminal.
func (e Event) ByPerson() bool { return e.Kind == Prompt && !e.Automatic }

func (e Event) gist() string { return Gist(e.Tool, e.ToolInput, e.Edits...) }

// Gist names a tool call in a few words.
func Gist(tool string, toolInput json.RawMessage, edits ...string) string {
	var fields struct {
		Command  string
		FilePath string `json:"file_path"`
	}
	_ = json.Unmarshal(toolInput, &fields) // without either, the tool's name will do
	files := cmp.Or(fields.FilePath, strings.Join(edits, " "))
	return show.Abridge(cmp.Or(fields.Command, strings.TrimSpace(tool+" "+files)), 300)
}
