package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// review answers both events that come before ExitPlanMode. The wait is in the
// first, where the terminal offers no dialog of its own. Only the second can
// carry an edit.
func (c *conversation) review(ctx context.Context) (output, error) {
	var submitted draft
	if err := json.Unmarshal(c.in.ToolInput, &submitted); err != nil {
		return output{}, fmt.Errorf("the plan cannot be read: %w", err)
	}
	switch {
	case c.Phase == halted:
		return c.in.halt(), nil
	case c.in.AgentID != "":
		return c.in.deny(sayMainAgentOnly), nil
	case c.Phase == approved && c.in.Event == eventPermission && submitted.Plan == c.Draft.Plan:
		return c.leavePlanMode(), nil
	case c.Phase.reviewed() && c.in.Mode != modePlan:
		return c.in.deny(sayNotPlanning), nil
	case strings.TrimSpace(submitted.Plan) == "":
		return c.in.deny(sayNoPlan), nil
	case c.Phase != planning:
		c.beginPlanning()
	}
	c.Draft = submitted
	call, err := c.submit(ctx)
	if errors.Is(err, errGone) {
		call, err = c.submit(ctx)
	}
	switch {
	case errors.Is(err, errOvertaken) && c.in.Event == eventPermission:
		return output{}, nil
	case unfit(err):
		return c.in.deny("Planroom cannot review this plan. " + err.Error()), nil
	case err != nil:
		return output{}, err
	case call.State != planmode.CallResolved:
		c.enter(halted)
		return c.in.halt(), nil
	case !call.Granted():
		return c.in.deny(c.withNotes(sayRejected(*call.Result))), nil
	}
	c.enter(approved)
	c.Approved = call.Result.Plan
	c.note(prompt.Approved(*call.Result))
	if c.in.Event == eventPermission {
		return c.leavePlanMode(), nil
	}
	return output{}, nil
}

// submit puts the draft in review, in place of any that is there. After Cancel
// it returns a call that is not resolved.
func (c *conversation) submit(ctx context.Context) (planmode.Call, error) {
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
	if err != nil || c.Phase == halted {
		return planmode.Call{}, err
	}
	c.reportEnded(ctx)
	err = c.track(ctx, func(t *step.Tracker, s step.Session) error {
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

// leavePlanMode hands over the approved text, which Claude Code writes to the
// plan file. Edits need no further leave, since each step has the team's.
func (c *conversation) leavePlanMode() output {
	return allow(draft{Plan: c.Approved, Path: c.Draft.Path},
		modeChange{Type: "setMode", Mode: "acceptEdits", Destination: "session"})
}

// leftPlanMode follows an ExitPlanMode that went through, with or without the team.
func (c *conversation) leftPlanMode(ctx context.Context) output {
	var left struct{ Plan, FilePath string }
	_ = json.Unmarshal(c.in.ToolResponse, &left) // without a text there is only less to record
	switch c.Phase {
	case halted, running:
		return output{}
	case approved:
		c.enter(running)
		if strings.TrimSpace(left.Plan) != strings.TrimSpace(c.Approved) {
			c.note("This is the text that was approved. It replaces every other version:\n\n" + c.Approved)
		}
		c.show("approved. Its steps are confirmed and followed at " + c.URL)
		return c.in.inform(c.withNotes(sayAwaitStep))
	}
	c.decidedInTerminal(draft{Plan: left.Plan, Path: left.FilePath}, new(true))
	_ = c.relayOnce(ctx) // the verdict is kept until the server is back
	return output{}
}

// decidedInTerminal ends a plan that the person took further without the team.
func (c *conversation) decidedInTerminal(plan draft, approved *bool) {
	c.enter(free)
	c.Unsent.Planning, c.Unsent.Left = false, c.Session != ""
	c.show("this plan was decided in the terminal, so its steps are not held for review.")
	if strings.TrimSpace(plan.Plan) == "" {
		return
	}
	verdict := planmode.ReportExternal{ToolCallID: client.NewID("claude"), Approved: approved, LeftPlanMode: true, Plan: plan.Plan, Path: plan.Path}
	for _, k := range c.Cards {
		if k.Name == planmode.CallExitPlanMode && plan.Plan == c.Draft.Plan {
			verdict.ToolCallID = k.ID
		}
	}
	c.Unsent.Verdict, c.Unsent.Left = &verdict, true
}

// reportVerdict records what the terminal decided, and takes the session out of Plan Mode.
func (c *conversation) reportVerdict(ctx context.Context) error {
	if verdict := c.Unsent.Verdict; verdict != nil {
		_, err := c.session().ReportExternal(ctx, *verdict)
		// A text that the server will never take must not hold up all that follows it.
		if err != nil && !unfit(err) {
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

// unfit reports whether the server refused a plan for its text.
func unfit(err error) bool {
	code := planmode.CodeOf(err)
	return code == planmode.CodeInvalid || code == wire.CodeTooLarge
}
