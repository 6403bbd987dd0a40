package planmode

import "time"

// StepStatus says how far a step has got.
type StepStatus string

// The statuses of a step.
const (
	StepPending   StepStatus = "pending"
	StepRunning   StepStatus = "running"
	StepCompleted StepStatus = "completed"
	StepFailed    StepStatus = "failed"
	StepSkipped   StepStatus = "skipped"
	StepCancelled StepStatus = "cancelled"
)

// ParsedStep is a step as read from the text of a plan.
type ParsedStep struct {
	// Title is one line of inline Markdown, without numbering or tick box.
	Title string
	// Body is the rest of the step, as Markdown that stands on its own.
	Body string
	// Start and End are the byte offsets of the whole step in the text.
	Start, End int
}

// Parser reads the steps out of a plan. It returns at least one step, or an
// error that tells the plan's author what to change.
type Parser func(plan string) ([]ParsedStep, error)

// Step is one step of a plan.
type Step struct {
	// ID is unique in the session, and follows the step through revisions for
	// as long as its title stays. Number changes as steps come and go.
	ID     string     `json:"id"`
	Number int        `json:"number"`
	Title  string     `json:"title"`
	Body   string     `json:"body"`
	Status StepStatus `json:"status"`
	// Source is where the step stands in the present revision. It is zero for
	// a completed step that the revision leaves out.
	Source Range `json:"source,omitzero"`
	// Differs marks a completed step that the present revision repeats with
	// other text. Body is the text that ran; the new text never will.
	Differs bool `json:"differs,omitempty"`
	// Attempt counts how often the step has been started.
	Attempt int `json:"attempt,omitempty"`
	// Summary is what the agent said of the last attempt.
	Summary string `json:"summary,omitempty"`
	// Interrupted marks a failed attempt whose outcome nobody knows.
	Interrupted bool `json:"interrupted,omitempty"`
	// StoppedBy is the person who interrupted it, if one did.
	StoppedBy Actor `json:"stopped_by,omitzero"`
	// Evidence is that of the step's attempts together. It is zero until the last one has been reported.
	Evidence
	// AcceptedBy completed the step on their own word, after it had failed.
	AcceptedBy Actor `json:"accepted_by,omitzero"`
	// UndoneBy had its changes taken back, and it has not run since.
	UndoneBy Actor `json:"undone_by,omitzero"`
	// RanIn is the id of the session that completed it, if that is another. Its evidence is there.
	RanIn string `json:"ran_in,omitempty"`
	// Leftover says how another session left the step, if it was begun there and not seen through.
	Leftover string `json:"leftover,omitempty"`
	// Started and Ended bound the last attempt, and so its output in the log.
	Started Moment `json:"started,omitzero"`
	Ended   Moment `json:"ended,omitzero"`
}

// Moment is a place in a session's log.
type Moment struct {
	Seq uint64    `json:"seq"`
	At  time.Time `json:"at"`
}

// Range is a span of a revision's text, in bytes.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// open reports whether the step still keeps its plan from completing.
func (s Step) open() bool {
	return s.Status == StepPending || s.Status == StepRunning || s.Status == StepFailed
}
