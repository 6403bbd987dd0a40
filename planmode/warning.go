package planmode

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
	// WarnSyntax says that a block does not parse, so that none of it will run.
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
