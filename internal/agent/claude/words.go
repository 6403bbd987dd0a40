package claude

import (
	"fmt"
	"strings"
	"unicode"

	"planroom/internal/agent/show"
	"planroom/planmode"
)

// What the model is told.
const (
	sayNoPlan        = "There is no plan to review. Write it to the plan file, then call ExitPlanMode again."
	sayMainAgentOnly = "Only the main agent submits a plan. Report back to it."
	sayNotPlanning   = "You are not in Plan Mode, so there is no plan to submit. To change the approved plan, call EnterPlanMode first."
	sayAwaitStep     = "Planroom hands you the approved plan's steps one at a time, and refuses tools between them. " +
		"No step is open now. Call no tool: end your turn with a short reply, and the next step will follow."
	sayNoStep        = "Planroom refused this tool, because no step of the approved plan is open. End your turn, and the next step will follow."
	sayEnterPlanMode = "The rest of the plan is to be revised, and Planroom refuses other tools until then. " +
		"Call EnterPlanMode, rewrite the plan file, and submit it with ExitPlanMode. " +
		"Keep the completed steps under their exact titles: they will not run again."
	sayCancelled = "The plan was cancelled in Planroom, and no earlier approval holds. Do not take that work up again unless the user asks."
	sayCompleted = "The plan that Planroom ran has ended. You no longer work one step at a time."
)

// What people are told.
const (
	showCancelled = "Planroom: the plan was cancelled. Tools are refused until you write again."
	showCapped    = "Claude Code ends a turn after too many steps in a row without a tool call. Write anything in the terminal to go on."
	showRemoval   = "To work without Planroom, run `planroom connect claude --remove` in another terminal " +
		"(with --user, if the hooks were added that way), and restart Claude Code."
)

func sayRejected(r planmode.Result) string {
	next := "They gave no feedback. Investigate further, or ask what is missing. Do not submit the same text again."
	if r.Feedback != "" {
		next = labelled("Revise the plan file to meet their feedback, and call ExitPlanMode again:", r.Feedback)
	}
	return paragraphs("The reviewers in Planroom want more planning. Nothing may be carried out.", next, sayOption(r),
		sayWarnings("Planroom warned the reviewers about how it read this plan. Mend these too:", r))
}

func sayApproved(r planmode.Result) string {
	return paragraphs("The reviewers in Planroom approved the plan, and may have edited it.",
		sayOption(r), labelled("Their feedback, which you must follow:", r.Feedback),
		sayWarnings("They approved it despite these warnings about how Planroom read it. "+
			"Do only the steps that you are handed, and say at the end what was left undone:", r))
}

func sayWarnings(label string, r planmode.Result) string {
	var lines []string
	for _, w := range r.Warnings {
		lines = append(lines, "- "+w.String())
	}
	return labelled(label, strings.Join(lines, "\n"))
}

func sayOption(r planmode.Result) string {
	return labelled("The approach that they chose:", r.SelectedOption)
}

// sayStep hands over a step. With lastBlock, the turn can go on only if the step calls a tool.
func sayStep(step planmode.Step, lastBlock bool) string {
	text := paragraphs(fmt.Sprintf("Carry out step %d of the approved plan now, and no other step: %s", step.Number, step.Title), step.Body)
	if step.Attempt > 1 {
		text = paragraphs(text, fmt.Sprintf("This is attempt %d. An earlier one failed or was interrupted, so check what it left behind.", step.Attempt))
	}
	if lastBlock {
		text = paragraphs(text, "Use at least one tool in this step, if only to check its result.")
	}
	return paragraphs(text, "Then end your turn with a short account of what you did. "+
		"If you could not complete the step, begin that reply with "+show.MarkFailed+" and say why.")
}

func saySkipped(step planmode.Step) string {
	return fmt.Sprintf("A reviewer skipped step %d, so leave it undone: %s", step.Number, step.Title)
}

func saySteered(step int) string {
	return fmt.Sprintf("Step %d of the approved plan is still open. If you complete it in this turn, begin your last reply with %s. "+
		"Otherwise the reviewers will be asked what to do about it.", step, show.MarkDone)
}

// refusal is the error with which a plan or a tool is blocked.
func refusal(cause error) error {
	return fmt.Errorf("nothing is approved, because %s.\nThe model should stop and tell the user. %s", clause(cause), showRemoval)
}

// warning tells the person of a failure that blocks nothing yet.
func warning(cause error) string {
	return "Planroom: " + clause(cause) + ". No plan or step is approved until that is put right. " + showRemoval
}

// clause fits an error into a sentence. A server's words may be in it, and a terminal must not obey them.
func clause(err error) string {
	return strings.TrimSuffix(strings.Join(strings.FieldsFunc(err.Error(), unicode.IsControl), " "), ".")
}

// labelled returns text under a label, or nothing if there is no text.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + "\n" + text
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	var b strings.Builder
	for _, text := range texts {
		if b.Len() > 0 && text != "" {
			b.WriteString("\n\n")
		}
		b.WriteString(text)
	}
	return b.String()
}
