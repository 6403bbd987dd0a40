package planmode

import (
	"cmp"
	"strings"
)

// Guards are what an approval asks of every step of its revision.
type Guards struct {
	// PauseOnDrift turns Auto into Manual after a step that has [Evidence.Drifted].
	PauseOnDrift bool `json:"pause_on_drift,omitempty"`
	// RequiredCheck is a command that must pass after each step. The next revision
	// is put up with it, so that revising a plan does not drop its check unnoticed.
	// Only an approval changes it, so no revision inherits one that nobody approved.
	RequiredCheck string `json:"required_check,omitempty"`
}

// checkGuards tidies the guards that a response asks for.
func checkGuards(r *Response) error {
	if r.Check == nil {
		return nil
	}
	r.Check = new(strings.TrimSpace(strings.ReplaceAll(*r.Check, "\r\n", "\n")))
	if strings.Contains(*r.Check, "\x00") {
		return invalid("check holds a NUL character, which no shell can run. Remove it.")
	}
	return optional("check", *r.Check, MaxCheck)
}

// changesCheck reports whether the response asks for another check than its revision was put up with.
func (r checkedResponse) changesCheck() bool { return r.Check != nil && *r.Check != r.prompt.Check }

// admitGuards refuses a guard that the agent would not keep, and a command from someone who may not run code.
func (d *decision) admitGuards(r checkedResponse) error {
	if r.changesCheck() {
		if err := d.asPerson(Editor, "choose a check"); err != nil {
			return err
		}
	}
	pauses, checks := r.PauseOnDrift && !d.State.InheritsPause(), r.changesCheck() && *r.Check != ""
	switch {
	case (pauses || checks) && d.State.Origin != nil && d.State.Setup.Workspace.Folder == "":
		return wrongState("This session's agent has not yet said what it can do, so the plan was not approved. Wait until it has, or approve without a new guard.")
	case pauses && !d.State.Can(CanDiff):
		return wrongState("This session's agent sends no diffs, so Auto cannot pause on them. Approve without pause_on_drift.")
	case checks && !d.State.Can(CanCheck):
		return wrongState("This session's agent takes no check from an approval. Approve without one, and give --check where the agent is started.")
	}
	return nil
}

// InheritsPause reports whether a received plan had PauseOnDrift where it came from. Its approval
// may keep that whatever the agent has declared, since a step with no diff pauses too.
func (s State) InheritsPause() bool {
	origin := s.Unapproved()
	return origin != nil && origin.PauseOnDrift
}

// LostCheck returns the check that a received plan's last agent ran of its own accord, unless
// this one does too. It is empty once the plan is approved.
func (s State) LostCheck() string {
	if origin := s.Unapproved(); origin != nil && origin.OwnCheck != s.Setup.Check && origin.OwnCheck != s.Proposal.Check {
		return origin.OwnCheck
	}
	return ""
}

// holdToCheck fails a step that is said to be completed, unless its checks have passed.
func (p *Plan) holdToCheck(step *Step) {
	var why string
	switch {
	case step.Status != StepCompleted:
		return
	case step.Check.Failed():
		why = "The check failed: " + step.Check.Command
	case step.Check == nil && p.RequiredCheck != "":
		why = "The check was not run: " + p.RequiredCheck
	default:
		return
	}
	step.Status, step.Summary = StepFailed, strings.TrimSpace(why+"\n\n"+step.Summary)
}

// pauseOnDrift turns Auto into Manual if the step that has just ended drifted, and the approval asked for that.
func (d *decision) pauseOnDrift(ended Step) {
	if plan := d.State.Plan; plan.PauseOnDrift && plan.is(PlanRunning) && plan.Execution == Auto && ended.Drifted() {
		d.pauseAuto(ended.Number)
	}
}

func (d *decision) pauseAuto(driftedStep int) {
	d.emit(Event{Type: TypeCustom, Name: EventPlanProgress, Actor: Server()}, Progress{
		SessionID: d.State.ID, Status: PlanRunning, Execution: Manual, Paused: true, DriftedStep: driftedStep,
	})
}

// CheckChanged says that the agent's own check is no longer the one that a running plan began with.
type CheckChanged struct {
	From string `json:"from"`
	// To is empty if there is none now.
	To string `json:"to,omitempty"`
}

// noticeLostCheck keeps an agent that was started again without its check from going on unnoticed.
func (d *decision) noticeLostCheck(before string) {
	plan, now := d.State.Plan, d.State.Setup.Check
	if before == "" || before == now || !plan.is(PlanRunning) {
		return
	}
	d.activity(EventCheckChanged, "", CheckChanged{From: before, To: now})
	if plan.Execution == Auto {
		d.pauseAuto(0)
	}
}

// guarded applies the guards of an approval.
func (f *fold) guarded(r Response) {
	f.Plan.Guards = Guards{PauseOnDrift: r.PauseOnDrift, RequiredCheck: *cmp.Or(r.Check, &f.Plan.RequiredCheck)}
}
