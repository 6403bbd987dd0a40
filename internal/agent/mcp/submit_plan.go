package mcp

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"planroom/internal/agent/prompt"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// submitIntent puts a plan in review, in place of one that nobody has decided on. The same text again only waits.
func submitIntent(a arguments) intent {
	return intent{
		repeats: func(s state) (bool, error) {
			if s.Request.Tool != toolSubmit && s.Request.pending() {
				return false, errUnheard
			}
			same := s.Request.Tool == toolSubmit && strings.TrimSpace(s.Request.Plan) == strings.TrimSpace(a.Plan)
			return same && s.Request.Heard != cancelled, checkPlan(a.Plan)
		},
		store: func(ctx context.Context, c *conversation) (err error) {
			endHeard := c.Request.Heard == cancelled
			if c.Request.pending() {
				switch earlier, err := c.page.Withdraw(ctx, c.Request.Call); {
				case planmode.CodeOf(err) == planmode.CodeNoSuchCall:
					endHeard = c.Request.Anew // it never reached the page, so no Cancel was about it
				case err != nil:
					return err
				case earlier.State == planmode.CallResolved:
					return errDecided
				}
			}
			if c.now, err = c.page.Get(ctx); err != nil {
				return err
			}
			if c.planIs(planmode.PlanRunning) {
				return errUnderWay
			}
			r := newRequest(toolSubmit)
			r.Plan = a.Plan
			r.Anew = !c.now.PlanMode && (!c.wasCancelled() || endHeard)
			c.replace(r)
			return nil
		},
	}
}

// checkPlan refuses what the server would, before a session is made for it or an earlier text is withdrawn.
func checkPlan(plan string) error {
	var err error
	switch length := utf8.RuneCountInString(strings.TrimSpace(plan)); {
	case length == 0:
		err = planmode.Refuse(planmode.CodeInvalid, "It is empty.")
	case length > planmode.MaxPlan:
		err = planmode.Refuse(planmode.CodeInvalid, "It has %d characters, and the limit is %d.", length, planmode.MaxPlan)
	default:
		_, err = markdown.Steps(plan)
	}
	return unfitPlan(err)
}

func unfitPlan(err error) error {
	if err == nil {
		return nil
	}
	return misstep(fmt.Sprintf("The plan was not submitted, and nothing is approved. %v\n\nMend it, and call submit_plan again.", err))
}

// advancePlan gives a verdict only while it still holds.
func (c *conversation) advancePlan(ctx context.Context) (result, error) {
	called, err := c.page.Called(ctx, c.Request.Call)
	if err != nil {
		return result{}, err
	}
	if !called {
		if err := c.prepareReview(ctx); err != nil {
			return result{}, err
		}
		if c.wasCancelled() {
			return c.cancellation(ctx)
		}
	}
	call, err := c.page.Open(ctx, planmode.CallExitPlanMode, c.Request.Call, planmode.ExitArguments{Plan: c.Request.Plan})
	switch {
	case planmode.CodeOf(err) == planmode.CodeInvalid:
		return result{}, unfitPlan(err)
	case err != nil:
		return result{}, err
	case call.State == planmode.CallPending:
		return c.inReview(ctx)
	}
	if err := c.sync(ctx); err != nil {
		return result{}, err
	}
	// A revision that leaves no step to run is complete as soon as it is approved.
	holds := c.planIs(planmode.PlanRunning) || c.planIs(planmode.PlanCompleted)
	switch verdict := call.Result; {
	case c.wasCancelled():
		return c.cancellation(ctx)
	case call.Granted() && holds && c.now.Plan.Text == verdict.Plan:
		return result{State: approved, Plan: verdict.Plan, Next: prompt.Paragraphs(prompt.Approved(*verdict), sayApproved)}, nil
	case verdict != nil && !call.Granted():
		return result{State: rejected, Feedback: verdict.Feedback, Next: prompt.Paragraphs(prompt.Rejected(*verdict), sayResubmit)}, nil
	}
	return result{State: cancelled, Next: sayWithdrawn}, nil
}

// prepareReview sends what goes ahead of a plan: what has changed meanwhile, and the files that it names.
func (c *conversation) prepareReview(ctx context.Context) error {
	if c.Request.Anew {
		// Only a message turns Plan Mode on unasked. It opens a turn, whose end MCP would never learn of.
		if err := c.page.Relay(ctx, planmode.SendMessage{ID: c.Request.Call, Text: "A new plan follows.", PlanMode: true}); err != nil {
			return err
		}
		if err := c.page.Post(ctx, planmode.EventTurnEnded, planmode.TurnEnded{}); err != nil {
			return err
		}
	}
	if err := c.sync(ctx); err != nil || c.wasCancelled() {
		return err
	}
	if err := c.tracker.Observe(ctx, c.page, c.now); err != nil {
		return err
	}
	c.tracker.Attach(ctx, c.page, c.Request.Plan)
	return nil
}
