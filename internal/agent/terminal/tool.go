package terminal

import (
	"context"
	"errors"
	"slices"

	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// beforeTool is the gate. It never says allow, which would skip the person's own rules.
func (c *Conversation) beforeTool(ctx context.Context) (Reply, error) {
	var reason string
	switch {
	case c.Phase.Reviewed():
		from := c.Step.Attempt
		now, err := c.inspectForGate(ctx)
		if err != nil {
			// The model is told to stop, which must not complete its step if the server is back by then.
			c.Step.Denial.Add(c.Event.gist(), true)
			return Reply{}, err
		}
		reason = c.objection(now.Plan, from)
	case c.Phase == Planning:
		// Only Cancel would change the answer, and planning goes on while the server is away.
		c.inspectOnce(ctx)
		if slices.Contains(c.agent.RefusedInPlanning, c.Event.Tool) {
			reason = sayNoEdits
		} else if c.Answering() && len(c.Event.Edits) > 0 {
			reason = sayNoRedraft
		}
	}
	if c.Phase == Halted {
		return c.Event.Halt(), nil
	}
	if c.Unread != "" && c.Event.AgentID == "" {
		reason = sayReadOn
	}
	items := c.toolStarted()
	if reason == "" {
		_ = c.relayOnce(ctx, items...)
		return Reply{}, nil
	}
	_ = c.relayOnce(ctx, append(items, c.toolEnded(c.Event.ToolUseID, reason, true)...)...)
	return c.Event.Deny(reason), nil
}

// inspectForGate reads the session in a reviewed plan, waiting out a short outage. A
// session that is gone for good is no error, since that has halted the conversation.
func (c *Conversation) inspectForGate(ctx context.Context) (wire.Session, error) {
	now, err := c.inspectAndPost(ctx)
	if errors.Is(err, errGone) {
		return wire.Session{}, nil
	}
	return now, err
}

// objection says why the event's tool may not run for an attempt in a reviewed plan, if it may not.
func (c *Conversation) objection(plan *planmode.Plan, from step.Attempt) string {
	if c.Answering() {
		return sayAnswerUnaided
	}
	if c.Phase == Revising {
		if slices.Contains(c.agent.ReplanTools, c.Event.Tool) {
			return ""
		}
		return c.agent.Replan
	}
	if running, open := plan.Running(); open && from.Is(running) {
		return ""
	}
	return sayNoStep
}

func (c *Conversation) afterTool(ctx context.Context) Reply {
	if c.Event.AgentID == "" {
		c.Blocks = 0
	}
	// It ran, so if its card is still up, the yes came from the terminal.
	if i := slices.IndexFunc(c.Cards, func(k card) bool { return k.Use == c.Event.Use }); i >= 0 {
		_ = c.tryOnce(ctx, func(ctx context.Context) error { return c.closeCard(ctx, c.Cards[i], new(true)) })
	}
	if !c.Event.Failed {
		c.Step.Denial.ToolSucceeded()
	}
	err := c.relayOnce(ctx, c.toolEnded(c.Event.ToolUseID, Readable(c.Event.ToolResponse), c.Event.Failed)...)
	if err != nil && c.beganPlanning {
		c.notice = c.agent.warning(err)
	}
	if c.Event.AgentID != "" || c.Phase == Approved {
		return Reply{}
	}
	return c.Event.Inform(c.WithNotes(""))
}
