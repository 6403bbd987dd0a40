package planmode

import (
	"cmp"
	"fmt"
	"slices"
)

// nextArguments are those of next_step: the server picks the step.
type nextArguments struct{}

func (*nextArguments) check() error { return nil }

func (*nextArguments) open(d *decision, c opening) error {
	plan := d.State.Plan
	switch {
	case d.State.Undo.Waits():
		d.resolveAtOnce(c, Result{Action: ActionUndo})
		return nil
	case plan.is(PlanCompleted):
		d.resolveAtOnce(c, Result{Action: ActionDone})
		return nil
	case plan.is(PlanCancelled):
		d.resolveAtOnce(c, Result{Action: ActionCancel})
		return nil
	case !plan.is(PlanRunning):
		return wrongState("No plan is approved. Submit one with exit_plan_mode, and wait for its approval.")
	}
	if err := d.only(c); err != nil {
		return err
	}
	step, _ := plan.Current()
	switch {
	case step.Status == StepRunning:
		return wrongState("Step %d is still running. Report it with finish_step first.", step.Number)
	case step.Status == StepFailed:
		return d.ask(c, EventConfirmStep, Prompt{
			Question: fmt.Sprintf("Step %d failed. What should happen next?", step.Number),
			Options:  []string{"Retry", "Skip", "Revise remaining plan", "Cancel"},
			Step:     &step,
		})
	case (plan.Execution == Auto || d.State.Redo.of(step)) && !d.in.RunnerWithdrawn: // its Evict may be late, or lost
		d.resolveAtOnce(c, d.start(step, plan.Execution))
		return nil
	default:
		return d.ask(c, EventConfirmStep, Prompt{
			Question: fmt.Sprintf("Execute step %d of %d?", step.Number, len(plan.Steps)),
			Options: []string{
				"Execute this step", "Execute this step and continue automatically", "Revise remaining plan", "Cancel",
			},
			Step: &step,
		})
	}
}

func checkAction(r *Response) error {
	switch r.Action {
	case ActionRevise:
		return nil // whether it needs feedback depends on the comments
	case ActionExecute, ActionExecuteAuto, ActionSkip, ActionCancel:
		if r.Feedback != "" {
			return invalid(`feedback goes only with action "revise". Remove it, or revise.`)
		}
		return nil
	default:
		return invalid("action must be execute, execute_auto, skip, revise or cancel.")
	}
}

func acceptAction(d *decision, r checkedResponse) error {
	if r.Action == ActionRevise && d.State.Plan.OpenComments() == nil {
		if err := required("feedback", r.Feedback, MaxFeedback); err != nil {
			return err
		}
	}
	if err := d.asRunbookWriter(r.Response); err != nil {
		return err
	}
	d.logResponse(r)
	// The step's evidence may have come after the question did.
	step, execution := d.State.Plan.Steps[r.prompt.Step.Number-1], d.State.Plan.Execution
	switch r.Action {
	case ActionExecute:
		d.resolve(r, d.start(step, execution))
	case ActionExecuteAuto:
		d.resolve(r, d.start(step, Auto))
	case ActionSkip:
		step.Status = StepSkipped
		d.advance(execution, &step)
		if step.Started.Seq != 0 {
			d.pauseOnDrift(step)
		}
		d.resolve(r, Result{Action: ActionSkip, Step: &step})
	case ActionRevise:
		d.resolve(r, d.withComments(Result{Action: ActionRevise, Feedback: r.Feedback}))
		d.cancelCalls(CallEnterPlanMode)
		d.progress(PlanRevising, nil)
		d.setPlanMode(true)
	default:
		d.resolve(r, Result{Action: ActionCancel})
		d.cancel()
	}
	return nil
}

// start begins an attempt at a step, and returns the order to run it.
func (d *decision) start(step Step, execution Execution) Result {
	order := Result{Action: ActionExecute, Step: &step, Attempt: step.Attempt + 1, Undone: step.UndoneBy.ID != ""}
	if redo := d.State.Redo; redo.of(step) {
		order.Redo, order.Feedback = true, redo.Feedback
	}
	if !step.Interrupted {
		order.Failure = step.Summary
	}
	step.Status, step.Attempt = StepRunning, order.Attempt
	step.Summary, step.Interrupted, step.Evidence, step.UndoneBy = "", false, Evidence{}, Actor{}
	step.Started, step.Ended, step.StoppedBy = d.moment(), Moment{}, Actor{}
	d.advance(execution, &step)
	return d.withLineComments(order)
}

// answerNext resolves a waiting next_step, if there is one, for a command that is not a response to it.
func (d *decision) answerNext(c Command, result func() Result) {
	if w, asked := d.State.WaitingFor(CallNextStep); asked {
		d.resolve(checkedResponse{Response: Response{Ref: d.ref(w.ToolCallID)}, waiting: w, digest: d.digest(c)}, result())
		d.Call = d.Added.Calls[w.ToolCallID].Call
	}
}

func (a *FinishArguments) check() error {
	if a.Step < 1 {
		return invalid("step is required: the number of the running step, from 1.")
	}
	if a.Status != StepCompleted && a.Status != StepFailed {
		return invalid(`status must be "completed" or "failed".`)
	}
	return optional("summary", a.Summary, MaxSummary)
}

func (a *FinishArguments) open(d *decision, c opening) error {
	step, err := d.running(a.Step, a.Attempt)
	if err != nil {
		return err
	}
	step.Status, step.Summary, step.Ended = a.Status, a.Summary, d.moment()
	d.State.Plan.holdToCheck(&step)
	d.advance(d.State.Plan.Execution, &step)
	d.pauseOnDrift(step)
	d.resolveAtOnce(c, Result{})
	return nil
}

// running returns the running step, if it is the one that the caller means.
func (d *decision) running(number int, attempt *int) (Step, error) {
	step, ok := d.State.Plan.Running()
	switch {
	case !ok:
		return step, wrongState("No step is running: it has ended, or was cancelled. Ask next_step what to do.")
	case step.Number != number:
		return step, wrongState("Step %d is running, not step %d.", step.Number, number)
	case attempt != nil && *attempt != step.Attempt:
		return step, wrongState("Step %d is on attempt %d, not attempt %d.", number, step.Attempt, *attempt)
	}
	return step, nil
}

// moment is that of the next event.
func (d *decision) moment() Moment { return Moment{Seq: d.State.Seq + 1, At: d.now()} }

// advance announces a change to an approved plan, and completes the plan if
// the change leaves no step open.
func (d *decision) advance(execution Execution, changed *Step) {
	open := slices.ContainsFunc(d.State.Plan.Steps, func(step Step) bool {
		if changed != nil && step.Number == changed.Number {
			return changed.open()
		}
		return step.open()
	})
	status := PlanCompleted
	if open {
		status = PlanRunning
	}
	d.notice(EventPlanProgress, Progress{SessionID: d.State.ID, Status: status, Execution: execution, Step: changed})
}

// progress announces that the plan has left its run, or has not begun it.
func (d *decision) progress(status PlanStatus, changed *Step) {
	d.notice(EventPlanProgress, d.progressTo(status, changed))
}

func (d *decision) progressTo(status PlanStatus, changed *Step) Progress {
	p := Progress{SessionID: d.State.ID, Status: status, Execution: Manual, Step: changed}
	if d.State.Plan != nil {
		p.Execution = cmp.Or(d.State.Plan.Execution, Manual)
	}
	return p
}

// Pause makes Auto ask before the next step. Otherwise it does nothing.
type Pause struct{}

// Needs implements [Command].
func (Pause) Needs() Needs { return Needs{} }

func (Pause) decide(d *decision) error {
	if err := d.asPerson(Approver, "pause"); err != nil {
		return err
	}
	d.pause()
	return nil
}

func (d *decision) pause() {
	if plan := d.State.Plan; plan.is(PlanRunning) && plan.Execution == Auto {
		d.notice(EventPlanProgress, Progress{SessionID: d.State.ID, Status: PlanRunning, Execution: Manual, Paused: true})
	}
}
