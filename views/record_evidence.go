package views

import (
	"fmt"
	"slices"
	"strings"

	"planroom/internal/wire"
	"planroom/planmode"
)

func (v Record) runbook() bool { return v.RunnerKind == planmode.KindRunbook }

// step returns as much of a step as it takes to say how it ended.
func (v Record) step(s wire.RecordStep) planmode.Step {
	step := planmode.Step{ID: s.ID, Number: s.Number, Status: s.Status, Evidence: s.Evidence, AcceptedBy: s.AcceptedBy, RanIn: s.RanIn}
	step.Interrupted = len(s.Attempts) > 0 && s.Attempts[len(s.Attempts)-1].Interrupted
	written := v.last().Steps
	if i := slices.IndexFunc(written, func(w planmode.Step) bool { return w.ID == s.ID }); i >= 0 {
		step.Body = written[i].Body
	}
	return step
}

func (v Record) status() Status {
	if v.Status != wire.Standing(planmode.PlanCompleted) {
		return standingOf(v.Status, v.Stage)
	}
	var steps []planmode.Step
	for _, s := range v.Steps {
		if !s.Dropped {
			steps = append(steps, v.step(s))
		}
	}
	return doneStatus(v.Evidence, steps, v.runbook())
}

// findings returns those of the whole run, once an attempt has ended or been reported.
func (v Record) findings() (Findings, bool) {
	ended := func(s wire.RecordStep) bool { return len(s.Attempts) > 0 && !s.Attempts[0].EndedAt.IsZero() }
	f := Findings{Evidence: v.Evidence, Subject: wholeRun, Link: filesPath(v.SessionID, v.Plan, "", 0)}
	return f, v.Evidence != planmode.Evidence{} || slices.ContainsFunc(v.Steps, ended)
}

// sumOfAttempts returns a step's findings, unless they would only repeat those of its one attempt.
func (v Record) sumOfAttempts(s wire.RecordStep) (Findings, bool) {
	f := stepFindings(v.SessionID, v.Plan, v.step(s))
	f.Subject = "In all, the step"
	if slices.ContainsFunc(s.Attempts, wasUndone) {
		f.Subject = "Without what was undone, the step"
	}
	return f, len(s.Attempts) > 1 && s.Diff != nil
}

func (v Record) attemptFindings(s wire.RecordStep, a wire.Attempt) (Findings, bool) {
	return Findings{Evidence: a.Evidence, Subject: "It", Link: filesPath(v.SessionID, v.Plan, s.ID, a.Number)}, !a.EndedAt.IsZero()
}

// workspaceFacts leaves out what the agent did not say.
func workspaceFacts(w planmode.Workspace) []recordFact {
	return withoutBlanks([]recordFact{{"Folder", w.Folder}, {"Repository", w.Repository}, {"Branch", w.Branch}, {"Commit", w.Commit}})
}

// withoutBlanks leaves out the facts that have no words.
func withoutBlanks(facts []recordFact) []recordFact {
	return slices.DeleteFunc(facts, func(f recordFact) bool { return f.words == "" })
}

// guardFacts are what an approval asked of every step.
func guardFacts(g planmode.Guards) (facts []recordFact) {
	if g.RequiredCheck != "" {
		facts = append(facts, recordFact{"Required check", g.RequiredCheck})
	}
	if g.PauseOnDrift {
		facts = append(facts, recordFact{"In Auto", "Pauses on changes outside the plan"})
	}
	return facts
}

// fileWords follow a changed file's name.
func fileWords(f planmode.ChangedFile) string {
	words := []string{string(f.Status)}
	if f.OldPath != "" {
		words[0] += " from " + f.OldPath
	}
	if f.Additions+f.Deletions > 0 {
		words = append(words, lineCounts(f.Additions, f.Deletions))
	}
	if f.Withheld != "" {
		words = append(words, fmt.Sprintf("content withheld (%s)", f.Withheld))
	}
	return strings.Join(words, ", ")
}

func omittedWords(files int) string {
	return fmt.Sprintf("And %d more, which the diff lists.", files)
}
