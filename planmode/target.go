package planmode

import "slices"

// Target names the step that [Accept], [UndoStep] or [Redo] is meant for.
type Target struct {
	Step int `json:"-"`
	// PlanNumber and Attempt, if given, make a late request spare later work.
	PlanNumber *int `json:"plan_number,omitempty"`
	Attempt    *int `json:"attempt,omitempty"`
}

// Aim sets the step, which a request's path gives and its body does not.
func (t *Target) Aim(step int) { t.Step = step }

// is refuses the command unless step is the one that its sender was looking at.
func (t Target) is(d *decision, step Step) error {
	if t.PlanNumber != nil {
		if err := (Expect{PlanNumber: *t.PlanNumber}).decide(d); err != nil {
			return err
		}
	}
	switch {
	case d.in.RunnerWithdrawn:
		return wrongState("This session's runner is no longer shared, so nothing was changed. Ask its owner to share it again, or run the plan with another agent.")
	case t.Step != step.Number:
		return wrongState("The latest step that ran is step %d, not step %d, so nothing was changed. Look at where the plan stands now.", step.Number, t.Step)
	case t.Attempt != nil && *t.Attempt != step.Attempt:
		return wrongState("The latest attempt at step %d is number %d, so nothing was changed. Look at that one, and decide again.", step.Number, step.Attempt)
	}
	return d.whileAgentExists()
}

// Run is one or more attempts at a step, with no other step's in between. It is what one undo takes back.
type Run struct {
	StepID string `json:"step_id"`
	// First and Last number the attempts.
	First int `json:"first_attempt"`
	Last  int `json:"last_attempt"`
}

// LastRan returns the latest step that ran and has not been undone, if the plan still has it.
func (s State) LastRan() (Step, bool) {
	if len(s.Runs) == 0 {
		return Step{}, false
	}
	return s.Plan.find(func(step *Step) bool { return step.ID == s.Runs[len(s.Runs)-1].StepID })
}

// reopenable returns [State.LastRan], or else why that can be neither undone nor done again now.
func (s State) reopenable() (Step, error) {
	step, listed := s.LastRan()
	running, runs := s.Plan.Running()
	_, asked := s.WaitingFor(CallNextStep)
	switch {
	case len(s.Runs) == 0:
		return step, wrongState("No step has run, or every one has been undone.")
	case s.Transfer != nil:
		return step, wrongState("The plan was handed to another agent, which builds on its steps as they are.")
	case s.Undo.Waits():
		return step, wrongState("%s has asked for step %d to be undone, and that has not ended yet.", s.Undo.By.Name, s.Undo.Step)
	case s.Redo != nil:
		return step, wrongState("Step %d is about to run again.", step.Number)
	case runs:
		return step, wrongState("Step %d is running. Let it end, or stop it.", running.Number)
	case s.PlanMode:
		return step, wrongState("A plan is being written or reviewed. Steps stay as they are until one is approved.")
	case !listed, !s.Plan.is(PlanCancelled) && (step.leftOut() || step.Differs):
		return step, wrongState("The approved revision leaves out or rewords the latest step that ran.")
	case !asked && s.Terminal != "":
		return step, wrongState("%s can be reached only while it waits here for its next step, and it is not waiting now.", s.Terminal)
	case !asked && len(s.Pending) > 0:
		return step, wrongState("The agent is waiting for an answer. Give it that first.")
	}
	return step, nil
}

// countAttempt counts an attempt that is starting.
func (f *fold) countAttempt(step Step) {
	runs, run := f.Runs, Run{StepID: step.ID, First: step.Attempt, Last: step.Attempt}
	if last := len(runs) - 1; last >= 0 && runs[last].StepID == step.ID && runs[last].Last == step.Attempt-1 {
		runs, run.First = runs[:last], runs[last].First
	}
	f.Runs, f.Undo, f.Redo = slices.Concat(runs[max(0, len(runs)+1-MaxSteps):], []Run{run}), nil, nil
	f.Proposal.Feedback = ""
}

// resume makes a plan that may have completed one that runs, and wakes its runner.
func (f *fold) resume() {
	f.Plan = f.Plan.clone()
	f.Plan.Status, f.Archived, f.Turn.Cancelled = PlanRunning, false, false
	if f.Runner != nil {
		f.Turn.Resumed = f.Seq
	}
}
