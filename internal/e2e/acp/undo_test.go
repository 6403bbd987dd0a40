//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
)

func TestTheProgramIsToldOfAnUndoAndOfARedo(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Write("stray.txt", "hullo"), acptest.Say("Written.")},
		reply{acptest.Say("Written again.")},
		reply{acptest.Say("Mended.")},
	)).plan()
	w.approve("auto")
	w.allow()
	w.rest()
	equal(t, w.admin.Undo(w.id, 1).Status, "done")
	equal(t, w.read("stray.txt"), "")
	w.choose("execute")
	w.rest()
	w.told(3, "default", "The user undid step 1", "attempt 2")

	w.post("steps/1/redo", fields{"feedback": "Spell it right."})
	w.rest()
	w.told(4, "default", "attempt 3", "Spell it right.")
	equal(t, w.steps(), "[completed]")
}
