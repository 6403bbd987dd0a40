package planmode

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// Allow is a kind of tool request that a person can allow for the rest of a revision.
type Allow string

// The kinds.
const (
	// AllowCommand covers one command, given to the same tool in the same way.
	AllowCommand Allow = "command"
	// AllowEdits covers every request that only edits ordinary files of the workspace.
	AllowEdits Allow = "edits"
)

// Allowance is a person's yes to the tool requests that are like one which they
// read. It holds only while a step runs, and ends when its revision stops running.
//
// It is a recorded decision like any other. The rules give each tool request a [Scope],
// and answer at once one whose scope a person has allowed. Only the agent's machine can
// tell that a path is behind no link, so an edit has a scope only if the agent lists its files.
type Allowance struct {
	// ToolCallID is that of the request which they read, and names the allowance.
	ToolCallID string `json:"tool_call_id"`
	By         Actor  `json:"by"`
	Scope
}

// Scope says which requests an [Allowance] covers: those whose own scope is equal to it.
type Scope struct {
	Allow   Allow  `json:"allow"`
	Command string `json:"command,omitempty"`
	// Digest stands for the command, its tool, and the rest of its input, such as a folder.
	Digest string `json:"digest,omitempty"`
}

// ToolAllowed records a request that an allowance answered, so that nobody was asked.
type ToolAllowed struct {
	ToolCallID string          `json:"tool_call_id"`
	Tool       string          `json:"tool"`
	Input      json.RawMessage `json:"input"`
	Allowance  Allowance       `json:"allowance"`
}

// scopeOf returns the scope of a request that is made now. It is zero if no allowance may cover it.
func (d *decision) scopeOf(a *ToolArguments) Scope {
	if _, running := d.State.Plan.Running(); !running || d.in.RunnerWithdrawn {
		return Scope{}
	}
	if len(a.Edits) > 0 {
		if slices.ContainsFunc(a.Edits, mayHoldSettings) {
			return Scope{}
		}
		return Scope{Allow: AllowEdits}
	}
	var input map[string]json.RawMessage
	var command string
	if json.Unmarshal(a.Input, &input) != nil || json.Unmarshal(input["command"], &command) != nil ||
		required("command", command, MaxAllowedCommand) != nil {
		return Scope{}
	}
	// A model words these anew each time, and they do not change what runs.
	delete(input, "description")
	delete(input, "justification")
	return Scope{Allow: AllowCommand, Command: strings.TrimSpace(command), Digest: d.digest([]any{a.Tool, input})}
}

// mayHoldSettings reports whether a file could be git's, or an agent's settings or hooks, which
// decide what runs unasked. Every hidden name counts, so that a new agent's folder needs no rule.
func mayHoldSettings(file string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(file), "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") || path.Ext(name) == ".git" || strings.HasPrefix(name, "opencode.json")
	})
}

// allowanceFor returns the allowance that covers a scope.
func (p *Plan) allowanceFor(scope Scope) (Allowance, bool) {
	if scope.Allow == "" {
		return Allowance{}, false
	}
	i := slices.IndexFunc(p.Allowances, func(a Allowance) bool { return a.Scope == scope })
	if i < 0 {
		return Allowance{}, false
	}
	return p.Allowances[i], true
}

func checkToolResponse(r *Response) error {
	if err := checkApproved(r); err != nil {
		return err
	}
	switch {
	case r.Allow == "":
	case r.Allow != AllowCommand && r.Allow != AllowEdits:
		return invalid(`allow must be "command" or "edits".`)
	case !*r.Approved:
		return invalid("allow goes only with approved: true. Remove it.")
	}
	return nil
}

// admitAllowance refuses a response that asks for more than its request offers, or its sender may give.
func (d *decision) admitAllowance(r checkedResponse) error {
	switch {
	case r.Allow == "":
	case d.in.Actor.Link != "":
		return Refuse(CodeForbidden, "A guest can allow only one request at a time. Allow this one, or ask someone who has an account.")
	case r.Allow != r.prompt.Scope.Allow && r.Allow == AllowEdits:
		return wrongState("This is not a step's edit of ordinary files inside the workspace, so nothing was allowed. Allow it just this once.")
	case r.Allow != r.prompt.Scope.Allow:
		return wrongState("This is not a step's command of up to %d characters, so nothing was allowed. Allow it just this once.", MaxAllowedCommand)
	case len(d.State.Plan.Allowances) >= MaxAllowances:
		return Refuse(CodeTooMany, "This plan has %d allowances already. Take one back, or allow this just once.", MaxAllowances)
	}
	return nil
}

// grantAllowance logs the allowance that r asks for, if any, and answers the waiting requests that it covers.
func (d *decision) grantAllowance(r checkedResponse) {
	if r.Allow == "" {
		return
	}
	allowance := Allowance{ToolCallID: r.ToolCallID, By: d.in.Actor, Scope: r.prompt.Scope}
	d.activity(EventAllowanceGranted, "", allowance)
	for _, w := range d.State.Pending {
		if p, err := PayloadOf[Prompt](w.Event); err == nil && p.Scope == allowance.Scope {
			d.resolve(checkedResponse{Response: Response{Ref: p.Ref}, waiting: w, digest: r.digest}, allowance.result())
		}
	}
}

func (a Allowance) result() Result { return Result{Approved: new(true), Allowance: a.ToolCallID} }

// RevokeAllowance has the agent ask again from now on. One that has ended is left alone.
type RevokeAllowance struct{ ToolCallID string }

// Needs implements [Command].
func (RevokeAllowance) Needs() Needs { return Needs{} }

func (c RevokeAllowance) decide(d *decision) error {
	if err := d.asPerson(Approver, "take back what was allowed"); err != nil || d.State.Plan == nil {
		return err
	}
	for _, a := range d.State.Plan.Allowances {
		if a.ToolCallID == c.ToolCallID {
			d.activity(EventAllowanceRevoked, "", a)
		}
	}
	return nil
}

func (f *fold) allowanceChanged(a Allowance) error {
	if f.Plan == nil {
		return nil
	}
	f.Plan = f.Plan.clone()
	f.Plan.Allowances = without(f.Plan.Allowances, func(other Allowance) bool { return other.ToolCallID == a.ToolCallID })
	if f.event.Name == EventAllowanceGranted {
		f.Plan.Allowances = append(f.Plan.Allowances, a)
	}
	return nil
}
