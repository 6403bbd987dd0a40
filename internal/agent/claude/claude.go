package claude

import (
	"context"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/terminal"
)

// DefaultBlockCap is Claude Code's [terminal.Agent.BlockCap], unless
// CLAUDE_CODE_STOP_HOOK_BLOCK_CAP changes that.
const DefaultBlockCap = 8

// Claude Code's names for the tools and the mode that matter here.
const (
	toolEnterPlan = "EnterPlanMode"
	toolExitPlan  = "ExitPlanMode"
	toolAsk       = "AskUserQuestion"
	toolSearch    = "ToolSearch"
	modePlan      = "plan"
)

// Agent describes a Claude Code with the given cap.
func Agent(blockCap int) terminal.Agent {
	return terminal.Agent{
		Name: name, Command: command,
		Read: read, Answer: answer, Remarks: remarks, AwaitDialog: awaitResult, TurnOver: interrupted,
		Replan: "The rest of the plan is to be revised, and Planroom refuses other tools until then. " +
			"Call EnterPlanMode, rewrite the plan file, and submit it with ExitPlanMode. " + prompt.KeepTitles,
		// Claude Code may load EnterPlanMode only on request.
		ReplanTools:      []string{toolEnterPlan, toolSearch},
		ReportsEveryTool: true,
		BlockCap:         blockCap,
	}
}

func answer(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	e := c.Event
	// ExitPlanMode says nothing of the mode. Were a stray one taken for planning, the
	// next tool would pass for a person leaving Plan Mode, and lift the gate.
	switch {
	case e.Submits && e.Kind == terminal.AfterTool:
		return exited(ctx, c), nil
	case e.Submits:
		return review(ctx, c)
	}
	c.FollowMode()
	switch {
	case e.Kind == terminal.Permission && e.Tool == toolAsk && c.Phase.Reviewed():
		return askQuestions(ctx, c)
	case e.Kind == terminal.AfterTool && c.Phase == terminal.Planning:
		notePlanFile(c)
	case e.Kind == terminal.Stop && c.Answering():
		return answered(ctx, c)
	case e.Kind == terminal.Stop && c.Step.Since > 0:
		if what := deniedByRule(e.Transcript, c.Step.Since); what != "" {
			c.Step.Denial.Add(what, false)
		}
	}
	return c.Answer(ctx)
}
