package views

import (
	"fmt"
	"slices"

	"planroom/planmode"
)

// glancedFiles is how many files the ending names. With more, a phone would have no room for the steps.
const glancedFiles = 6

// Ended reports whether the session's plan has completed or been cancelled here, and not in a terminal.
func (v Session) Ended() bool {
	plan := v.State.Plan
	return plan != nil && !plan.Unfinished() && (!plan.External || v.State.Transfer != nil)
}

// endingMark is the sign and the status that head the summary of a plan which has ended.
func (v Session) endingMark() Mark {
	status := latestPlanStatus(v.State)
	if v.State.Plan.Status == planmode.PlanCancelled {
		return Mark{"–", status}
	}
	return Mark{signOf(status.Tone, "✓"), status}
}

// signOf returns the sign for a tone that means a failure or a warning, and the given calm sign for any other.
func signOf(tone Tone, calm string) string {
	switch tone {
	case Bad:
		return "✗"
	case Busy:
		return "!"
	}
	return calm
}

// stepTotals counts the completed steps, and then those that were passed over or taken back.
func stepTotals(steps []planmode.Step, runbook bool) string {
	var done, skipped, undone int
	for _, s := range steps {
		switch {
		case s.Status == planmode.StepCompleted:
			done++
		case s.Status == planmode.StepSkipped:
			skipped++
		case s.UndoneBy.ID != "":
			undone++
		}
	}
	words := fmt.Sprintf("Steps completed: %d of %d%s.", done, len(steps), completedBases(steps, runbook))
	if skipped > 0 {
		words += fmt.Sprintf(" Skipped: %d.", skipped)
	}
	if undone > 0 {
		words += fmt.Sprintf(" Undone: %d.", undone)
	}
	return words
}

// ofFiles leaves out the check, for a place that gives it apart.
func (f Findings) ofFiles() Findings {
	f.Check = nil
	return f
}

// leftNothing reports whether it is known that no file has changed.
func (f Findings) leftNothing() bool { return f.Diff != nil && f.Diff.Files == 0 && f.Untracked == "" }

func checkMark(c *planmode.Check) Mark {
	switch {
	case c == nil:
		return Mark{"○", Status{"No check ran on the result.", Quiet}}
	case c.Failed():
		return Mark{"✗", Status{"Check failed.", Bad}}
	}
	return Mark{"✓", Status{"Check passed.", Good}}
}

// lastChecked returns the step whose check is the latest that still counts. After an undo, the plan has none of its own.
func lastChecked(steps []planmode.Step) (planmode.Step, bool) {
	for _, step := range slices.Backward(steps) {
		if step.Check != nil {
			return step, true
		}
	}
	return planmode.Step{}, false
}

// leftUnfinished reports whether a step ran, and was neither completed nor undone.
func leftUnfinished(s planmode.Step) bool {
	return s.Attempt > 0 && s.Status != planmode.StepCompleted && s.UndoneBy.ID == ""
}

// outcomeFiles are the first few of the plan's changed files.
func (v Session) outcomeFiles() []planmode.ChangedFile {
	return planmode.Listing(v.Outcome.Files[:min(len(v.Outcome.Files), glancedFiles)])
}

// patchGaps say what a plan's patch lacks.
func patchGaps(diff planmode.Diff) string {
	switch left := withheld(diff.Files); {
	case len(diff.Files) == 0:
		return ""
	case left == len(diff.Files):
		return "There is no patch, since the content of every file is withheld."
	case left > 0 && diff.Untracked != "":
		return fmt.Sprintf("The patch lacks %s, and what was not tracked.", amount(left, "withheld file"))
	case left > 0:
		return fmt.Sprintf("The patch lacks %s.", amount(left, "withheld file"))
	case diff.Untracked != "":
		return "The patch lacks what was not tracked."
	case slices.ContainsFunc(diff.Outside, func(outside planmode.FileChange) bool {
		return slices.ContainsFunc(diff.Files, func(f planmode.FileChange) bool { return f.Path == outside.Path })
	}):
		return "Some of these files also changed outside any step, so the patch may not apply."
	}
	return ""
}
