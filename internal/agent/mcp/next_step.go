package mcp

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
	"planroom/planmode"
)

// nextIntent asks for a step. While one is open it gives that one again, and never the one after.
func nextIntent(arguments) intent {
	return intent{
		repeats: func(s state) (bool, error) {
			switch r := s.Request; {
			case r.Tool == toolNext, r.Heard == cancelled:
				return true, nil
			case r.pending() && (r.Tool == toolSubmit || s.Phase != ""):
				return false, errUnheard
			case r.Tool != toolFinish && r.Heard != approved:
				return false, errNotApproved
			}
			return false, nil
		},
		store: func(_ context.Context, c *conversation) error {
			c.replace(newRequest(toolNext))
			return nil
		},
	}
}

// advanceNext deals with the team's choices until one is for the model. A step is begun only
// if the model is listening, or whatever a person wrote until it was would be in the step's diff.
func (c *conversation) advanceNext(ctx context.Context, listening bool) (result, error) {
	for {
		if err := errors.Join(c.save(), c.sync(ctx)); err != nil {
			return result{}, err
		}
		if c.wasCancelled() {
			return c.cancellation(ctx)
		}
		call, err := c.page.Open(ctx, planmode.CallNextStep, c.Request.Call, struct{}{})
		switch {
		case err != nil:
			return result{}, err
		case call.State == planmode.CallPending:
			return result{State: pending, Next: sayNotLetRun, awaits: []string{call.ToolCallID}}, nil
		case call.Result == nil:
			c.askAgain("")
			continue
		}
		switch order := *call.Result; order.Action {
		case planmode.ActionExecute:
			if !listening {
				return result{State: pending}, nil
			}
			switch open, err := c.begin(ctx, *order.Step); {
			case err != nil:
				return result{}, err
			case open:
				return execution(order), nil
			}
			c.askAgain(sayStopped(order.Step.Number))
		case planmode.ActionSkip:
			c.askAgain(prompt.Skipped(*order.Step))
		case planmode.ActionAccept:
			c.askAgain(prompt.Accepted(*order.Step))
		case planmode.ActionUndo, planmode.ActionCancel:
			c.askAgain("") // the next sync finds either
		case planmode.ActionRevise:
			next := prompt.Paragraphs(prompt.Revise(order.Feedback), prompt.Progress(c.now.Plan), prompt.KeepTitles, sayResubmit)
			return result{State: revise, Feedback: order.Feedback, Next: next}, nil
		case planmode.ActionDone:
			return result{State: done, Next: sayDone}, c.dropQuestion(ctx)
		default:
			return result{}, fmt.Errorf("the server asks for %.40q, which needs a newer planroom", order.Action)
		}
	}
}

// askAgain gives the request a new call, and the model a note of why.
func (c *conversation) askAgain(note string) {
	c.replace(request{Tool: toolNext, Key: c.Request.Key, Call: client.NewID("mcp")})
	c.note(note)
}

// begin makes ready for an attempt unless that has been done, and reports whether it is open for the model's work.
func (c *conversation) begin(ctx context.Context, ordered planmode.Step) (open bool, err error) {
	if err := c.sync(ctx); err != nil {
		return false, err
	}
	running, ok := c.now.Plan.Running()
	switch {
	case !ok || running.ID != ordered.ID || running.Attempt != ordered.Attempt:
		return false, nil
	case c.Phase == begun:
		return true, nil
	case c.Phase == beginning:
		// An earlier Begin was cut short. Another would report the attempt as having changed nothing.
		return false, c.page.Interrupt(ctx, running)
	}
	c.Attempt = step.Attempt{Plan: c.now.Plan.Number, StepID: running.ID, Number: running.Number, Attempt: running.Attempt}
	c.Phase = beginning
	if err := c.save(); err != nil {
		return false, err
	}
	if _, err := c.tracker.Begin(ctx, c.page, running); errors.Is(err, terminal.ErrStepEnded) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	c.Phase = begun
	// The snapshot and the first check took time, in which the step may have been ended.
	err = c.sync(ctx)
	return c.Phase == begun, err
}

func execution(order planmode.Result) result {
	s := order.Step
	return result{
		State: execute, Next: prompt.Paragraphs(prompt.Step(order, ""), sayReport),
		Step: &handedStep{Number: s.Number, Title: s.Title, Body: s.Body, Attempt: s.Attempt},
	}
}
