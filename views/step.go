package views

import (
	"cmp"
	"fmt"
	"time"

	"planroom/planmode"
)

// Step is one line of a plan's progress, which unfolds to its text and output.
type Step struct {
	planmode.Step
	// Current marks the step that an approved plan has come to.
	Current bool
	// Untracked marks one that is left to an agent whose plan was decided in its terminal.
	Untracked bool
	Open      bool
	Output    []Output
	Tools     []Entry
	// Earlier links to the output that is not at hand, if there may be any.
	Earlier string
	// Runbook says that the session's agent is Runbook.
	Runbook  bool
	Findings Findings
	// NoUndo says why the latest step that ran cannot be undone, and UndoneDiff links to what an undone one had changed.
	NoUndo, UndoneDiff string
}

func (v Session) steps() []Step {
	plan := v.State.Plan
	current, _ := plan.Current()
	var latest uint64
	for _, s := range plan.Steps {
		latest = max(latest, s.Started.Seq)
	}
	approved := plan.Execution != "" && plan.Status != planmode.PlanInReview
	last, noUndo := v.undoable()

	steps := make([]Step, len(plan.Steps))
	for i, s := range plan.Steps {
		step := Step{Step: s, Current: plan.Status == planmode.PlanRunning && s.ID == current.ID, Runbook: v.runbook()}
		if s.Ended.Seq != 0 {
			step.Findings = v.findingsOf(s)
		}
		if s.ID == last.ID && v.atRest() {
			step.NoUndo = cmp.Or(noUndo, notForGuests)
		}
		if s.UndoneBy.ID != "" {
			step.UndoneDiff = filesPath(v.State.ID, plan.Number, s.ID, s.Attempt)
		}
		step.Untracked = plan.External && s.Status == planmode.StepPending && s.UndoneBy.ID == ""
		if started := s.Started.Seq; started != 0 {
			step.Open = approved && started == latest
			step.Output, step.Tools = v.Log.outputOf(started), v.Log.toolsOf(started)
			if started < v.Log.WholeFrom {
				step.Earlier = historyPath(v.State.ID, v.Log.WholeFrom)
				if s.Ended.Seq != 0 {
					step.Earlier = historyPath(v.State.ID, s.Ended.Seq+1)
				}
			}
		}
		step.Open = step.Open || step.Current
		steps[i] = step
	}
	return steps
}

// Mark is a sign, with the words that it stands for.
type Mark struct {
	Sign string
	Status
}

func (s Step) mark() Mark {
	if s.Untracked {
		return Mark{"–", Status{"Not tracked", Quiet}}
	}
	if s.Status == planmode.StepPending && s.UndoneBy.ID != "" {
		if s.Current {
			return Mark{"▶\ufe0e", Status{"Undone, and next", Busy}}
		}
		return Mark{"○", Status{"Undone", Quiet}}
	}
	if s.Current && s.Status == planmode.StepPending {
		return Mark{"▶\ufe0e", Status{"Next", Busy}}
	}
	return markOf(s.Step, s.Runbook)
}

func markOf(s planmode.Step, runbook bool) Mark {
	switch s.Status {
	case planmode.StepCompleted:
		return basisOf(s, runbook).mark()
	case planmode.StepRunning:
		// The selector keeps phones from drawing an emoji.
		return Mark{"▶\ufe0e", Status{"Running", Busy}}
	case planmode.StepFailed:
		if s.StoppedBy.ID != "" {
			return Mark{"✗", Status{"Stopped", Bad}}
		}
		if s.Interrupted {
			return Mark{"✗", Status{"Interrupted", Bad}}
		}
		return Mark{"✗", Status{"Failed", Bad}}
	case planmode.StepSkipped:
		return Mark{"–", Status{"Skipped", Quiet}}
	case planmode.StepCancelled:
		return Mark{"–", Status{"Cancelled", Quiet}}
	}
	return Mark{"○", Status{"Pending", Quiet}}
}

// textLabel names the step's text once it has been started. Only Runbook runs the text itself.
func (s Step) textLabel() string {
	switch {
	case s.Started.Seq == 0:
		return ""
	case !ranAsWritten(s.Step, s.Runbook):
		return "What was planned"
	case s.Status == planmode.StepCompleted && s.AcceptedBy == planmode.Actor{}:
		return "What ran"
	}
	return "Its commands" // those after a failure did not run
}

// note is what follows a step's status: the attempt, and how long it took.
func (s Step) note() string {
	note := ""
	if s.Attempt > 1 && s.Started.Seq != 0 {
		note = fmt.Sprintf(" · attempt %d", s.Attempt)
	}
	if took := s.Ended.At.Sub(s.Started.At).Round(time.Second); s.Ended.Seq != 0 && took > 0 {
		note += " · " + took.String()
	}
	return note
}

func completed(plan *planmode.Plan) int {
	n := 0
	for _, s := range plan.Steps {
		if s.Status == planmode.StepCompleted {
			n++
		}
	}
	return n
}
