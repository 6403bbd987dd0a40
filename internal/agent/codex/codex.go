package codex

import (
	"context"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/terminal"
)

// maxReason leaves a margin below the 10,000 bytes past which Codex cuts the middle out of a Stop hook's reason.
const maxReason = 9000

// Agent describes Codex.
func Agent() terminal.Agent {
	return terminal.Agent{
		Name: name, Command: command,
		Read: read, Remarks: remarks, TurnOver: turnOver,
		Answer: func(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
			reply, err := answer(ctx, c)
			return supported(reply), err
		},
		RefusedInPlanning: []string{toolPatch},
		Replan: "The rest of the plan is to be revised, and Planroom refuses tools until a revision is approved. " +
			"End your turn with the whole revised plan, between " + planOpens + " and " + planCloses + ", each on a line of its own. " +
			prompt.KeepTitles + " If you must look into something first, ask the user to switch to Plan mode.",
		MaxReason: maxReason,
	}
}

func answer(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	if implements(c) {
		return implement(ctx, c), nil
	}
	c.FollowMode()
	switch {
	case c.Event.Kind == eventSubagent:
		noteSubagent(c)
	case c.Event.Kind == terminal.Permission && c.Event.Tool == toolPatch:
		locatePatch(c)
	case c.Event.Kind != terminal.Stop, c.Phase == terminal.Halted:
	case c.Unread != "":
		return c.NextPart(), nil
	case c.Answering():
		return answered(ctx, c)
	case c.Phase == terminal.Planning:
		if plan := proposal(c.Event.Transcript, c.Event.TurnID); plan != "" {
			return review(ctx, c, plan)
		}
	case c.Phase == terminal.Revising:
		return reviewRevision(ctx, c)
	case c.Step.Number > 0:
		if remind := checkSubagents(c); remind {
			c.RelayLastWords(ctx)
			return c.Prolong(sayAwaitSubagents), nil
		}
	}
	return c.Answer(ctx)
}

// supported takes out of a reply what Codex does not know. It would count the
// hook as failed, and drop the denial or the grant that came with it.
func supported(reply terminal.Reply) terminal.Reply {
	if reply.Continue != nil {
		reply.SystemMessage, reply.Continue, reply.StopReason = reply.StopReason, nil, ""
	}
	if decision := reply.Specific.Decision; decision != nil {
		decision.Interrupt, decision.Input = false, nil
	}
	return reply
}
