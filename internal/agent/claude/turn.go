package claude

import (
	"context"
	"errors"
	"slices"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// prompted relays a prompt. It never holds one back.
func (c *conversation) prompted(ctx context.Context) (output, error) {
	c.Blocks = 0
	if !c.in.byPerson() {
		return output{}, nil
	}
	if c.Phase.reviewed() {
		// A Cancel that came before this prompt must not halt the turn that it begins.
		_ = c.tryOnce(ctx, func(ctx context.Context) error {
			_, err := c.inspect(ctx)
			return err
		})
	}
	var guidance string
	switch {
	case c.Phase == halted:
		c.enter(free)
		guidance = prompt.Cancelled
	case c.Phase == revising:
		guidance = sayEnterPlanMode
	case c.Step.Number > 0:
		c.Step.Steered, c.Step.Since = true, sizeOf(c.in.Transcript)
		guidance = saySteered(c.Step.Number)
	case c.Phase == running:
		guidance = sayAwaitStep
	}
	c.queuePrompt(c.in.Prompt)
	interrupted := c.looseEnds()
	c.Step.Denial = step.Denial{} // the person has given the model another way
	if err := c.relayOnce(ctx, interrupted...); err != nil && c.Phase != free {
		c.notice = warning(err)
	}
	return c.in.inform(c.withNotes(guidance)), nil
}

// stopped relays the reply that ends a turn. In a reviewed plan, that is also the end of a step.
func (c *conversation) stopped(ctx context.Context) (output, error) {
	items := slices.Concat(c.remarks(), c.looseEnds(), said(c.in.Reply))
	if !c.Phase.reviewed() {
		_ = c.relayOnce(ctx, append(items, turnEnded(""))...)
		return output{}, nil
	}
	if !c.in.Continued {
		c.Blocks = 0
	}
	instruction, err := c.advance(ctx, items)
	switch {
	case errors.Is(err, errOvertaken) || ctx.Err() != nil:
		return output{}, nil
	case err != nil:
		return output{}, err
	case instruction != "":
		c.Blocks++
		return output{Decision: "block", Reason: c.withNotes(instruction)}, nil
	case c.Phase == halted:
		return output{SystemMessage: showCancelled}, nil
	}
	return output{}, nil
}

// brokenOff follows a turn that the model's provider failed, or the end of Claude Code itself.
func (c *conversation) brokenOff(ctx context.Context) (output, error) {
	if c.Session == "" {
		return output{}, nil
	}
	why := "Claude Code was closed."
	if c.in.Event == eventStopFailure {
		why = show.Abridge(prompt.Paragraphs("Claude Code stopped with an error.", readable(c.in.Error)), planmode.MaxReason)
	}
	c.Step = attempt{}
	return output{}, c.tryOnce(ctx, func(ctx context.Context) error {
		s, err := c.inspect(ctx)
		if err != nil {
			return err
		}
		if running, open := s.Plan.Running(); open {
			if err := c.session().Interrupt(ctx, running); err != nil {
				return err
			}
		}
		if c.in.Event == eventSessionEnd && !s.Turn.Open() && !s.Plan.Unfinished() {
			return nil
		}
		return c.post(ctx, append(c.looseEnds(), turnEnded(why))...)
	})
}
