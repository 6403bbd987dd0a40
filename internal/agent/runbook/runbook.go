// Package runbook is the agent that runs plans which people write.
//
// A message is a Markdown plan, which it submits for review. An approved step
// runs its sh and bash fences; a step without any asks a person to do it. It
// keeps nothing in memory, and reads from the session what to do next, so a
// restart loses nothing.
package runbook

import (
	"context"
	"fmt"

	"planroom/internal/agent/runner"
	"planroom/planmode"
)

// Name is what the agent is called wherever it appears.
const Name = "Runbook"

// Agent implements [runner.Agent] and [runner.Placer].
type Agent struct {
	// Scratch holds a folder for each session, which its commands find in
	// $RUNBOOK_SCRATCH. What they leave there is kept.
	Scratch string
	// Example is the absolute path of the folder in which the example runs.
	Example string
}

// Turn sees the latest message through review and, if it is approved, to its end.
func (a Agent) Turn(ctx context.Context, t *runner.Turn) error {
	for t.State.Turn.Open() {
		done, err := a.advance(ctx, t)
		if done || err != nil {
			return err
		}
		if err := t.Refresh(ctx); err != nil {
			return err
		}
	}
	return nil
}

// advance does the one thing that the session's state calls for, and reports
// whether that was the last of the turn.
func (a Agent) advance(ctx context.Context, t *runner.Turn) (done bool, err error) {
	// No step is running, so a question that still waits is about one that has ended.
	if err := t.WithdrawAll(ctx, planmode.EventAskUser); err != nil {
		return false, err
	}
	if waited, err := t.AwaitPlanCall(ctx); waited {
		return false, err
	}
	plan := t.State.Plan
	if plan != nil && plan.Status == planmode.PlanRunning {
		return false, t.Step(ctx, a.execute)
	}

	submitted, err := t.Called(ctx, messageCall(t))
	switch {
	case err != nil:
		return false, err
	case !submitted && t.State.Turn.Message > t.State.Turn.Handled: // a received plan opens a turn with no message
		return submitMessage(ctx, t)
	case plan != nil && plan.Status == planmode.PlanRevising:
		return submitFeedback(ctx, t)
	case plan != nil && plan.Status == planmode.PlanCompleted:
		return true, t.Say(ctx, report(plan))
	}
	return true, nil
}

// report sums up a completed plan.
func report(plan *planmode.Plan) string {
	var skipped int
	for _, step := range plan.Steps {
		if step.Status == planmode.StepSkipped {
			skipped++
		}
	}
	if skipped == 0 {
		return "The plan is complete."
	}
	return fmt.Sprintf("The plan is complete, with %d of %d steps skipped.", skipped, len(plan.Steps))
}
