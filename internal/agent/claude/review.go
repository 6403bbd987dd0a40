package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/terminal"
	"planroom/internal/textfile"
)

// What the model is told.
const (
	sayNoPlan        = "There is no plan to review. Write it to the plan file, then call ExitPlanMode again."
	sayMainAgentOnly = "Only the main agent submits a plan. Report back to it."
	sayNotPlanning   = "You are not in Plan Mode, so there is no plan to submit. To change the approved plan, call EnterPlanMode first."
	sayResubmit      = "Write the next version to the plan file, and call ExitPlanMode again."
)

// review answers both events that come before ExitPlanMode. The wait is in the
// first, where the terminal offers no dialog of its own. Only the second can
// carry an edit.
func review(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	e := c.Event
	plan, err := submitted(c)
	switch {
	case err != nil:
		return terminal.Reply{}, fmt.Errorf("the plan cannot be read: %w", err)
	case c.Phase == terminal.Halted:
		return e.Halt(), nil
	case e.AgentID != "":
		return e.Deny(sayMainAgentOnly), nil
	case c.Phase == terminal.Approved && e.Kind == terminal.Permission && plan.Plan == c.Draft.Plan:
		return handOver(c), nil
	case c.Phase.Reviewed() && e.Mode != terminal.PlanMode:
		return e.Deny(sayNotPlanning), nil
	case c.Answering() && !c.Aside.Answered && c.Remind():
		return e.Deny(sayAnswerFirst), nil
	case strings.TrimSpace(plan.Plan) == "":
		return e.Deny(sayNoPlan), nil
	case c.Phase != terminal.Planning:
		c.BeginPlanning()
	}
	forModel, err := c.Review(ctx, plan)
	switch {
	case errors.Is(err, terminal.ErrOvertaken) && e.Kind == terminal.Permission:
		return terminal.Reply{}, nil
	case client.IsUnfit(err):
		return e.Deny("Planroom cannot review this plan. " + err.Error()), nil
	case err != nil:
		return terminal.Reply{}, err
	case c.Phase == terminal.Halted:
		return e.Halt(), nil
	case c.Answering():
		return e.Deny(c.WithNotes(forModel)), nil
	case forModel != "":
		return e.Deny(c.WithNotes(prompt.Paragraphs(forModel, sayResubmit))), nil
	case e.Kind == terminal.Permission:
		return handOver(c), nil
	}
	return terminal.Reply{}, nil
}

// submitted returns the plan in ExitPlanMode's input. Claude Code may leave it
// out, and then it is in the plan file that the model was last seen to write.
func submitted(c *terminal.Conversation) (plan terminal.Draft, err error) {
	if err := json.Unmarshal(c.Event.ToolInput, &plan); err != nil {
		return plan, err
	}
	if strings.TrimSpace(plan.Plan) != "" || c.Draft.Path == "" {
		return plan, nil
	}
	plan, err = terminal.ReadDraft(c.Draft.Path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, textfile.ErrEmpty) {
		return plan, nil
	}
	return plan, err
}

// notePlanFile keeps the path of the plan file, if the event's tool wrote that.
func notePlanFile(c *terminal.Conversation) {
	for _, path := range c.Event.Edits {
		if !c.Event.Failed && c.Event.AgentID == "" && filepath.Ext(path) == ".md" && filepath.Base(filepath.Dir(path)) == "plans" {
			c.Draft.Path = path
		}
	}
}

// handOver gives Claude Code the approved text, which it writes to the plan
// file. Edits need no further leave, since each step has the team's.
func handOver(c *terminal.Conversation) terminal.Reply {
	return terminal.Allow(terminal.Draft{Plan: c.Approved, Path: c.Draft.Path},
		map[string]string{"type": "setMode", "mode": "acceptEdits", "destination": "session"})
}

// exited follows an ExitPlanMode that went through.
func exited(ctx context.Context, c *terminal.Conversation) terminal.Reply {
	var left struct{ Plan, FilePath string }
	_ = json.Unmarshal(c.Event.ToolResponse, &left) // without a text there is only less to record
	return c.PlanAccepted(ctx, terminal.Draft{Plan: left.Plan, Path: left.FilePath})
}
