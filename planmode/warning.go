package planmode

import (
	"cmp"
	"fmt"
	"slices"
)

// WarningCode says what kind of doubt a [Warning] is.
type WarningCode string

// The warnings of every session.
const (
	// WarnOneStep says that a plan with sections was read as one step.
	WarnOneStep WarningCode = "one_step"
	// WarnLeftOut says that something which looks like work is in no step.
	WarnLeftOut WarningCode = "left_out"
	// WarnRepeats says that a pending step is a completed one retitled, or a skipped one.
	WarnRepeats WarningCode = "repeats"
)

// The warnings of Runbook's sessions, where a step's blocks run as they are written.
const (
	// WarnShellState says that a block counts on a folder or a variable of an earlier block's shell.
	WarnShellState WarningCode = "shell_state"
	// WarnPlaceholder says that a block has a blank, such as <name>, that nobody filled in.
	WarnPlaceholder WarningCode = "placeholder"
	// WarnPrompt says that a block was copied with its shell's prompt.
	WarnPrompt WarningCode = "prompt"
	// WarnSyntax says that a block seems not to parse. If its shell agrees, none of its step runs.
	WarnSyntax WarningCode = "syntax"
	// WarnRollback is about a block under a heading such as Rollback, which is meant only for when things go wrong.
	WarnRollback WarningCode = "rollback"
)

// Warning tells a reviewer where the steps may not be what the plan's author
// meant. It never refuses a plan.
type Warning struct {
	Code WarningCode `json:"code"`
	// Message is plain text that says what is wrong, and how to mend the plan.
	Message string `json:"message"`
	// Step is the number of the step that it is about, if it is about one.
	Step int `json:"step,omitempty"`
}

// Inspector returns the warnings that follow from a revision's text and the steps
// that were read from it. With runbook, the steps' blocks are going to be run.
type Inspector func(text string, steps []Step, runbook bool) []Warning

// Warnings returns those that text, read as steps, would have as the next
// revision of before. inspect may be nil.
func (s State) Warnings(before *Plan, text string, steps []Step, inspect Inspector) []Warning {
	var warnings []Warning
	if before.Revision > 0 {
		warnings = before.repeats(steps, s.Skipped)
	}
	if inspect != nil {
		warnings = append(warnings, inspect(text, steps, s.RunsOn(KindRunbook))...)
	}
	slices.SortStableFunc(warnings, func(a, b Warning) int { return cmp.Compare(a.place(), b.place()) })
	return warnings
}

// place puts warnings about the whole plan first, and then those about each step.
// That a rollback outside the steps will not run matters least, so it comes last.
func (w Warning) place() int {
	if w.Code == WarnRollback && w.Step == 0 {
		return MaxSteps + 1
	}
	return w.Step
}

// String gives the warning on one line, for a terminal or a model.
func (w Warning) String() string {
	if w.Step == 0 {
		return w.Message
	}
	return fmt.Sprintf("Step %d: %s", w.Step, w.Message)
}
