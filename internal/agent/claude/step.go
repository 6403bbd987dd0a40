package claude

import (
	"context"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

// advance reports the step that a turn has ended, and waits for the next. It
// returns the model's next instruction, or none if the turn is to end.
func (c *conversation) advance(ctx context.Context, activity []client.Item) (string, error) {
	var s wire.Session
	err := c.retryUntilDeadline(ctx, func(ctx context.Context) (err error) {
		if s, err = c.inspect(ctx); err != nil {
			return err
		}
		if err := c.post(ctx, activity...); err != nil {
			return err
		}
		step, open := s.Plan.Running()
		if open && c.Step.is(step) && c.in.delegating() {
			return nil
		}
		if open {
			if err := c.finish(ctx, step); err != nil {
				return err
			}
			s, err = c.inspect(ctx)
		}
		c.Step = attempt{}
		return err
	})
	switch {
	case err != nil, c.Phase == halted:
		return "", err
	case c.Step.Number > 0:
		return "", nil // the subagents' end will wake the model, still in this step
	case c.Phase == approved:
		return "", nil // Claude Code never left Plan Mode
	case s.Plan.Unfinished() && c.Blocks >= c.hook.BlockCap:
		// Claude Code would ignore another block, and leave a step open that the model never saw.
		c.show(showCapped)
		return "", c.relayOnce(ctx, turnEnded(showCapped))
	case c.Phase == revising:
		return sayEnterPlanMode, nil
	}
	return c.next(ctx)
}

// finish reports the running step. Unless the model has accounted for it, nobody knows how far it got.
func (c *conversation) finish(ctx context.Context, step planmode.Step) error {
	status := outcome(c.in.Reply, c.Step.Steered)
	if !c.Step.is(step) || status == "" {
		return c.session().Interrupt(ctx, step)
	}
	_, err := c.session().Open(ctx, planmode.CallFinishStep, client.NewID("claude"), planmode.FinishArguments{
		Step: step.Number, Attempt: &step.Attempt, Status: status,
		Summary: show.Abridge(strings.TrimSpace(c.in.Reply), planmode.MaxSummary),
	})
	if planmode.CodeOf(err) == planmode.CodeWrongState {
		return nil // a person ended it first
	}
	return err
}

// outcome reads how a step went from the reply that ended it. It is empty if nobody can tell.
func outcome(reply string, steered bool) planmode.StepStatus {
	if _, failed := show.StepFailed(reply); failed {
		return planmode.StepFailed
	}
	if steered && !show.StepDone(reply) {
		return ""
	}
	return planmode.StepCompleted
}

func (c *conversation) next(ctx context.Context) (string, error) {
	for {
		call, err := c.ask(ctx, planmode.CallNextStep, struct{}{})
		if err != nil {
			return "", err
		}
		if call.State != planmode.CallResolved {
			c.enter(halted)
			return "", nil
		}
		switch result := call.Result; result.Action {
		case planmode.ActionSkip:
			c.note(saySkipped(*result.Step))
		case planmode.ActionExecute:
			c.Step = attempt{Number: result.Step.Number, Attempt: result.Attempt}
			return sayStep(*result.Step, c.Blocks+1 >= c.hook.BlockCap), nil
		case planmode.ActionRevise:
			c.enter(revising)
			return paragraphs(labelled("A reviewer wants the rest of the plan revised:", result.Feedback), sayEnterPlanMode), nil
		case planmode.ActionDone:
			c.enter(free)
			c.note(sayCompleted)
			c.show("the plan is complete.")
			return "", c.relayOnce(ctx, turnEnded(""))
		default:
			c.enter(halted)
			return "", nil
		}
	}
}
