package browser

import (
	"net/http"
	"testing"

	"planroom/planmode"
)

// reviewUndoable is reviewTracked for an agent that can undo a step, and do one again.
func (r *room) reviewUndoable() {
	r.t.Helper()
	r.reviewTracked()
	r.agent.Do(http.MethodPost, "/sessions/"+r.session.ID+"/setup", planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/code/shop"},
		Can:       []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept, planmode.CanUndo, planmode.CanRedo},
	}, nil)
}

// afterStepOne leaves the agent asking about the second step, or about the first one's failed check.
func (r *room) afterStepOne(check planmode.CheckStatus) {
	r.t.Helper()
	r.reviewUndoable()
	r.answerElsewhere("exit_plan_mode", fields{"approved": true})
	r.ask("next_step", nil)
	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	r.endStep(check, "The option is there.", "options.go", "cookie.go")
	r.sees("Step 1 changed 2 files")
}

// reportUndo plays the agent's part in the latest undo.
func (r *room) reportUndo(progress planmode.UndoProgress) {
	r.t.Helper()
	r.agent.Do(http.MethodPost, "/sessions/"+r.session.ID+"/undo", r.state().Undo.Report(progress), nil)
}

// undoStep presses Undo this step, and confirms it.
func (p *tab) undoStep(number string) {
	p.t.Helper()
	p.click("Undo this step")
	p.click("Undo step " + number)
}

func TestEachStateOfAnUndoIsDrawn(t *testing.T) {
	r := newRoom(t)
	look := func(name string) {
		r.photograph("undo-" + name)
		r.onPhone()
	}
	r.afterStepOne(planmode.CheckPassed)
	look("offered")
	r.audit("the offer to undo")
	r.onPhone()
	r.click("Undo this step")
	r.sees("Undo step 1?", "Add the option", "Restores 2 files", "cookie.go", "It cannot reverse a deployment", "30 days", "Manual Confirm")
	look("question")
	r.audit("the question before an undo")
	r.onPhone()
	r.click("Undo step 1")
	r.seesWithTheDecision("Waiting to undo step 1. Admin asked for it.")
	r.seesNo("Execute step 2")
	look("waiting")

	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoRefused, Reason: "A file has changed since the step.", Paths: []string{"cookie.go"}})
	r.ask("next_step", nil)
	r.seesWithTheDecision("Step 1 was not undone. No file was changed. A file has changed", "In the way: cookie.go", "Execute step 2 of 3?")
	look("refused")

	r.undoStep("1")
	r.sees("Waiting to undo step 1")
	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoBegun})
	r.seesWithTheDecision("Undoing step 1.")
	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoDone, Kept: "/home/ci/.local/share/planroom/undone/1"})
	r.ask("next_step", nil)
	r.seesWithTheDecision("Step 1 was undone.", "planroom/undone/1", "Execute step 1 of 3?")
	r.sees("Undone by Admin.")
	r.seesNo("not tracked")
	look("done")
}
