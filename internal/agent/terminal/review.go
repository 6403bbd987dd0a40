package terminal

import (
	"context"
	"errors"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Review puts a plan before the team, and waits for the verdict. The phase is then
// [Approved], or [Halted] after Cancel. Otherwise forModel is for the model: why its plan was sent
// back or, if it is now [state.Answering], a question. Once that is answered, Review goes on with the same wait.
func (c *Conversation) Review(ctx context.Context, plan Draft) (forModel string, err error) {
	put := c.submit
	if c.Answering() {
		put = c.resume
	}
	call, err := put(ctx, plan)
	if errors.Is(err, errGone) && c.Phase == Planning {
		call, err = c.submit(ctx, plan)
	}
	switch {
	case err != nil:
		return "", err
	case call.State == planmode.CallPending:
		return c.setAside(call), nil
	case call.State != planmode.CallResolved:
		c.enter(Halted)
	case !call.Granted():
		return prompt.Rejected(*call.Result), nil
	default:
		c.enter(Approved)
		c.Approved = call.Result.Plan
		c.Note(prompt.Approved(*call.Result))
	}
	return "", nil
}

// submit puts a plan in review, in place of any that is there. After Cancel
// it returns a call that is not resolved.
func (c *Conversation) submit(ctx context.Context, plan Draft) (planmode.Call, error) {
	c.Draft = plan
	var state wire.Session
	err := c.retryUntilDeadline(ctx, func(ctx context.Context) (err error) {
		if state, err = c.inspect(ctx); err != nil {
			return err
		}
		// inspect may have found Plan Mode off, and the server must hear that it is on again.
		if err := c.catchUp(ctx); err != nil {
			return err
		}
		if err := c.closeCards(ctx, func(k card) bool { return k.Name == planmode.CallExitPlanMode }); err != nil {
			return err
		}
		return c.post(ctx, c.remarks()...)
	})
	if err != nil || c.Phase == Halted {
		return planmode.Call{}, err
	}
	c.reportEnded(ctx)
	err = c.withTracker(ctx, func(t *step.Tracker, s step.Session) error {
		if err := t.Observe(ctx, s, state); err != nil {
			return err
		}
		t.Attach(ctx, s, c.Draft.Plan)
		return nil
	})
	if err != nil {
		return planmode.Call{}, err
	}
	return c.ask(ctx, planmode.CallExitPlanMode, planmode.ExitArguments{Plan: c.Draft.Plan, Path: c.Draft.Path})
}

// LeavePlanMode starts on the approved plan, whose text the model knows as held.
func (c *Conversation) LeavePlanMode(held string) {
	c.enter(Running)
	if strings.TrimSpace(held) != strings.TrimSpace(c.Approved) {
		c.Note("This is the text that was approved. It replaces every other version:\n\n" + c.Approved)
	}
	c.Show("approved. Its steps are confirmed and followed at " + c.URL)
}

// PlanAccepted follows a plan that the agent itself has accepted, with or without the team.
func (c *Conversation) PlanAccepted(ctx context.Context, plan Draft) Reply {
	c.Blocks = 0
	switch c.Phase {
	case Halted, Running:
	case Approved:
		c.LeavePlanMode(plan.Plan)
		return c.Event.Inform(c.WithNotes(sayAwaitStep))
	default:
		c.decidedInTerminal(plan, new(true))
		_ = c.relayOnce(ctx) // the verdict is kept until the server is back
	}
	return Reply{}
}

// decidedInTerminal ends a plan that the person took further without the team.
func (c *Conversation) decidedInTerminal(plan Draft, approved *bool) {
	c.enter(Free)
	c.Unsent.Planning, c.Unsent.Left = false, c.Session != ""
	c.Show("this plan was decided in the terminal, so its steps are not held for review.")
	if strings.TrimSpace(plan.Plan) == "" {
		return
	}
	verdict := planmode.ReportExternal{ToolCallID: c.newID(), Approved: approved, LeftPlanMode: true, Plan: plan.Plan, Path: plan.Path}
	for _, k := range c.Cards {
		if k.Name == planmode.CallExitPlanMode && plan.Plan == c.Draft.Plan && !k.Redrafted {
			verdict.ToolCallID = k.ID
		}
	}
	c.Unsent.Verdict, c.Unsent.Left = &verdict, true
}

// reportVerdict records what the terminal decided, and takes the session out of Plan Mode.
func (c *Conversation) reportVerdict(ctx context.Context) error {
	if verdict := c.Unsent.Verdict; verdict != nil {
		_, err := c.session().ReportExternal(ctx, *verdict)
		// A text that the server will never take must not hold up all that follows it.
		if err != nil && !client.IsUnfit(err) {
			return err
		}
		if err == nil {
			c.drop(verdict.ToolCallID)
		}
		c.Unsent.Verdict = nil
	}
	if !c.Unsent.Left {
		return nil
	}
	s, err := c.session().Get(ctx)
	if err == nil && (s.PlanMode || s.Plan.Unfinished()) {
		err = c.session().Cancel(ctx)
	}
	c.Unsent.Left = err != nil
	return err
}
