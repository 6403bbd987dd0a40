package views

import (
	"fmt"
	"slices"

	"planroom/planmode"
)

// UndoQuestion is the page that asks once more before a step is undone.
type UndoQuestion struct {
	Frame Frame
	Session
	// Diff is what the attempts changed that the undo would take back.
	Diff planmode.Diff
	// Asked is the query of the link that led here, if it had one.
	Asked string
}

// barred says why the reader cannot undo the step. It is empty if they can.
func (v UndoQuestion) barred() string {
	switch step, whyNot := v.undoable(); {
	case whyNot != "":
		return whyNot
	case v.Frame.Guest:
		return notForGuests
	case v.Asked != "" && v.Asked != v.attemptQuery(step):
		return "The plan has moved on since you saw it. Look at where it stands now, and decide again."
	}
	return v.Diff.BarsUndo()
}

// reversal is what an undo does to the files that have one status.
type reversal struct {
	Heading string
	// Listed are the first of Count files.
	Listed []planmode.ChangedFile
	Count  int
}

// reversals begin with the files that will be gone.
func (v UndoQuestion) reversals() (list []reversal) {
	for _, kind := range []struct {
		status  planmode.FileStatus
		heading string
	}{
		{planmode.FileAdded, "Removes %s that the step added"},
		{planmode.FileModified, "Restores %s that the step changed"},
		{planmode.FileDeleted, "Brings back %s that the step deleted"},
		{planmode.FileRenamed, "Moves back %s that the step renamed"},
	} {
		files := slices.DeleteFunc(planmode.Listing(v.Diff.Files), func(f planmode.ChangedFile) bool { return f.Status != kind.status })
		if n := len(files); n > 0 {
			list = append(list, reversal{fmt.Sprintf(kind.heading, amount(n, "file")), files[:min(n, filesPerPage)], n})
		}
	}
	return list
}

// effectOnPlan says what becomes of the plan.
func (v UndoQuestion) effectOnPlan(s planmode.Step) string {
	told := " The agent is told."
	if v.runbook() {
		told = ""
	}
	switch v.State.Plan.Status {
	case planmode.PlanCancelled:
		return "The plan stays cancelled. It only gets its files back, and nothing runs."
	case planmode.PlanCompleted:
		return fmt.Sprintf("Afterwards the plan is no longer done: it runs again, in Manual Confirm, and asks before step %d.%s", s.Number, told)
	}
	return fmt.Sprintf("Afterwards step %d is pending again, and the plan is in Manual Confirm, so nothing runs until someone says so.%s", s.Number, told)
}

// undoStatus words how far an undo has got.
func undoStatus(u planmode.Undo) Status {
	switch {
	case u.Status == planmode.UndoWaiting:
		return Status{fmt.Sprintf("Waiting to undo step %d", u.Step), Busy}
	case u.Status == planmode.UndoBegun:
		return Status{fmt.Sprintf("Undoing step %d", u.Step), Busy}
	case u.Status == planmode.UndoDone:
		return Status{fmt.Sprintf("Step %d was undone", u.Step), Attention}
	case u.Partial:
		return Status{fmt.Sprintf("Step %d was only partly undone", u.Step), Bad}
	}
	return Status{fmt.Sprintf("Step %d was not undone", u.Step), Bad}
}

// undoDetail is the sentence under undoStatus: who asked for the undo, or why it was refused and what that left.
func undoDetail(u planmode.Undo) string {
	switch {
	case u.Status == planmode.UndoWaiting:
		return u.By.Name + " asked for it. The agent has not begun, and no step starts meanwhile."
	case u.Status == planmode.UndoBegun:
		return u.By.Name + " asked for it. The agent is putting the files back."
	case u.Status == planmode.UndoDone:
		return u.By.Name + " asked for it."
	case u.Partial:
		return "Some of its files were put back, and others were not. " + u.Reason
	}
	return "Nothing was touched. " + u.Reason
}

// undoEntry returns the entry of an event that takes back or reopens a step. Other events have none.
func undoEntry(e planmode.Event) (Entry, bool) {
	switch e.Name {
	case planmode.EventStepReopened:
		p := payload[planmode.StepReopened](e)
		entry := newEntry(e, entryDecision, fixWords(p.Step), p.Feedback)
		entry.Resolves = planmode.ActionExecute
		return entry, true
	case planmode.EventUndoRequested:
		entry := newEntry(e, entryDecision, fmt.Sprintf("asked to undo step %d", payload[planmode.Undo](e).Step), "")
		entry.Resolves = planmode.ActionUndo
		return entry, true
	case planmode.EventUndoRefused, planmode.EventStepUndone:
		entry := newEntry(e, entryUndo, "", "")
		entry.Undo = payload[planmode.Undo](e)
		return entry, true
	}
	return Entry{}, false
}

func fixWords(step int) string { return fmt.Sprintf("asked for step %d to be fixed first", step) }
