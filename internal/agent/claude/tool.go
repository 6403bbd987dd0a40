package claude

import (
	"context"
	"errors"
	"slices"

	"planroom/internal/agent/step"
	"planroom/planmode"
)

// beforeTool is the gate. It never says allow, which would skip the person's own rules.
func (c *conversation) beforeTool(ctx context.Context) (output, error) {
	if c.in.Tool == toolExitPlan {
		return c.review(ctx)
	}
	var reason string
	switch {
	case c.Phase.reviewed():
		var err error
		if reason, err = c.askObjection(ctx, c.Step.Attempt); err != nil {
			// The model is told to stop, which must not complete its step if the server is back by then.
			c.Step.Denial.Add(c.in.gist(), true)
			return output{}, err
		}
	case c.Phase == planning:
		// Only Cancel would change the answer, and planning goes on while the server is away.
		_ = c.tryOnce(ctx, func(ctx context.Context) error {
			_, err := c.inspect(ctx)
			return err
		})
	}
	if c.Phase == halted {
		return c.in.halt(), nil
	}
	items := c.toolStarted()
	if reason == "" {
		_ = c.relayOnce(ctx, items...)
		return output{}, nil
	}
	_ = c.relayOnce(ctx, append(items, c.toolEnded(c.in.ToolUseID, reason, true)...)...)
	return c.in.deny(reason), nil
}

// askObjection is objection for the session as it stands now. A session that is
// gone for good halts the conversation.
func (c *conversation) askObjection(ctx context.Context, from step.Attempt) (reason string, err error) {
	err = c.retryUntilDeadline(ctx, func(ctx context.Context) error {
		s, err := c.inspect(ctx)
		reason = c.objection(s.Plan, from)
		return err
	})
	if errors.Is(err, errGone) {
		return reason, nil
	}
	return reason, err
}

// objection says why the event's tool may not run for an attempt in a reviewed plan, if it may not.
func (c *conversation) objection(plan *planmode.Plan, from step.Attempt) string {
	if c.Phase == revising {
		// Claude Code may load EnterPlanMode only on request.
		if c.in.Tool == toolEnterPlan || c.in.Tool == toolSearch {
			return ""
		}
		return sayEnterPlanMode
	}
	if running, open := plan.Running(); open && from.Is(running) {
		return ""
	}
	return sayNoStep
}

func (c *conversation) afterTool(ctx context.Context) (output, error) {
	failed := c.in.Event == eventToolFailed
	if c.in.AgentID == "" {
		c.Blocks = 0
	}
	if c.in.Tool == toolExitPlan && !failed {
		return c.leftPlanMode(ctx), nil
	}
	// It ran, so if its card is still up, the yes came from the terminal.
	use := c.in.use()
	if i := slices.IndexFunc(c.Cards, func(k card) bool { return k.Use == use }); i >= 0 {
		_ = c.tryOnce(ctx, func(ctx context.Context) error { return c.closeCard(ctx, c.Cards[i], new(true)) })
	}
	result := c.in.ToolResponse
	if failed {
		result = c.in.Error
	} else {
		c.Step.Denial.ToolSucceeded()
	}
	err := c.relayOnce(ctx, c.toolEnded(c.in.ToolUseID, readable(result), failed)...)
	if err != nil && c.in.Tool == toolEnterPlan {
		c.notice = warning(err)
	}
	if c.in.AgentID != "" || c.Phase == approved {
		return output{}, nil
	}
	return c.in.inform(c.withNotes("")), nil
}
