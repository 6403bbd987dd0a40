package terminal

import (
	"context"
	"errors"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// advance ends the step that a turn has ended, and waits for the next. It
// returns the model's next instruction, or none if the turn is to end.
func (c *Conversation) advance(ctx context.Context, activity []client.Item) (string, error) {
	s, err := c.inspectAndPost(ctx, activity...)
	if err != nil {
		return "", err
	}
	running, open := s.Plan.Running()
	switch {
	case open && c.Step.Is(running) && c.Event.Delegating:
		return "", nil // the subagents' end will wake the model, still in this step
	case open:
		if err := c.finishStep(ctx, s.Plan, running); err != nil {
			return "", err
		}
		s, err = c.inspectAndPost(ctx)
	}
	c.Step = attempt{}
	switch {
	case err != nil, c.Phase == Halted:
		return "", err
	case c.Phase == Approved:
		return "", nil // the agent never left Plan Mode
	case s.Plan.Unfinished() && c.agent.capped(c.Blocks):
		// The agent would ignore another block, and leave a step open that the model never saw.
		return "", c.EndTurn(ctx, c.agent.showCapped())
	case c.Phase == Revising:
		return c.agent.Replan, nil
	}
	return c.awaitNextStep(ctx)
}

func (c *Conversation) inspectAndPost(ctx context.Context, activity ...client.Item) (s wire.Session, err error) {
	err = c.retryUntilDeadline(ctx, func(ctx context.Context) (err error) {
		if s, err = c.inspect(ctx); err != nil {
			return err
		}
		return c.post(ctx, activity...)
	})
	return s, err
}

// finishStep ends the running step. If the model was never handed it, nobody knows how far it got.
func (c *Conversation) finishStep(ctx context.Context, plan *planmode.Plan, running planmode.Step) error {
	own := c.Step
	// The diff is taken once, so whatever follows, no further tool may run in this attempt.
	c.Step = attempt{}
	if !own.Is(running) {
		return c.retryUntilDeadline(ctx, func(ctx context.Context) error { return c.session().Interrupt(ctx, running) })
	}
	own.Plan, own.StepID = plan.Number, running.ID // which the state of an earlier release lacks
	err := c.withTracker(ctx, func(t *step.Tracker, s step.Session) error {
		return t.End(ctx, s, own.Attempt, step.Outcome{Trouble: own.Trouble, Reply: c.Event.LastWords, Steered: own.Steered, Denial: own.Denial})
	})
	if errors.Is(err, ErrStepEnded) {
		return nil
	}
	return err
}

// beginStep opens the attempt that an order starts.
func (c *Conversation) beginStep(ctx context.Context, order planmode.Result) error {
	c.Unreported = true
	return c.withTracker(ctx, func(t *step.Tracker, s step.Session) error {
		begun, err := t.Begin(ctx, s, *order.Step)
		if err == nil {
			c.Step = attempt{Attempt: begun, Since: sizeOf(c.Event.Transcript)}
		}
		return err
	})
}

func (c *Conversation) awaitNextStep(ctx context.Context) (string, error) {
	for {
		c.reportEnded(ctx)
		call, err := c.ask(ctx, planmode.CallNextStep, struct{}{})
		if err != nil {
			return "", err
		}
		if call.State != planmode.CallResolved {
			c.enter(Halted)
			return "", nil
		}
		switch result := call.Result; result.Action {
		case planmode.ActionSkip:
			c.Note(prompt.Skipped(*result.Step))
		case planmode.ActionAccept:
			c.Note(prompt.Accepted(*result.Step))
		case planmode.ActionUndo:
			c.Undoing = true
			if err := c.undo(ctx); err != nil {
				return "", err
			}
		case planmode.ActionExecute:
			if err := c.beginStep(ctx, *result); !errors.Is(err, ErrStepEnded) {
				return sayStep(*result, c.agent.capped(c.Blocks+1)), err
			}
		case planmode.ActionRevise:
			c.enter(Revising)
			return prompt.Paragraphs(prompt.Revise(result.Feedback), c.agent.Replan), nil
		case planmode.ActionDone:
			c.enter(Free)
			c.Note(sayCompleted)
			c.Show("the plan is complete.")
			return "", c.relayOnce(ctx, turnEnded(""))
		default:
			c.enter(Halted)
			return "", nil
		}
	}
}
