package prompt

import (
	"fmt"
	"regexp"
	"strings"

	"planroom/planmode"
)

// Step hands over the step of an order to execute. option is the approach that was chosen, if any.
func Step(order planmode.Result, option string) string {
	step := order.Step
	return Paragraphs(
		fmt.Sprintf("Carry out step %d of the approved plan now, and no other step: %s", step.Number, step.Title),
		step.Body, approach(option), earlier(order), order.Feedback)
}

// earlier says what became of the attempt before this one, if there was one.
func earlier(order planmode.Result) string {
	this := fmt.Sprintf("This is attempt %d. ", order.Step.Attempt)
	switch {
	case order.Undone:
		return this + "The user undid the last one, so none of its changes to files are there. They were not content with it: do not simply repeat it."
	case order.Redo:
		return Paragraphs(Labelled("The last attempt failed:", order.Failure),
			this+"The user wants the last one fixed before the plan goes on. Its changes are still there, so work on top of them. This is what they ask:")
	case order.Failure != "":
		return this + "Check what the last one left behind. This is why it failed:\n" + order.Failure
	case order.Step.Attempt > 1:
		return this + "An earlier one failed or was interrupted, so check what it left behind."
	case order.Step.Leftover != "":
		return "Another agent has been at this step, so check what it left behind. " + order.Step.Leftover
	}
	return ""
}

// Undone tells of an undo that has ended. It is empty for one that changed no file.
func Undone(undo planmode.Undo) string {
	switch {
	case undo.Status == planmode.UndoDone:
		return fmt.Sprintf("The user undid step %d: %s\nThe files that it changed are back as they were before it, whatever you remember of them, so read them again. "+
			"Anything else that it did still stands. Do that step again only when you are handed it.", undo.Step, undo.Title)
	case undo.Partial:
		return fmt.Sprintf("The user tried to undo step %d, and only some of its files were put back. Read any of them again before you rely on it.", undo.Step)
	}
	return ""
}

// Skipped tells an agent that is not shown the [Progress] of a step that it must leave.
func Skipped(step planmode.Step) string {
	return fmt.Sprintf("The user skipped step %d, so leave it undone: %s", step.Number, step.Title)
}

// Accepted is like [Skipped], for a failure that a person let stand.
func Accepted(step planmode.Step) string {
	return fmt.Sprintf("Step %d failed, and the user accepted it as it is, so do no more on it: %s", step.Number, step.Title)
}

// A Mark begins a line of a reply. It is how an agent with no tool for it says how a step went.
type Mark string

// The marks.
const (
	MarkFailed   Mark = "STEP FAILED"
	MarkQuestion Mark = "STEP NEEDS AN ANSWER"
	MarkDone     Mark = "STEP DONE"
)

// HowToReport follows [Step] for such an agent.
const HowToReport = "Then end your turn with a short account of what you did: a step that ends with no reply has failed. " +
	`If the step did not succeed, end with a line that begins "` + string(MarkFailed) + `:" and gives the reason. ` +
	`If you cannot go on without the user, end with a line that begins "` + string(MarkQuestion) + `:" and asks your question.`

// In reports whether a line of reply begins with the mark, in whatever Markdown
// a model has dressed it, and returns the rest of the reply.
func (m Mark) In(reply string) (rest string, found bool) {
	at := regexp.MustCompile("(?m)^[\\s*_`#>\"-]*" + string(m) + "[\\s*_`\":]*").FindStringIndex(reply)
	if at == nil {
		return "", false
	}
	return strings.TrimSpace(reply[at[1]:]), true
}
