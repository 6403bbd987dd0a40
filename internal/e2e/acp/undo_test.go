//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestTheProgramIsToldOfAnUndoAndOfARedo(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Write("stray.txt", "hullo"), acptest.Say("Written.")},
		reply{acptest.Say("Written again.")},
		reply{acptest.Say("Mended.")},
	)).plan()
	w.Approve("auto")
	w.allow()
	w.rest()
	rig.Equal(t, w.admin.Undo(w.SessionID, 1).Status, "done")
	rig.Equal(t, w.Read("stray.txt"), "")
	w.Choose("execute")
	w.rest()
	w.told(3, "default", "The user undid step 1", "attempt 2")

	w.Post("steps/1/redo", fields{"feedback": "Spell it right."})
	w.rest()
	w.told(4, "default", "attempt 3", "Spell it right.")
	w.ExpectSteps("completed")
}
