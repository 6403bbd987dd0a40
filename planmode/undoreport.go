package planmode

import (
	"cmp"
	"fmt"
	"slices"
)

// ReportUndo is the runner's word on an [Undo]. It reports [UndoBegun] before it
// changes a file, and goes on only if that is accepted. Repeating a report does nothing.
//
// That report is the point of no return: Cancel withdraws an undo before it, and never
// after. Both are appends to one log, so a race between them has one outcome.
type ReportUndo struct {
	// Seq is that of [Undo.Asked]. With PlanNumber and Run, it says which undo is meant.
	Seq        uint64 `json:"seq"`
	PlanNumber int    `json:"plan_number"`
	Run
	UndoProgress
}

// Report returns the command that says how far the undo has got.
func (u Undo) Report(progress UndoProgress) ReportUndo {
	return ReportUndo{Seq: u.Asked.Seq, PlanNumber: u.PlanNumber, Run: u.Run, UndoProgress: progress}
}

// StepUndone says that a step's files are as they were before it, and that it is pending.
type StepUndone struct {
	Undo
	// PlanStatus is running, or else cancelled for a plan that only gets its files back.
	PlanStatus PlanStatus `json:"plan_status"`
	// OfPlan is the plan's evidence without the step's.
	OfPlan Evidence `json:"of_plan"`
}

// Needs implements [Command].
func (c ReportUndo) Needs() Needs {
	step, plan := DiffKey(c.PlanNumber, c.StepID, 0), DiffKey(c.PlanNumber, "", 0)
	return Needs{Diffs: []string{step, plan, beforeKey(step, c.Run), beforeKey(plan, c.Run)}}
}

func (c ReportUndo) decide(d *decision) error {
	if err := cmp.Or(d.asAgent("report on an undo"), c.check()); err != nil {
		return err
	}
	switch undo := d.State.Undo; {
	case undo == nil || undo.Asked.Seq != c.Seq || undo.PlanNumber != c.PlanNumber || undo.Run != c.Run:
		return wrongState("That is not the session's latest undo. Change no file, and read the session again.")
	case undo.Status == c.Status:
		return nil
	case !undo.Waits():
		return wrongState("That undo has ended already, as %s. Change no file.", undo.Status)
	}
	undo := *d.State.Undo
	switch undo.UndoProgress = c.UndoProgress; c.Status {
	case UndoBegun:
		d.activity(EventUndoBegun, "", undo)
	case UndoRefused:
		d.activity(EventUndoRefused, "", undo)
	default:
		d.takeBack(undo)
	}
	return nil
}

func (c ReportUndo) check() error {
	switch {
	case c.Status != UndoBegun && c.Status != UndoDone && c.Status != UndoRefused:
		return invalid("status must be begun, done or refused.")
	case c.Status != UndoRefused && (c.Reason != "" || c.Paths != nil || c.Partial):
		return invalid("reason, paths and partial go only with the status refused. Remove them.")
	case len(c.Paths) > MaxUndoPaths || slices.ContainsFunc(c.Paths, func(path string) bool { return !insideWorkspace(RawPath(path)) }):
		return invalid("paths lists at most %d, each relative to the workspace.", MaxUndoPaths)
	case c.Status == UndoRefused:
		return cmp.Or(required("reason", c.Reason, MaxReason), optional("kept", c.Kept, MaxPath))
	}
	return optional("kept", c.Kept, MaxPath)
}

// takeBack follows an undo that was carried out. The attempts keep their own diffs, and leave the step's and the plan's.
func (d *decision) takeBack(undo Undo) {
	d.revertDiff(DiffKey(undo.PlanNumber, undo.StepID, 0), undo.Run)
	ofPlan := d.revertDiff(DiffKey(undo.PlanNumber, "", 0), undo.Run)
	status := PlanRunning
	if d.State.Plan.is(PlanCancelled) || d.State.PlanMode {
		status = PlanCancelled
	}
	d.activity(EventStepUndone, "", StepUndone{Undo: undo, PlanStatus: status, OfPlan: Evidence{Diff: ofPlan.Counts(), Doubts: ofPlan.Doubts}})
	if status == PlanRunning {
		d.advance(Manual, &d.State.Plan.Steps[undo.Step-1])
	}
}

// beforeKey names the diff under key as it was before a run.
func beforeKey(key string, run Run) string {
	return fmt.Sprintf("%s/before/%d/%s", key, run.First, run.StepID)
}

// keepDiffsForUndo keeps the diffs of a step and its plan for an undo, if an attempt is the first of its run to be reported.
func (d *decision) keepDiffsForUndo(c ReportEvidence) {
	stepKey := DiffKey(c.PlanNumber, c.StepID, 0)
	for _, run := range d.State.Runs {
		if run.StepID == c.StepID && d.diff(stepKey).Attempts < run.First && run.First <= c.Attempt && c.Attempt <= run.Last {
			for _, key := range []string{stepKey, DiffKey(c.PlanNumber, "", 0)} {
				d.Added.Diffs[beforeKey(key, run)] = Diff{Files: d.diff(key).Files, Doubts: d.diff(key).Doubts}
			}
		}
	}
}

// revertDiff takes a run out of the diff under key, and returns the result.
func (d *decision) revertDiff(key string, run Run) Diff {
	diff := d.diff(key)
	if before, reported := d.in.Past.Diffs[beforeKey(key, run)]; reported {
		diff.Files, diff.Doubts = before.Files, before.Doubts
		diff.Undone = append(slices.Clip(diff.Undone), run)
		d.Added.Diffs[key] = diff
	}
	return diff
}

func (f *fold) stepUndone(p StepUndone) error {
	if f.Plan == nil || p.Step < 1 || p.Step > len(f.Plan.Steps) || len(f.Runs) == 0 {
		return fmt.Errorf("event %d: step %d has not run", f.Seq, p.Step)
	}
	if f.Plan = f.Plan.clone(); p.PlanStatus == PlanRunning {
		f.resume()
	}
	step := &f.Plan.Steps[p.Step-1]
	*step = Step{
		ID: step.ID, Number: step.Number, Title: step.Title, Body: step.Body, Source: step.Source,
		Status: StepPending, Attempt: step.Attempt, UndoneBy: p.By,
	}
	f.Plan.Status, f.Plan.Evidence = p.PlanStatus, p.OfPlan
	f.Undo, f.Runs = &p.Undo, append([]Run(nil), f.Runs[:len(f.Runs)-1]...)
	return nil
}
