package runbook

import (
	"context"
	"fmt"
	"slices"

	"planroom/internal/agent/client"
	"planroom/internal/agent/runner"
	"planroom/internal/markdown"
	"planroom/planmode"
)

const (
	enterReason = "I run a plan only after it has been reviewed, and reviews happen in Plan Mode."
	declined    = "Nothing was run: I run only plans that have been reviewed. Send the plan again with Plan Mode on."
	cannotWrite = "I run plans as they are written, and cannot rewrite one, so the plan is unchanged. " +
		"Edit it, or send all of it again as Markdown under a heading, and I will put it up for review. Completed steps stay completed."
)

// messageCall is the id under which the latest message is submitted. That a call
// has this id is the record that the message was.
func messageCall(t *runner.Turn) string { return fmt.Sprintf("plan-message-%d", t.State.Turn.Message) }

// submitMessage puts the latest message up for review, by way of Plan Mode. A
// remark about a plan that was sent back does not take that plan's place.
func submitMessage(ctx context.Context, t *runner.Turn) (done bool, err error) {
	seq := t.State.Turn.Message
	if !t.State.PlanMode {
		id := fmt.Sprintf("enter-message-%d", seq)
		call, err := t.Call(ctx, planmode.CallEnterPlanMode, id, planmode.EnterArguments{Reason: enterReason})
		switch {
		case err != nil, call.State != planmode.CallResolved:
			return true, err
		case !call.Granted():
			return true, t.Say(ctx, declined)
		}
	}
	page, err := t.Before(ctx, seq+1, 1)
	if err != nil {
		return false, err
	}
	if len(page.Events) != 1 || page.Events[0].Name != planmode.EventUserMessage {
		return false, planmode.Refuse(planmode.CodeWrongState, "Message %d is no longer in the log. Send it again.", seq)
	}
	message, err := planmode.PayloadOf[planmode.Text](page.Events[0])
	if err != nil {
		return false, err
	}
	if plan := t.State.Plan; plan.Unfinished() && !markdown.Rewrites(message.Text, plan) {
		return submitFeedback(ctx, t)
	}
	return submit(ctx, t, messageCall(t), message.Text)
}

// submitFeedback answers a request for more planning that came without a new plan as a message.
// The reviewer's edited text is the revision. So is feedback that is written as one, and has commands to run.
func submitFeedback(ctx context.Context, t *runner.Turn) (done bool, err error) {
	response, err := lastResponse(ctx, t)
	if err != nil {
		return false, err
	}
	plan := t.State.Plan
	id := fmt.Sprintf("plan-%d-revision-%d", plan.Number, plan.Revision+1)
	if response.Edits != "" {
		return submit(ctx, t, id, *response.Plan)
	}
	steps, err := markdown.Steps(response.Feedback)
	hasCommands := func(step planmode.ParsedStep) bool { return len(markdown.Commands(step.Body)) > 0 }
	if err != nil || !slices.ContainsFunc(steps, hasCommands) || !markdown.Rewrites(response.Feedback, plan) {
		return true, t.Say(ctx, cannotWrite)
	}
	return submit(ctx, t, id, response.Feedback)
}

// lastResponse returns the decision that sent the plan back. It reads the
// response, since the result adds comments, which must never become a plan.
func lastResponse(ctx context.Context, t *runner.Turn) (planmode.Response, error) {
	const pageSize = 20
	for e, err := range client.Backward(ctx, t, t.State.Seq, pageSize) {
		if err != nil {
			return planmode.Response{}, err
		}
		switch e.Name {
		case planmode.ResponseName(planmode.EventExitPlanMode), planmode.ResponseName(planmode.EventConfirmStep):
			return planmode.PayloadOf[planmode.Response](e)
		case planmode.EventExitPlanMode:
			return planmode.Response{}, nil // withdrawn, not answered
		}
	}
	return planmode.Response{}, nil
}

// submit opens a review. The verdict is not read from the call: the session's
// state says what may happen next.
func submit(ctx context.Context, t *runner.Turn, id, plan string) (done bool, err error) {
	t.Attach(ctx, plan)
	_, err = t.Open(ctx, planmode.CallExitPlanMode, id, planmode.ExitArguments{Plan: plan})
	if planmode.CodeOf(err) == planmode.CodeInvalid {
		return true, t.Say(ctx, "I cannot put that up for review: "+err.Error())
	}
	return false, err
}
