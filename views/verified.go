package views

import (
	"fmt"
	"slices"

	"planroom/internal/markdown"
	"planroom/planmode"
)

// basis is why a step counts as completed.
type basis int

const (
	agentsWord basis = iota
	// personsWord is for a step with no commands, which Runbook asks a person to do.
	personsWord
	accepted
	// elsewhere is for a step that another session completed, and has the evidence of.
	elsewhere
	exitCodes
	passedCheck
)

// basisOf is for a completed step. runbook says that Runbook ran it.
func basisOf(s planmode.Step, runbook bool) basis {
	switch {
	case s.AcceptedBy != planmode.Actor{}:
		return accepted
	case s.RanIn != "":
		return elsewhere
	case s.Check != nil && !s.Check.Failed():
		return passedCheck
	case ranAsWritten(s, runbook):
		return exitCodes
	case runbook:
		return personsWord
	}
	return agentsWord
}

// ranAsWritten reports whether a step's text is itself what runs.
func ranAsWritten(s planmode.Step, runbook bool) bool {
	return runbook && len(markdown.Commands(s.Body)) > 0
}

// mark is green only for what was verified.
func (b basis) mark() Mark {
	switch b {
	case accepted:
		return Mark{"✓", Status{"Accepted", Busy}}
	case exitCodes, passedCheck:
		return Mark{"✓", Status{"Completed", Good}}
	}
	return Mark{"✓", Status{"Completed", Quiet}}
}

// whoseWord says who vouches for a completed step that nothing verified. Other steps get no words.
func whoseWord(s planmode.Step, runbook bool) string {
	if s.Status != planmode.StepCompleted {
		return ""
	}
	if s.RanIn != "" && s.AcceptedBy.ID != "" {
		return "It failed in an earlier session, and " + s.AcceptedBy.Name + " accepted it as done."
	}
	return map[basis]string{
		agentsWord:  "On the agent's word: no check ran.",
		personsWord: "On a person's word: it has no commands.",
		accepted:    "It failed, and " + s.AcceptedBy.Name + " accepted it as done.",
		elsewhere:   "It ran in an earlier session, which has any evidence of it.",
	}[basisOf(s, runbook)]
}

// completedBases follows a count of completed steps, and says how many of them nothing verified.
func completedBases(steps []planmode.Step, runbook bool) string {
	counts := map[basis]int{}
	for _, s := range steps {
		if s.Status == planmode.StepCompleted {
			counts[basisOf(s, runbook)]++
		}
	}
	var words string
	if n := counts[agentsWord]; n > 0 {
		words += fmt.Sprintf(", %d on the agent's word", n)
	}
	if n := counts[elsewhere]; n > 0 {
		words += fmt.Sprintf(", %d in an earlier session", n)
	}
	if n := counts[personsWord] + counts[accepted]; n > 0 {
		words += fmt.Sprintf(", %d on a person's word", n)
	}
	return words
}

// doneStatus is that of a completed plan. It names the gravest thing that the run left,
// and is green only if there is none and every step was verified.
func doneStatus(whole planmode.Evidence, steps []planmode.Step, runbook bool) Status {
	unverified := func(s planmode.Step) bool { return markOf(s, runbook).Tone != Good }
	switch {
	case whole.Check.Failed():
		return Status{"Done, but the last check failed", Bad}
	case slices.ContainsFunc(steps, func(s planmode.Step) bool { return s.AcceptedBy != planmode.Actor{} }):
		return Status{"Done, with a failure accepted", Busy}
	case whole.Overlapped:
		return Status{"Done, in a shared folder", Busy}
	case whole.Diff != nil && whole.Diff.Unplanned > 0:
		return Status{"Done, with unplanned changes", Busy}
	case slices.ContainsFunc(steps, unverified):
		return Status{"Done", Quiet}
	}
	return Status{"Done", Good}
}
