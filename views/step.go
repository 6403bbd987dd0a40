package views

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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

// frontier is where a plan's run stands. The line of each step depends on it.
type frontier struct {
	current, lastEnded, lastRan planmode.Step
	// started is the seq at which the latest attempt began.
	started uint64
	// noUndo says why lastRan cannot be undone, if the plan is at rest.
	noUndo string
}

func (v Session) frontier() frontier {
	var at frontier
	plan := v.State.Plan
	at.current, _ = plan.Current()
	at.lastEnded, _ = plan.LastEnded()
	for i := range plan.Steps {
		at.started = max(at.started, plan.Steps[i].Started.Seq)
	}
	var whyNot string
	if at.lastRan, whyNot = v.undoable(); v.atRest() {
		at.noUndo = cmp.Or(whyNot, notForGuests)
	}
	return at
}

func (v Session) steps() []Step {
	at := v.frontier()
	steps := make([]Step, len(v.State.Plan.Steps))
	for i, s := range v.State.Plan.Steps {
		steps[i] = v.step(s, at)
	}
	return steps
}

func (v Session) step(s planmode.Step, at frontier) Step {
	plan := v.State.Plan
	step := Step{Step: s, Current: plan.Status == planmode.PlanRunning && s.ID == at.current.ID, Runbook: v.runbook()}
	if s.ID == at.lastEnded.ID {
		step.Findings = v.lastFindings(s)
	} else if s.Ended.Seq != 0 {
		step.Findings = stepFindings(v.State.ID, plan.Number, s)
	}
	if s.ID == at.lastRan.ID {
		step.NoUndo = at.noUndo
	}
	if s.UndoneBy.ID != "" {
		step.UndoneDiff = filesPath(v.State.ID, plan.Number, s.ID, s.Attempt)
	}
	if v.State.Stage() != "" {
		step.Current = false
	}
	step.Untracked = (plan.External || v.State.Stage() == planmode.StageHandedOver) && s.Status == planmode.StepPending && s.UndoneBy.ID == ""
	if started := s.Started.Seq; started != 0 {
		step.Open = started == at.started && plan.Execution != "" && plan.Status != planmode.PlanInReview
		step.Output, step.Tools = v.Log.outputOf(started), v.Log.toolsOf(started)
		if started < v.Log.WholeFrom {
			step.Earlier = historyPath(v.State.ID, v.Log.WholeFrom)
			if s.Ended.Seq != 0 {
				step.Earlier = historyPath(v.State.ID, s.Ended.Seq+1)
			}
		}
	}
	step.Open = step.Open || step.Current
	return step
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
	for i := range plan.Steps {
		if plan.Steps[i].Status == planmode.StepCompleted {
			n++
		}
	}
	return n
}

// pastSteps tells a reviewer what the text does not: that some of its steps have been at work already.
func pastSteps(plan *planmode.Plan) string {
	var parts []string
	if n := completed(plan); n > 0 {
		parts = append(parts, amount(n, "completed step")+" will not run again")
	}
	if slices.ContainsFunc(plan.Steps, func(s planmode.Step) bool { return s.Differs }) {
		parts = append(parts, "even where reworded")
	}
	if slices.ContainsFunc(plan.Steps, func(s planmode.Step) bool { return s.Leftover != "" }) {
		if len(parts) == 0 {
			return "Another agent left work unfinished"
		}
		parts = append(parts, "and another agent left work unfinished")
	}
	return strings.Join(parts, ", ")
}
