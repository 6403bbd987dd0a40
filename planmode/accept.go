package planmode

// Accept completes a failed step on a person's word. Its evidence stays as it is.
type Accept struct{ Target }

// StepAccepted says which failure the event's actor has accepted.
type StepAccepted struct {
	Step    int    `json:"step"`
	Attempt int    `json:"attempt"`
	Title   string `json:"title"`
}

// Needs implements [Command].
func (Accept) Needs() Needs { return Needs{} }

func (c Accept) decide(d *decision) error {
	if err := d.asPerson(Approver, "accept a step"); err != nil {
		return err
	}
	step, err := c.failure(d.State)
	if err != nil {
		return err
	}
	if err := c.is(d, step); err != nil {
		return err
	}
	step.Status, step.AcceptedBy = StepCompleted, d.in.Actor
	d.activity(EventStepAccepted, "", StepAccepted{Step: step.Number, Attempt: step.Attempt, Title: step.Title})
	d.advance(d.State.Plan.Execution, &step)
	d.pauseOnDrift(step)
	d.answerNext(c, func() Result { return Result{Action: ActionAccept, Step: &step} })
	return nil
}

// failure returns the step, if it is the failure that the plan has stopped at.
func (c Accept) failure(s State) (Step, error) {
	step, _ := s.Plan.Current()
	switch {
	case !s.Plan.is(PlanRunning):
		return step, wrongState("No approved plan is under way, so there is no step to accept.")
	case step.Number != c.Step || step.Status != StepFailed:
		return step, wrongState("The plan has not stopped at a failure of step %d, so nothing was accepted. Look at where it stands now.", c.Step)
	case s.Undo.Waits():
		return step, wrongState("%s has asked for step %d to be undone, so nothing was accepted.", s.Undo.By.Name, s.Undo.Step)
	case !s.Can(CanAccept):
		return step, wrongState("This session's agent cannot be told that a step was accepted. Retry or skip the step.")
	}
	return step, nil
}
