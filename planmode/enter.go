package planmode

import "slices"

func (a *EnterArguments) check() error { return required("reason", a.Reason, MaxReason) }

func (a *EnterArguments) open(d *decision, c opening) error {
	if d.State.PlanMode {
		return wrongState("Plan Mode is on already. Submit a plan with exit_plan_mode.")
	}
	if err := d.only(c); err != nil {
		return err
	}
	return d.ask(c, EventEnterPlanMode, Prompt{
		Question: "Would you like to enter Plan Mode?",
		Options:  []string{"Enter Plan Mode", "Continue without Plan Mode"},
		Reason:   a.Reason,
	})
}

func acceptEnter(d *decision, r checkedResponse) error {
	d.logResponse(r)
	if !*r.Approved {
		d.resolve(r, Result{Entered: r.Approved, Message: "The user declined Plan Mode"})
		return nil
	}
	d.resolve(r, Result{Entered: r.Approved, Message: "Plan Mode is active"})
	d.beginPlan()
	return nil
}

// beginPlan enters Plan Mode for a new plan, which ends an unfinished one.
func (d *decision) beginPlan() {
	if d.State.PlanMode {
		return
	}
	d.cancelCalls(CallEnterPlanMode, CallNextStep)
	d.withdrawUndo("A new plan was started before the agent had begun.")
	if d.State.Plan.Unfinished() {
		d.cancelPlan()
	}
	d.setPlanMode(true)
}

// cancelCalls cancels the waiting calls that have one of the names.
func (d *decision) cancelCalls(names ...CallName) {
	for _, w := range d.State.Pending {
		if slices.Contains(names, w.Name) {
			d.drop(w, CallCancelled, d.in.Actor)
		}
	}
}

func (d *decision) setPlanMode(active bool) {
	name := EventPlanModeExited
	if active {
		name = EventPlanModeEntered
	}
	d.notice(name, ModeChanged{SessionID: d.State.ID, Active: active})
}
