package claude

import (
	"context"

	"planroom/internal/agent/terminal"
)

// What the model is told while its review is set aside for a question.
const (
	sayAnswerFirst = "The reviewer has not had your answer. End your turn with it, and call ExitPlanMode only when Planroom asks you to."
	sayWaitAgain   = "Your answer was passed on. To hear the team's verdict, call ExitPlanMode again now, without changing the plan file."
)

// answered takes the end of a turn as the answer to a reviewer's question. Only ExitPlanMode can
// carry an approval, and Claude Code lets few Stops in a row be prolonged, so the wait goes back there.
func answered(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	switch {
	case c.Aside.Answered:
		c.RelayLastWords(ctx)
	case c.Event.Delegating:
		c.RelayLastWords(ctx)
		return terminal.Reply{}, nil // the subagents' end will wake the model, which answers then
	default:
		c.GiveAnswer(ctx, c.Event.LastWords)
	}
	switch {
	case c.Phase == terminal.Halted:
		return terminal.Reply{SystemMessage: terminal.ShowCancelled}, nil
	case !c.Answering():
		return terminal.Reply{}, nil // its session is gone
	case !c.Remind():
		return terminal.Reply{}, c.GiveUpReview(ctx)
	}
	return c.Prolong(sayWaitAgain), nil
}
