package terminal

import "planroom/internal/agent/prompt"

// Reply answers an event, in the format that the agents share. The zero value
// has no objection, and leaves the agent's own permission rules to apply.
type Reply struct {
	// SystemMessage is shown to the person at the terminal.
	SystemMessage string `json:"systemMessage,omitempty"`
	// Continue, if false, ends the turn and shows StopReason.
	Continue   *bool  `json:"continue,omitempty"`
	StopReason string `json:"stopReason,omitempty"`
	// Decision and Reason are those of [Block].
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
	Behavior    string `json:"behavior"`
	Message     string `json:"message,omitempty"`
	Interrupt   bool   `json:"interrupt,omitempty"`
	Input       any    `json:"updatedInput,omitempty"`
	Permissions []any  `json:"updatedPermissions,omitempty"`
}

// Block holds a prompt back and shows the person why, or answers a Stop with the model's next instruction.
func Block(reason string) Reply { return Reply{Decision: "block", Reason: reason} }

// Allow grants a permission request, for the given input and with any changes to the agent's permissions.
func Allow(toolInput any, changes ...any) Reply {
	return Reply{Specific: specific{
		Event: string(Permission), Decision: &decision{Behavior: "allow", Input: toolInput, Permissions: changes},
	}}
}

// Deny refuses the event's tool, and tells the model why.
func (e Event) Deny(reason string) Reply {
	if e.Kind == Permission {
		return Reply{Specific: specific{Event: e.Name, Decision: &decision{Behavior: "deny", Message: reason}}}
	}
	return Reply{Specific: specific{Event: e.Name, Permission: "deny", Reason: reason}}
}

// Halt refuses the event's tool after Cancel, and ends the turn.
func (e Event) Halt() Reply {
	out := e.Deny(prompt.Cancelled)
	if out.Specific.Decision != nil {
		out.Specific.Decision.Interrupt = true
	}
	out.Continue, out.StopReason = new(false), ShowCancelled
	return out
}

// Inform adds to what the model reads after a prompt or a tool.
func (e Event) Inform(text string) Reply {
	if text == "" {
		return Reply{}
	}
	return Reply{Specific: specific{Event: e.Name, Context: text}}
}
