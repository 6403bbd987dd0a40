package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
	"planroom/planmode"
)

// finishIntent reports the step that the model was handed. The first report of an attempt stands.
func finishIntent(a arguments) intent {
	return intent{
		repeats: func(s state) (bool, error) {
			switch r := s.Request; {
			case r.Tool == toolFinish, r.Heard == cancelled:
				return true, nil
			case r.Heard != execute:
				return false, errNoStep
			}
			return false, nil
		},
		store: func(_ context.Context, c *conversation) error {
			r := newRequest(toolFinish)
			r.Status, r.Summary = a.Status, a.Summary
			c.replace(r)
			return nil
		},
	}
}

// advanceFinish ends the attempt if it still runs. The state is the step's on the page, whatever the model reported.
func (c *conversation) advanceFinish(ctx context.Context) (result, error) {
	if err := c.sync(ctx); err != nil {
		return result{}, err
	}
	if c.runs(c.now.Plan) {
		err := c.tracker.End(ctx, c.page, c.Attempt, step.Outcome{Reported: c.Request.Status, Reply: c.Request.Summary})
		if err == nil || errors.Is(err, terminal.ErrStepEnded) {
			err = c.sync(ctx)
		}
		if err != nil {
			return result{}, err
		}
	}
	if c.wasCancelled() {
		return c.cancellation(ctx)
	}
	r := result{State: failed, Next: sayStopped(c.Attempt.Number)}
	switch s := c.attempted(); {
	case s.Status == planmode.StepCompleted:
		r = result{State: completed, Next: fmt.Sprintf("Step %d is completed.", s.Number)}
	case s.Status == planmode.StepFailed && !s.Interrupted:
		r.Next = prompt.Paragraphs(fmt.Sprintf("Step %d has failed, and the team decides what follows. Do not try to mend it now.", s.Number), s.Summary)
	}
	r.Next = prompt.Paragraphs(r.Next, sayAskNext)
	return r, nil
}

// attempted returns the step of the latest attempt, or a zero one if the plan has moved on from that.
func (c *conversation) attempted() planmode.Step {
	if plan := c.now.Plan; plan != nil && plan.Number == c.Attempt.Plan {
		if i := slices.IndexFunc(plan.Steps, c.Attempt.Is); i >= 0 {
			return plan.Steps[i]
		}
	}
	return planmode.Step{}
}
