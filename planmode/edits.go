package planmode

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// editContext is how many unchanged lines stand around each change in a diff of edits.
const editContext = 2

// admitEdits takes the text that a reviewer sends a plan back with, and adds its
// diff to r. The diff is logged, so that a better one cannot rewrite history.
func (d *decision) admitEdits(r *Response) error {
	if r.Plan == nil {
		return nil
	}
	// The next revision is made of their words, so they count among its authors.
	if err := d.admitWriter(); err != nil {
		return err
	}
	plan := d.State.Plan
	if d.State.RunsOn(KindRunbook) { // which will submit the text as it is
		if _, err := plan.revise(*r.Plan, d.in.Parse); err != nil {
			return err
		}
	}
	before, after := wholeLines(plan.Text), wholeLines(*r.Plan)
	var err error
	r.Edits, err = udiff.ToUnified(fmt.Sprintf("revision %d", plan.Revision), "edited", before, udiff.Lines(before, after), editContext)
	return err
}

// wholeLines ends each line alike, so that a diff shows nothing that a text box did.
func wholeLines(text string) string {
	return strings.TrimRightFunc(unixLines(text), unicode.IsSpace) + "\n"
}

// feedbackWithEdits is what a response asks for, in words for an agent. A diff that is
// long, and longer than the edited text, gives way to that text, so nothing is ever cut.
func (r Response) feedbackWithEdits() string {
	if r.Edits == "" {
		return r.Feedback
	}
	words := "The reviewer edited the plan. Make these changes in your next revision. They are a unified diff against the text that was reviewed:\n" +
		strings.TrimSuffix(r.Edits, "\n")
	if utf8.RuneCountInString(r.Edits) > MaxFeedback && len(r.Edits) > len(*r.Plan) {
		words = "The reviewer rewrote much of the plan. Base your next revision on their text, which is quoted here in full:\n  > " +
			continued(strings.TrimSpace(*r.Plan), "  > ")
	}
	if r.Feedback == "" {
		return words
	}
	return r.Feedback + "\n\n" + words
}
