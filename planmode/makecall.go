package planmode

import (
	"encoding/json"
	"time"
)

// MakeCall is an agent's request. Repeating it returns the call as it stands.
type MakeCall struct {
	Name       CallName        `json:"name"`
	ToolCallID string          `json:"tool_call_id"`
	Arguments  json.RawMessage `json:"arguments"`
	// ExpiresIn is in seconds. Without it the call waits for ever.
	ExpiresIn *float64 `json:"expires_in,omitempty"`
}

// arguments are those of one kind of call.
type arguments interface {
	// check validates them, and puts them in the one form that a retry has too.
	check() error
	// open makes the call wait, resolves it at once, or refuses it.
	open(d *decision, c opening) error
}

// opening is a call that has been checked and is new.
type opening struct {
	name      CallName
	id        string
	digest    string
	expiresAt time.Time
}

// Needs implements [Command].
func (c MakeCall) Needs() Needs {
	needs := Needs{Calls: []string{c.ToolCallID}}
	var exit ExitArguments
	if c.Name == CallExitPlanMode && json.Unmarshal(c.Arguments, &exit) == nil {
		needs.Keys = []string{draftKey(draftDigest(exit.Plan))}
	}
	return needs
}

func (c MakeCall) decide(d *decision) error {
	if err := d.asAgent("make a call"); err != nil {
		return err
	}
	args, err := c.check()
	if err != nil {
		return err
	}
	call := opening{name: c.Name, id: c.ToolCallID, digest: d.digest([]any{c.Name, args})}
	if c.ExpiresIn != nil {
		call.expiresAt = d.now().Add(time.Duration(*c.ExpiresIn * float64(time.Second)))
	}
	if _, seen := d.record(call.id); !seen {
		if err := args.open(d, call); err != nil {
			return err
		}
	}
	record, _ := d.record(call.id)
	if record.Digest != call.digest {
		return Refuse(CodeToolCallIDReused, "A different call has tool_call_id %q. Give this one a new id.", call.id)
	}
	d.Call = record.Call
	return nil
}

func (c MakeCall) check() (arguments, error) {
	if err := identifier("tool_call_id", c.ToolCallID); err != nil {
		return nil, err
	}
	if c.ExpiresIn != nil && (*c.ExpiresIn <= 0 || *c.ExpiresIn > MaxExpiresIn) {
		return nil, invalid("expires_in must be above 0 and at most %d seconds. Leave it out for no deadline.", MaxExpiresIn)
	}
	var args arguments
	switch c.Name {
	case CallEnterPlanMode:
		args = &EnterArguments{}
	case CallExitPlanMode:
		args = &ExitArguments{}
	case CallNextStep:
		if len(c.Arguments) == 0 {
			return &nextArguments{}, nil
		}
		args = &nextArguments{}
	case CallFinishStep:
		args = &FinishArguments{}
	case CallAskUser:
		args = &AskArguments{}
	case CallApproveTool:
		args = &ToolArguments{}
	default:
		return nil, invalid("%.80q is not a call. Use enter_plan_mode, exit_plan_mode, next_step, "+
			"finish_step, ask_user or approve_tool.", c.Name)
	}
	if err := Decode("arguments", c.Arguments, args); err != nil {
		return nil, err
	}
	return args, args.check()
}

// ask makes a call wait for a person.
func (d *decision) ask(c opening, event string, p Prompt) error {
	if len(d.State.Pending) >= MaxWaitingCalls {
		return Refuse(CodeTooManyCalls, "%d calls are waiting already. Wait for one, or withdraw it.", MaxWaitingCalls)
	}
	p.Ref, p.ResponseEvent = d.ref(c.id), ResponseName(event)
	p.Digest, p.ExpiresAt = c.digest, c.expiresAt
	d.notice(event, p)
	return nil
}

// only refuses a call while another of its kind waits.
func (d *decision) only(c opening) error {
	if w, ok := d.State.WaitingFor(c.name); ok {
		return wrongState("%s is waiting already, as %q. Wait for it, or withdraw it.", c.name, w.ToolCallID)
	}
	return nil
}

// resolveAtOnce logs a call that needs no person.
func (d *decision) resolveAtOnce(c opening, result Result) {
	d.notice(EventCallResolved, CallClosed{
		Ref: d.ref(c.id), Name: c.name, State: CallResolved, Result: &result, Digest: c.digest,
	})
}
