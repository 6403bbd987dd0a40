package planmode

import (
	"cmp"
	"slices"
)

// Transfer says where the rest of a plan goes. It takes three appends: [BeginTransfer]
// here, [Receive] in the new session, and [FinishTransfer] here. Any owner can carry on
// one that was cut short, and since the new session's id is fixed by the first, there is only ever one.
type Transfer struct {
	PlanNumber int `json:"plan_number"`
	// SessionID is that of the new session.
	SessionID string `json:"session_id"`
	// Agent is the new session's. It is empty until that session is known to exist.
	Agent string `json:"agent,omitempty"`
}

// Done reports whether there is a transfer, and its session was created.
func (t *Transfer) Done() bool { return t != nil && t.Agent != "" }

// TransferBegun follows the end of the plan that is being transferred.
type TransferBegun struct {
	Transfer
	// Key is a digest of the request's sender and id, if it had one.
	Key string `json:"key,omitempty"`
}

// BeginTransfer cancels the latest plan, so that another session can have what is left of it.
// If that has been done, it changes nothing. Either way [Outcome.Transfer] names the session.
type BeginTransfer struct {
	// Key, if given, makes a late retry spare a later plan. It is unique to the sender.
	Key string
	// SessionID is unused, and Title is checked here so that creating the session cannot be refused.
	SessionID, Title string
	// Replaces names the session of an earlier transfer, which has since been deleted.
	Replaces string
	// AgentGone means that nothing is left which could end an undo.
	AgentGone bool
}

// Needs implements [Command].
func (c BeginTransfer) Needs() Needs { return Needs{Keys: []string{transferKey(c.Key)}} }

func (c BeginTransfer) decide(d *decision) error {
	if err := cmp.Or(d.asPerson(Owner, "run a plan with another agent"), optional("title", c.Title, MaxTitle)); err != nil {
		return err
	}
	if id, retried := d.sent(transferKey(c.Key)); retried {
		d.Transfer = id
		return nil
	}
	if t := d.State.Transfer; t != nil && t.SessionID != c.Replaces {
		d.Transfer = t.SessionID
		return nil
	}
	if err := d.State.Transferable(); err != nil {
		return err
	}
	if undo := d.State.Undo; undo.begun() && !c.AgentGone {
		return wrongState("The undo of step %d has begun, so files may be changing. Try again once it has ended.", undo.Step)
	}
	d.withdrawUndo("The plan was handed to another agent before this one had begun.")
	if d.State.Plan.Unfinished() {
		d.cancel()
	}
	d.activity(EventTransferBegun, "", TransferBegun{Transfer{PlanNumber: d.State.Plan.Number, SessionID: c.SessionID}, c.Key})
	d.Transfer = c.SessionID
	return nil
}

// Transferable returns a refusal unless something is left of the latest plan.
func (s State) Transferable() error {
	switch {
	case s.Plan == nil:
		return wrongState("This session has no plan, so there is nothing to hand over. Start a new session instead.")
	case !s.Undo.begun() && !slices.ContainsFunc(s.Plan.Steps, func(step Step) bool { return step.open() || step.Status == StepCancelled }):
		return wrongState("Every step of this plan is completed or skipped, so there is nothing to hand over.")
	}
	return nil
}

// FinishTransfer records that the session which [BeginTransfer] named now exists.
// It does nothing if that is on record, or if there is a later plan.
type FinishTransfer struct {
	SessionID, Agent string
	// By created that session, and need not be the sender.
	By Actor
}

// Needs implements [Command].
func (FinishTransfer) Needs() Needs { return Needs{} }

func (c FinishTransfer) decide(d *decision) error {
	if err := d.asPerson(Owner, "run a plan with another agent"); err != nil {
		return err
	}
	if t := d.State.Transfer; t != nil && t.SessionID == c.SessionID && !t.Done() {
		d.emit(Event{Type: TypeActivity, Name: EventPlanTransferred, Actor: c.By}, Transfer{t.PlanNumber, t.SessionID, c.Agent})
	}
	return nil
}

func (f *fold) transferMoved(p TransferBegun) error {
	f.Transfer = &p.Transfer
	if p.Key != "" {
		f.added.Keys[transferKey(p.Key)] = p.SessionID
	}
	return nil
}
