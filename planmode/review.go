package planmode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (a *ExitArguments) check() error {
	if err := cmp.Or(required("plan", a.Plan, MaxPlan), optional("path", a.Path, MaxPath)); err != nil {
		return err
	}
	if len(a.Options) > MaxPlanOptions {
		return invalid("options has %d entries. Offer at most %d approaches.", len(a.Options), MaxPlanOptions)
	}
	// An approach must not read like a verdict, or like another approach.
	taken := []string{"Approve", "Reject", "Reject and Exit", "Revise"}
	for i := range a.Options {
		option, field := &a.Options[i], fmt.Sprintf("options[%d]", i)
		option.Label = strings.TrimSpace(option.Label)
		if err := cmp.Or(
			required(field+".label", option.Label, MaxLabel),
			optional(field+".description", option.Description, MaxDescription),
		); err != nil {
			return err
		}
		if slices.ContainsFunc(taken, func(label string) bool { return strings.EqualFold(label, option.Label) }) {
			return invalid("%s.label %q repeats another label or names a verdict. Describe the approach.", field, option.Label)
		}
		taken = append(taken, option.Label)
	}
	return nil
}

func (a *ExitArguments) open(d *decision, c opening) error {
	if !d.State.PlanMode {
		return wrongState("Plan Mode is off. Ask for it with enter_plan_mode first.")
	}
	if d.State.Undo.Waits() {
		return wrongState("The undo of step %d has begun. Report how it ended first.", d.State.Undo.Step)
	}
	if err := d.only(c); err != nil {
		return err
	}
	previous := d.State.Plan
	if !previous.is(PlanRevising) {
		previous = &Plan{Number: 1}
		if d.State.Plan != nil {
			previous.Number = d.State.Plan.Number + 1
		}
	}
	steps, warnings, err := d.read(previous, a.Plan)
	if err != nil {
		return err
	}
	writer, err := d.drafterOf(a.Plan)
	if err != nil {
		return err
	}
	err = d.ask(c, EventExitPlanMode, forReview(Prompt{
		Plan: a.Plan, Path: a.Path, PlanOptions: a.Options,
		PlanNumber: previous.Number, Revision: previous.Revision + 1, Steps: steps, Warnings: warnings,
		Check: previous.RequiredCheck, WrittenBy: writer, Files: d.State.attachedTo(a.Plan),
	}))
	if err != nil {
		return err
	}
	d.moveComments(previous)
	d.progress(PlanInReview, nil)
	return nil
}

// forReview gives a revision's prompt its question and its buttons.
func forReview(p Prompt) Prompt {
	p.Question, p.Options = "Is this plan ready to leave Plan Mode?", []string{"Approve and Exit", "Keep Planning"}
	return p
}

func checkReview(r *Response) error {
	if err := checkApproved(r); err != nil {
		return err
	}
	if r.Plan != nil {
		if err := required("plan", *r.Plan, MaxPlan); err != nil {
			return err
		}
	}
	if !*r.Approved {
		if r.Execution != "" || r.SelectedOption != "" {
			return invalid("execution and selected_option go only with approved: true. Remove them.")
		}
		if r.PauseOnDrift || r.Check != nil {
			return invalid("pause_on_drift and check go only with approved: true. Remove them.")
		}
		return nil
	}
	r.Execution, r.SelectedOption = cmp.Or(r.Execution, Manual), strings.TrimSpace(r.SelectedOption)
	if r.Execution != Manual && r.Execution != Auto {
		return invalid(`execution must be "manual" or "auto".`)
	}
	return checkGuards(r)
}

func acceptReview(d *decision, r checkedResponse) error {
	if r.repeatsEdit(d.in.Actor) {
		return nil
	}
	if r.Plan != nil && sameText(*r.Plan, r.prompt.Plan) {
		r.Plan = nil
	}
	if err := cmp.Or(r.checkRevision(), d.asRunbookWriter(r.Response)); err != nil {
		return err
	}
	if r.Plan != nil {
		if err := d.asPerson(Editor, "edit a plan"); err != nil {
			return err
		}
	}
	if !*r.Approved {
		return d.sendBack(r)
	}
	if err := cmp.Or(checkSelection(r.SelectedOption, r.prompt.PlanOptions), d.admitGuards(r)); err != nil {
		return err
	}
	if d.State.SecondApprover && (r.Plan != nil || r.changesCheck()) {
		return d.resubmit(r)
	}
	if err := cmp.Or(d.asSecondApprover(r.waiting), d.checkCommentsSeen(r.Response)); err != nil {
		return err
	}
	if r.Check == nil && r.prompt.Check != d.State.Plan.RequiredCheck {
		r.Check = &r.prompt.Check // an edit's, which counts only from this approval on
	}
	d.logResponse(r)
	if r.Plan != nil {
		if err := d.edit(r); err != nil {
			return err
		}
	}
	d.resolve(r, d.withComments(Result{
		Exited: r.Approved, Message: "Plan Mode is inactive", Plan: d.State.Plan.Text, Warnings: d.State.Plan.Warnings,
		Execution: r.Execution, Feedback: r.Feedback, SelectedOption: r.SelectedOption,
	}))
	d.setPlanMode(false)
	d.advance(r.Execution, nil)
	return nil
}

// sendBack asks for another revision, with the reviewer's feedback, edits and comments.
func (d *decision) sendBack(r checkedResponse) error {
	if err := d.admitEdits(&r.Response); err != nil {
		return err
	}
	d.logResponse(r)
	d.resolve(r, d.withComments(Result{
		Exited: r.Approved, Message: "The user requested more planning",
		Feedback: r.feedbackWithEdits(), Edited: r.Plan != nil, Warnings: r.prompt.Warnings,
	}))
	d.progress(PlanRevising, nil)
	return nil
}

// edit stores the approver's text as a further revision.
func (d *decision) edit(r checkedResponse) error {
	steps, warnings, err := d.read(d.State.Plan, *r.Plan)
	if err != nil {
		return err
	}
	before := d.State.Plan
	d.notice(EventPlanEdited, PlanEdited{
		Ref: r.Ref, Revision: d.State.Plan.Revision + 1, Plan: *r.Plan, Steps: steps, Warnings: warnings,
		Review: before.reviewOf(r.Response, d.in.Actor, d.now()), Files: d.keptFiles(*r.Plan),
	})
	d.moveComments(before)
	return nil
}

func checkSelection(selected string, options []PlanOption) error {
	labels := make([]string, len(options))
	for i, option := range options {
		labels[i] = option.Label
	}
	switch {
	case slices.Contains(labels, selected), selected == "" && len(labels) < 2:
		return nil
	case len(labels) == 0:
		return invalid("This plan offers no approaches. Remove selected_option.")
	default:
		return invalid("Choose an approach: selected_option must be one of %q.", labels)
	}
}

// sameText overlooks what a browser's text box does to text that nobody edited.
func sameText(a, b string) bool { return asTyped(a) == asTyped(b) }

func asTyped(text string) string { return strings.TrimSpace(unixLines(text)) }

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
