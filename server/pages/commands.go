package pages

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strconv"

	"planroom/internal/example"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// rewritten is the feedback that goes with a revision which a person wrote.
const rewritten = "Use the revision in my next message."

func message(state planmode.State, f form) ([]planmode.Command, error) {
	if call := f.Get("revises"); call != "" {
		return revise(state, planmode.EventExitPlanMode, responseTo(state, planmode.EventExitPlanMode, call, f), f.text("text"))
	}
	send := planmode.SendMessage{ID: f.Get("key"), Text: f.text("text"), PlanMode: f.Has("plan_mode")}
	if send.PlanMode { // which ends an unfinished plan
		if err := checkRewrite(state, send.Text); err != nil {
			return nil, err
		}
		return onPlanSeen(f, "", send)
	}
	return []planmode.Command{send}, nil
}

// rewrite gives Runbook the next revision of a plan that was sent back without one.
func rewrite(state planmode.State, f form) ([]planmode.Command, error) {
	if err := checkRewrite(state, f.text("text")); err != nil {
		return nil, err
	}
	return onPlanSeen(f, planmode.PlanRevising, planmode.SendMessage{ID: f.Get("key"), Text: f.text("text")})
}

// checkRewrite refuses a remark where Runbook would need a whole plan in place of its unfinished one.
func checkRewrite(state planmode.State, text string) error {
	if state.RunsOn(planmode.KindRunbook) && state.Plan.Unfinished() && !markdown.Rewrites(text, state.Plan) {
		return invalid("Runbook cannot act on a remark, so nothing was sent. Write out the whole plan, under a heading such as “# Release”.")
	}
	return nil
}

// onPlanSeen confines a command to the plan and revision that its form names, and to
// status if that is given. A form that names no plan acts on the latest, as the API does.
func onPlanSeen(f form, status planmode.PlanStatus, command planmode.Command) ([]planmode.Command, error) {
	seen, err := planSeen(f, status)
	if seen == nil {
		return []planmode.Command{command}, err
	}
	return []planmode.Command{*seen, command}, nil
}

// planSeen returns the plan that a form names, or nil if it names none.
func planSeen(f form, status planmode.PlanStatus) (*planmode.Expect, error) {
	if !f.Has("plan_number") {
		return nil, nil
	}
	number, numberErr := strconv.Atoi(f.Get("plan_number"))
	revision, revisionErr := strconv.Atoi(cmp.Or(f.Get("revision"), "0"))
	if numberErr != nil || revisionErr != nil {
		return nil, invalid("The form does not say which plan it is for. Reload the page.")
	}
	return &planmode.Expect{PlanNumber: number, Revision: revision, Status: status}, nil
}

func respond(state planmode.State, f form) ([]planmode.Command, error) {
	event, choice := f.Get("event"), f.Get("choice")
	r := responseTo(state, event, f.Get("call"), f)
	switch {
	case choice == "revise" && r.Plan == nil:
		if err := checkRewrite(state, f.text("text")); err != nil {
			return nil, err
		}
		return revise(state, event, r, f.text("text"))
	case choice == "revise", choice == "no" && r.Plan != nil:
		return revise(state, event, r, f.text("text"))
	case choice == "ready" && state.RunsOn(planmode.KindRunbook):
		return revise(state, event, r, example.Revised())
	case event == planmode.EventConfirmStep:
		r.Action = planmode.Action(choice)
	case event == planmode.EventAskUser:
		if r.Answers = answers(f); len(r.Answers) == 0 {
			return nil, invalid("Choose an answer, or write one.")
		}
	case event == planmode.EventApproveTool && (choice == string(planmode.AllowCommand) || choice == string(planmode.AllowEdits)):
		r.Approved, r.Feedback, r.Allow = new(true), f.text("text"), planmode.Allow(choice)
	case choice != "yes" && choice != "no":
		return nil, invalid("The form holds no decision. Press one of its buttons.")
	default:
		r.Approved, r.Feedback = new(choice == "yes"), f.text("text")
		if event == planmode.EventExitPlanMode && *r.Approved {
			r.Execution, r.SelectedOption = planmode.Execution(f.Get("execution")), f.text("option")
			r.CommentsSeen, r.PauseOnDrift = commentsSeen(f), f.Has("pause_on_drift")
			if f.Has("check") { // only an editor's form has the field
				r.Check = new(f.text("check"))
			}
		}
	}
	command, err := planmode.NewRespond(event, r)
	return []planmode.Command{command}, err
}

// responseTo begins the response to a call. That to a review has the revision that was read, and any edits to it.
func responseTo(state planmode.State, event, call string, f form) planmode.Response {
	r := planmode.Response{Ref: planmode.Ref{SessionID: state.ID, ToolCallID: call}}
	if event != planmode.EventExitPlanMode { // a failed step's form has a revision too, for Accept
		return r
	}
	r.Revision, _ = strconv.Atoi(f.Get("revision")) // without one, the rules refuse to approve an edit
	// The revision outlasts its call, so a form that is sent twice makes the same response.
	_, waits := state.Waiting(call)
	read := state.Plan != nil && (waits || state.Plan.Revision == r.Revision)
	if text := f.text("plan"); f.Has("plan") && (!read || asShown(text) != asShown(state.Plan.Text)) {
		r.Plan = &text
	}
	return r
}

func answers(f form) []string {
	if f.Has("only") {
		return []string{f.text("only")}
	}
	var list []string
	for _, answer := range f.Values["answer"] {
		list = append(list, unixLines(answer))
	}
	if own := f.text("text"); !blank(own) {
		list = append(list, own)
	}
	return list
}

// revise sends a plan back with text, which is feedback, and with the edits that r has.
func revise(state planmode.State, event string, r planmode.Response, text string) ([]planmode.Command, error) {
	runbook := state.RunsOn(planmode.KindRunbook)
	if blank(text) && r.Plan == nil && (runbook || state.Plan.OpenComments() == nil) {
		return nil, invalid("Write what should change first.")
	}
	r.Feedback = text
	switch event {
	case planmode.EventExitPlanMode:
		r.Approved = new(false)
	case planmode.EventConfirmStep:
		r.Action = planmode.ActionRevise
	default:
		return nil, invalid("Only a plan can be revised.")
	}
	var then []planmode.Command
	if runbook && state.Plan != nil {
		next, err := nextRevision(state.Plan, &r)
		if err != nil {
			return nil, err
		}
		if next != "" {
			// The rules let a person repeat a response. Keyed by the call, a repeat
			// cannot bring a second message with it.
			key := fmt.Sprintf("revise-%x", sha256.Sum256([]byte(r.ToolCallID)))
			then = append(then, planmode.SendMessage{ID: key, Text: next})
		}
	}
	command, err := planmode.NewRespond(event, r)
	return append([]planmode.Command{command}, then...), err
}

// nextRevision returns the text, if any, that goes to Runbook as a message in the same append as r:
// the edited plan, or feedback that is written as a plan. It leaves in r only feedback that is a remark.
func nextRevision(plan *planmode.Plan, r *planmode.Response) (string, error) {
	text := r.Feedback
	isPlan := !blank(text) && markdown.Rewrites(text, plan)
	switch {
	case r.Plan == nil && isPlan:
		r.Feedback = rewritten
		return text, nil
	case r.Plan == nil:
		return "", nil
	case asShown(text) == asShown(plan.Text), asShown(text) == asShown(*r.Plan): // as Revise's own editor may hold
		r.Feedback = ""
	case isPlan:
		return "", invalid("You have written one revision under Edit plan and another under Revise, so nothing was sent. Keep your changes in one of them.")
	}
	if !markdown.Rewrites(*r.Plan, plan) { // as a message it would pass for a remark, so Runbook takes it from the response
		return "", nil
	}
	return *r.Plan, nil
}

func pause(_ planmode.State, f form) ([]planmode.Command, error) {
	return onPlanSeen(f, "", planmode.Pause{})
}

func cancel(_ planmode.State, f form) ([]planmode.Command, error) {
	return onPlanSeen(f, "", planmode.Cancel{})
}

func disallow(_ planmode.State, f form) ([]planmode.Command, error) {
	return []planmode.Command{planmode.RevokeAllowance{ToolCallID: f.Get("call")}}, nil
}
