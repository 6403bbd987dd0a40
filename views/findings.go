package views

import (
	"fmt"
	"slices"

	"planroom/planmode"
)

// listedFiles is how many of a step's changed files the session's page names.
const listedFiles = 5

// Findings are the evidence of an attempt, a step or a plan, as a page shows it.
type Findings struct {
	planmode.Evidence
	// Subject begins the first sentence, and Link leads to the diff.
	Subject, Link string
	// Files are the first few that changed, if they are at hand.
	Files []planmode.ChangedFile
}

// wholeRun is the subject of a plan's findings. "The plan changed" would read as a revision.
const wholeRun = "The run"

func stepSubject(s planmode.Step) string { return fmt.Sprintf("Step %d", s.Number) }

func stepFindings(sessionID string, plan int, s planmode.Step) Findings {
	return Findings{Evidence: s.Evidence, Subject: stepSubject(s), Link: filesPath(sessionID, plan, s.ID, 0)}
}

// lastFindings are those of the step that ended last, whose files are at hand.
func (v Session) lastFindings(last planmode.Step) Findings {
	f := stepFindings(v.State.ID, v.State.Plan.Number, last)
	if last.Diff != nil {
		f.Files = planmode.Listing(v.LastChanges[:min(len(v.LastChanges), listedFiles)])
	}
	return f
}

// findings returns what the decision bar has to show: the whole run once the plan has
// ended, and otherwise the step that ended last. A review is about the text instead.
func (v Session) findings() (Findings, bool) {
	plan := v.State.Plan
	last, ended := plan.LastEnded()
	switch {
	case plan == nil, plan.Status == planmode.PlanInReview:
		return Findings{}, false
	case !plan.Unfinished(), followsRevisedFailure(plan):
		whole := Findings{Evidence: plan.Whole(), Subject: wholeRun, Link: filesPath(v.State.ID, plan.Number, "", 0)}
		if slices.ContainsFunc(plan.Steps, func(s planmode.Step) bool { return s.UndoneBy.ID != "" }) {
			whole.Subject = "Without what was undone, the run"
		}
		if plan.Unfinished() {
			whole.Subject += " so far"
		}
		return whole, ended || whole.Evidence != planmode.Evidence{}
	}
	f := v.lastFindings(last)
	// The names are for a decision that something has gone wrong with. A bar that asks nothing stays low.
	if _, asking := v.State.WaitingFor(planmode.CallNextStep); !asking || v.State.Undo != nil || last.Status != planmode.StepFailed && !f.Drifted() {
		f.Files = nil
	}
	return f, ended
}

// followsRevisedFailure reports whether the last attempt seems to be one that a
// revision has taken off its step. What it changed is still in the workspace.
func followsRevisedFailure(plan *planmode.Plan) bool {
	last, ended := plan.LastEnded()
	next, _ := plan.Current()
	revised := !ended || next.Status == planmode.StepPending && next.Attempt > 0 && next.UndoneBy.ID == "" && next.Ended.Seq == 0 || plan.Check.Failed() && last.Check != nil && !last.Check.Failed()
	return plan.Revision > 1 && plan.Diff != nil && revised
}

func (f Findings) words() string { return f.Findings(f.Subject) }

// tone is green only for a passed check beside a whole diff that keeps to the plan.
func (f Findings) tone() Tone {
	switch {
	case f.Check.Failed():
		return Bad
	case f.Overlapped, f.Diff != nil && (f.Drifted() || f.Late):
		return Busy
	case f.Check != nil && f.Diff != nil:
		return Good
	}
	return Quiet
}

func (f Findings) changed() bool { return f.Diff != nil && f.Diff.Files > 0 }

// byNaming parts the files that the plan does not name from the others.
func (f Findings) byNaming() (unplanned, others []planmode.ChangedFile) {
	for _, file := range f.Files {
		if file.Named == planmode.NotNamed {
			unplanned = append(unplanned, file)
		} else {
			others = append(others, file)
		}
	}
	return unplanned, others
}

// shortPath keeps the end of a long path, which has the file's name.
func shortPath(path string) string {
	const limit = 60
	if runes := []rune(path); len(runes) > limit {
		return "…" + string(runes[len(runes)-limit+1:])
	}
	return path
}

// afterFile follows a file's name in a sentence that lists some.
func afterFile(file planmode.ChangedFile, last bool) string {
	var words string
	if file.Status != planmode.FileModified {
		words = fmt.Sprintf(" (%s)", file.Status)
	}
	if last {
		return words + "."
	}
	return words + ","
}

// unlisted counts the files that follow those named.
func (f Findings) unlisted() int { return f.Diff.Files - len(f.Files) }

// caveats say what the doubts about a diff mean for its reader.
func caveats(d planmode.Doubts) []string {
	var sentences []string
	if d.Overlapped {
		sentences = append(sentences, "Neither session's diff can be trusted. Give each session a folder of its own, such as a git worktree.")
	}
	if d.Late {
		sentences = append(sentences, "A diff was taken only when the agent came back, so it may hold later edits.")
	}
	return sentences
}

func lineCounts(additions, deletions int) string {
	return fmt.Sprintf("+%d\u00a0−%d", additions, deletions)
}

// checkOutcome follows a check's command.
func checkOutcome(c planmode.Check) string {
	words := fmt.Sprintf("%s with exit code %d.", c.Status, c.ExitCode)
	if c.ExitCode < 0 {
		words = fmt.Sprintf("%s without an exit code: it could not run, or was stopped.", c.Status)
	}
	if c.Before != "" {
		words += fmt.Sprintf(" It %s before the step.", c.Before)
	}
	return words
}

// driftReason says why a step's evidence paused Auto.
func driftReason(step int, e planmode.Evidence) string {
	switch {
	case e.Diff != nil && e.Diff.Unplanned > 0:
		return fmt.Sprintf("step %d changed files that the plan does not name", step)
	case e.Overlapped:
		return fmt.Sprintf("another session worked in the same folder during step %d", step)
	}
	return fmt.Sprintf("not all that step %d changed is known", step)
}
