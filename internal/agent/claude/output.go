package claude

import "planroom/internal/agent/prompt"

// output is a reply to an event. The zero value has no objection, and leaves
// Claude Code's own permission rules to apply.
type output struct {
	// SystemMessage is shown to the person at the terminal.
	SystemMessage string `json:"systemMessage,omitempty"`
	// Continue, if false, ends the turn and shows StopReason.
	Continue   *bool  `json:"continue,omitempty"`
	StopReason string `json:"stopReason,omitempty"`
	// Decision "block" answers Stop with Reason as the next instruction.
	Decision string   `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event      string    `json:"hookEventName"`
	Context    string    `json:"additionalContext,omitempty"`
	Permission string    `json:"permissionDecision,omitempty"`
	Reason     string    `json:"permissionDecisionReason,omitempty"`
	Decision   *decision `json:"decision,omitempty"`
}

// decision answers a permission request.
type decision struct {
	Behavior    string       `json:"behavior"`
	Message     string       `json:"message,omitempty"`
	Interrupt   bool         `json:"interrupt,omitempty"`
	Input       any          `json:"updatedInput,omitempty"`
	Permissions []modeChange `json:"updatedPermissions,omitempty"`
}

type modeChange struct {
	Type        string `json:"type"`
	Mode        string `json:"mode"`
	Destination string `json:"destination"`
}

// allow grants a permission request, for the given input.
func allow(toolInput any, changes ...modeChange) output {
	return output{Specific: specific{
		Event: eventPermission, Decision: &decision{Behavior: "allow", Input: toolInput, Permissions: changes},
	}}
}

// deny refuses the event's tool, and tells the model why.
func (in input) deny(reason string) output {
	if in.Event == eventPermission {
		return output{Specific: specific{Event: in.Event, Decision: &decision{Behavior: "deny", Message: reason}}}
	}
	return output{Specific: specific{Event: in.Event, Permission: "deny", Reason: reason}}
}

// halt refuses the event's tool, and ends the turn.
func (in input) halt() output {
	out := in.deny(prompt.Cancelled)
	if out.Specific.Decision != nil {
		out.Specific.Decision.Interrupt = true
	}
	out.Continue, out.StopReason = new(false), showCancelled
	return out
}

// inform adds to what the model reads after a prompt or a tool.
func (in input) inform(text string) output {
	if text == "" {
		return output{}
	}
	return output{Specific: specific{Event: in.Event, Context: text}}
}
