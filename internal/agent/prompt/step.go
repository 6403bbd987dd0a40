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
	var again string
	switch {
	case order.Failure != "":
		again = fmt.Sprintf("This is attempt %d. Check what the last one left behind. This is why it failed:\n%s", step.Attempt, order.Failure)
	case step.Attempt > 1:
		again = fmt.Sprintf("This is attempt %d. An earlier one failed or was interrupted, so check what it left behind.", step.Attempt)
	}
	return Paragraphs(
		fmt.Sprintf("Carry out step %d of the approved plan now, and no other step: %s", step.Number, step.Title),
		step.Body, approach(option), again, order.Feedback)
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
