package terminal

import (
	"cmp"
	"context"
	"slices"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// permission puts one of the agent's own questions about a tool on the page.
// Outside a reviewed plan, the question is left to the terminal.
func (c *Conversation) permission(ctx context.Context) (Reply, error) {
	switch {
	case c.Phase == Halted:
		return c.Event.Halt(), nil
	case !c.Phase.Reviewed():
		return Reply{}, nil
	case c.Phase == Revising && slices.Contains(c.agent.ReplanTools, c.Event.Tool):
		return Allow(c.Event.ToolInput), nil
	}
	return c.askTool(ctx)
}

// askTool makes an approve_tool call of a permission request.
func (c *Conversation) askTool(ctx context.Context) (Reply, error) {
	call, refused, err := c.AskInStep(ctx, planmode.CallApproveTool, func(now wire.Session) any {
		return planmode.ToolArguments{Tool: c.Event.Tool, Input: c.Event.ToolInput, Edits: c.tracker().Edits(now, c.Event.Edits)}
	})
	switch {
	case err != nil:
		return Reply{}, err
	case refused != nil:
		return *refused, nil
	case call.Granted():
		c.Note(prompt.Labelled("The reviewer who allowed "+c.Event.Tool+" wrote:", call.Result.Feedback))
		return Allow(c.Event.ToolInput), nil
	}
	c.Step.Denial.Add(c.Event.gist(), call.Result.Feedback != "")
	return c.denyRequest(ctx, prompt.Paragraphs("A reviewer denied this use of "+c.Event.Tool+".", call.Result.Feedback)), nil
}

// AskInStep makes a call for the open attempt, and returns it resolved, or else
// the reply that refuses the request. The attempt may end at any time after its
// tool passed the gate, so the session is read before asking and after a yes.
// The first reading is given to arguments, which returns those of the call.
func (c *Conversation) AskInStep(ctx context.Context, name planmode.CallName, arguments func(wire.Session) any) (call planmode.Call, refused *Reply, err error) {
	from := c.Step.Attempt
	now, refused, err := c.refuseUnlessOpen(ctx, from)
	if refused != nil || err != nil {
		return call, refused, err
	}
	switch call, err = c.ask(ctx, name, arguments(now)); {
	case err != nil:
	case call.State != planmode.CallResolved:
		// This is a no in any case. The session only says whether the whole plan has ended.
		_, refused, _ = c.refuseUnlessOpen(ctx, from)
		refused = cmp.Or(refused, new(c.Event.Halt()))
	case call.Granted(), name == planmode.CallAskUser:
		_, refused, err = c.refuseUnlessOpen(ctx, from)
	}
	return call, refused, err
}

// refuseUnlessOpen reads the session, and returns no reply if the gate would still let the attempt use the event's tool.
func (c *Conversation) refuseUnlessOpen(ctx context.Context, from step.Attempt) (now wire.Session, refused *Reply, err error) {
	now, err = c.inspectForGate(ctx)
	switch reason := c.objection(now.Plan, from); {
	case err != nil:
	case c.Phase == Halted:
		refused = new(c.Event.Halt())
	case reason != "":
		refused = new(c.denyRequest(ctx, reason))
	}
	return now, refused, err
}

// denyRequest refuses a permission request, and shows its tool as failed.
func (c *Conversation) denyRequest(ctx context.Context, reason string) Reply {
	_ = c.relayOnce(ctx, c.toolEnded(c.toolUseID(c.Event.Use), reason, true)...)
	return c.Event.Deny(reason)
}
