package history

import (
	"fmt"
	"strings"
	"testing"

	"planroom/internal/wire"
	"planroom/planmode"
)

// completeStep has the running step add some files, and asks for the next.
func (r *run) completeStep(paths ...string) planmode.State {
	step, _ := must(r.State(r.t.Context(), r.id)).Plan.Running()
	r.report(step.ID, step.Attempt, planmode.CheckPassed, paths...)
	r.call(planmode.CallFinishStep, fields{"step": step.Number, "status": "completed"})
	return r.call(planmode.CallNextStep, fields{})
}

func (r *run) undo(step int, outcome planmode.UndoProgress) {
	asked := r.do(r.owner, planmode.UndoStep{Target: planmode.Target{Step: step}}).Undo
	r.do(r.agent, asked.Report(planmode.UndoProgress{Status: planmode.UndoBegun}))
	r.do(r.agent, asked.Report(outcome))
}

func (r *run) execute() {
	r.answer(r.call(planmode.CallNextStep, fields{}), planmode.Response{Action: planmode.ActionExecute})
}

// tells expects plan 1's standing, steps and attempts, both while it is the latest plan and once another has followed.
func (r *run) tells(want string) wire.Record {
	r.t.Helper()
	for _, when := range []string{"as the latest plan", "as an earlier plan"} {
		record := r.record(1)
		got := fmt.Sprintf("%s, ended %t:", record.Status, !record.EndedAt.IsZero())
		for _, step := range record.Steps {
			got += " " + string(step.Status)
			for _, a := range step.Attempts {
				got += map[bool]string{true: "-", false: "+"}[a.UndoneBy.Name == "Owner"] + map[bool]string{true: "?"}[a.PartlyUndone]
			}
		}
		if got != want {
			r.t.Errorf("%s: got %q, want %q", when, got, want)
		}
		r.chatter(1)
		r.begin()
		r.do(r.owner, planmode.Cancel{})
	}
	return r.record(1)
}

func TestAPlanThatWasReopenedIsToldAsOne(t *testing.T) {
	r := newRun(t)
	r.begin()
	r.completeStep("options.go")
	r.completeStep("stray.go")
	firstEnd := r.record(1).EndedAt
	r.chatter(2)
	r.do(r.owner, planmode.Cancel{}) // of the turn, since the plan has completed
	r.declare("moved")

	r.undo(2, planmode.UndoProgress{Status: planmode.UndoRefused, Reason: "It has changed since.", Paths: []string{"stray.go"}})
	if record := r.record(1); record.Status != "completed" || record.EndedAt != firstEnd || record.Workspace.Branch != "main" {
		t.Errorf("after a refusal the plan is %s, on %s, and ended at %v", record.Status, record.Workspace.Branch, record.EndedAt)
	}
	r.undo(2, planmode.UndoProgress{Status: planmode.UndoDone, Kept: "/kept"})
	record := r.record(1)
	r.finds(record.Evidence, "It changed 1 file.")
	if record.Status != "running" || !record.EndedAt.IsZero() || record.Steps[1].Diff != nil || record.Workspace.Branch != "moved" {
		t.Errorf("after the undo the record is %+v", record)
	}
	r.execute()
	r.completeStep()
	r.do(r.owner, planmode.Redo{Target: planmode.Target{Step: 2}, Feedback: "Tag it too."})
	r.call(planmode.CallNextStep, fields{})
	last := r.completeStep("tag").Plan.Steps[1].Ended

	record = r.tells("completed, ended true: completed+ completed-++")
	r.finds(record.Evidence, "It changed 2 files, 1 not in the plan. Check passed.")
	r.finds(record.Steps[1].Evidence, "It changed 1 file, not in the plan. Check passed.")
	r.finds(record.Steps[1].Attempts[0].Evidence, "It changed 1 file, not in the plan. Check passed.")
	if !record.EndedAt.Equal(last.At) {
		t.Errorf("it ended at %v, and its last step at %v", record.EndedAt, last.At)
	}
	var deeds []string
	for _, e := range record.Timeline[2:] {
		deed := fmt.Sprint(e.By.Name, " ", e.Deed, " ", e.Note)
		if u := e.Undo; u != nil {
			deed += fmt.Sprint(u.Status, " ", u.Reason, u.Paths, u.Kept)
		}
		deeds = append(deeds, strings.TrimSpace(deed))
	}
	want := "Owner undo refused It has changed since.[stray.go]; Owner undo done []/kept; Owner execute; Owner redo Tag it too."
	if got := strings.Join(deeds, "; "); got != want {
		t.Errorf("the timeline is %q, want %q", got, want)
	}
}

func TestACancelledPlanThatGetsItsFilesBackStaysCancelled(t *testing.T) {
	r := newRun(t)
	r.begin()
	r.completeStep("options.go")
	r.do(r.owner, planmode.Cancel{})
	r.report("p1r1s2", 1, planmode.CheckFailed, "stray.go")
	r.undo(2, planmode.UndoProgress{Status: planmode.UndoDone})
	r.undo(1, planmode.UndoProgress{Status: planmode.UndoRefused, Reason: "The disk is full.", Partial: true})

	record := r.tells("cancelled, ended true: completed+? pending-")
	r.finds(record.Evidence, "It changed 1 file.")
	if len(record.Files) != 1 || record.Steps[1].Diff != nil {
		t.Errorf("the files are %+v, and step 2 has %+v", record.Files, record.Steps[1].Diff)
	}
}

func TestAnUndoLeavesTheAttemptsOfAnEarlierRun(t *testing.T) {
	r := newRun(t)
	step := r.begin()
	r.report(step, 1, planmode.CheckFailed, "options.go")
	r.call(planmode.CallFinishStep, fields{"step": 1, "status": "failed"})
	r.answer(r.call(planmode.CallNextStep, fields{}), planmode.Response{Action: planmode.ActionRevise, Feedback: "Prepare first."})
	review := r.call(planmode.CallExitPlanMode, fields{"plan": "1. Prepare\n2. Edit `options.go`\n"})
	r.answer(review, planmode.Response{Approved: new(true), Execution: planmode.Auto})
	r.call(planmode.CallNextStep, fields{})
	r.completeStep()
	r.completeStep("stray.go")
	r.undo(2, planmode.UndoProgress{Status: planmode.UndoDone})
	r.do(r.owner, planmode.Cancel{})

	record := r.tells("cancelled, ended true: completed+ pending+-")
	r.finds(record.Steps[1].Evidence, "It changed 1 file. Check failed.")
}

func TestARecordHasTheCommitThatAWorktreeGotAfterTheEnd(t *testing.T) {
	r := newRun(t)
	r.begin()
	r.completeStep()
	r.completeStep()
	r.do(r.agent, planmode.Declare{Workspace: planmode.Workspace{Folder: "/own", Commit: "last", Worktree: true}})
	if got := r.record(1).Workspace.Commit; got != "last" {
		t.Errorf("the commit is %q", got)
	}
}
