//go:build agents

package programs_test

import (
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestClaudeCodeIsToldOfAnUndoAndDoesTheStepAgain(t *testing.T) {
	r := startClaude(t, withRules)
	r.types("Make the files")
	r.hears("Make the files")
	r.uses("EnterPlanMode", rig.Fields{})
	r.hears()
	r.submits(filesPlan("one", "two"))
	r.approve("manual")
	r.team().Choose("execute")
	r.hears("Carry out step 1")
	r.writes("stray")
	r.hears("successfully")
	r.says("Wrote it.")
	r.team().Question("confirm_step")
	r.expectFiles("stray")

	if undo := r.server.Admin.Undo(r.id(), 1); undo.Status != planmode.UndoDone {
		t.Fatalf("the undo ended as %+v", undo)
	}
	r.expectFiles()
	r.team().Choose("execute_auto")
	r.hears("The user undid step 1", "Carry out step 1", "attempt 2")
	r.writes("one")
	r.hears("successfully")
	r.says("Wrote one")
	r.carriesOut(2, "two")
	r.expectPlan(planmode.PlanCompleted)
	r.rests(1)
	r.expectFiles("one", "two")
}
