package codex

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/terminal"
)

// A model puts its plan between these. In Plan mode, Codex cuts that out of the reply.
const (
	planOpens  = "<proposed_plan>"
	planCloses = "</proposed_plan>"
)

const (
	sayResubmit = "End your turn with the whole of the next version, between " + planOpens + " and " + planCloses + "."

	showApproved       = `The plan is approved. Codex starts on it once "Implement this plan?" is answered with Yes in the terminal.`
	showRedraftIgnored = "*Planroom: Codex also wrote another version of the plan. That was not taken, and the text in review is unchanged.*"
	showNoRevision     = "Codex has not revised the plan. Tools are refused until it does: write to it in the terminal, in Plan mode if it needs to look around."
	showUnapproved     = "Planroom: the team has not approved this plan. To put it to them, ask for it again in Plan mode. " +
		"To go on without them, write a prompt of your own outside Plan mode."
)

// review answers a Stop that comes with a plan.
func review(ctx context.Context, c *terminal.Conversation, plan string) (terminal.Reply, error) {
	c.RelayLastWords(ctx)
	return awaitVerdict(ctx, c, plan)
}

// answered takes the end of a turn as the answer to a reviewer's question, and waits on for the verdict.
func answered(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	answer, written := cutPlan(c.Event.LastWords)
	plan := cmp.Or(proposal(c.Event.Transcript, c.Event.TurnID), written, c.Draft.Plan)
	if strings.TrimSpace(plan) != strings.TrimSpace(c.Draft.Plan) {
		answer = prompt.Paragraphs(answer, showRedraftIgnored)
	}
	if c.GiveAnswer(ctx, answer); c.Phase == terminal.Halted {
		return terminal.Reply{SystemMessage: terminal.ShowCancelled}, nil
	}
	return awaitVerdict(ctx, c, plan)
}

func awaitVerdict(ctx context.Context, c *terminal.Conversation, plan string) (terminal.Reply, error) {
	forModel, err := c.Review(ctx, terminal.Draft{Plan: plan})
	switch {
	case client.IsUnfit(err):
		// Sending the model back would go on for ever if it wrote the same again.
		why := "This plan cannot be reviewed. " + err.Error()
		c.Note("Planroom: " + why)
		return terminal.Reply{}, c.EndTurn(ctx, why)
	case err != nil:
		return terminal.Reply{}, err
	case c.Phase == terminal.Halted:
		return terminal.Reply{SystemMessage: terminal.ShowCancelled}, nil
	case c.Answering():
		return c.Prolong(forModel), nil
	case forModel != "":
		return c.Prolong(prompt.Paragraphs(forModel, sayResubmit)), nil
	case c.Event.Mode == terminal.WorkMode:
		c.LeavePlanMode(plan)
		return c.ProlongWithStep(ctx)
	}
	// Prolonging the turn would keep it in Plan mode.
	return terminal.Reply{}, c.EndTurn(ctx, showApproved)
}

var planBlock = regexp.MustCompile(`(?ms)^[ \t]*` + planOpens + `\s*(.*?)^[ \t]*` + planCloses)

// cutPlan parts a reply into its words and its last plan, which outside Plan mode is still in it.
func cutPlan(reply string) (words, plan string) {
	if blocks := planBlock.FindAllStringSubmatch(reply, -1); len(blocks) > 0 {
		plan = blocks[len(blocks)-1][1]
	}
	return strings.TrimSpace(planBlock.ReplaceAllString(reply, "")), plan
}

// reviewRevision answers a Stop after Revise remaining plan. No hook can switch
// Codex to Plan mode, so the model writes its revision where it is, into its reply.
func reviewRevision(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	words, plan := cutPlan(c.Event.LastWords)
	if plan == "" {
		c.RelayLastWords(ctx)
		return terminal.Reply{}, c.EndTurn(ctx, showNoRevision)
	}
	c.Event.LastWords = words
	return review(ctx, c, plan)
}

// These are the prompts that Codex writes for the two kinds of Yes to "Implement
// this plan?". The second clears the context, and so begins a new conversation.
const implementHere = "Implement the plan."

var implementAfresh = regexp.MustCompile(`^Read the approved plan at (.+) and implement it\.$`)

// carriedPlan returns the plan that a prompt brings from another conversation, if it does.
func carriedPlan(text string) *terminal.Draft {
	match := implementAfresh.FindStringSubmatch(text)
	if match == nil || !strings.HasSuffix(match[1], "approved-plan.md") {
		return nil
	}
	plan, _ := terminal.ReadDraft(match[1]) // without its text it is nobody's plan, and is held back
	return &plan
}

// implements reports whether the event is a Yes to "Implement this plan?", about a plan that has not started.
func implements(c *terminal.Conversation) bool {
	e := c.Event
	if !e.ByPerson() || e.Mode == terminal.PlanMode || c.Phase == terminal.Running || c.Phase == terminal.Revising {
		return false
	}
	return e.Inherits != nil || e.Prompt == implementHere && c.Phase != terminal.Free
}

// implement starts on the approved plan. Codex asks its question whatever the
// verdict, and after an outage too, so one press of Enter must not pass for leaving the team out.
func implement(ctx context.Context, c *terminal.Conversation) terminal.Reply {
	if c.Phase != terminal.Approved {
		return terminal.Block(showUnapproved)
	}
	c.LeavePlanMode(c.Draft.Plan)
	return c.BeginWithStep(ctx)
}
