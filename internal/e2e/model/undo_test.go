//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestTheModelIsToldOfAnUndoAndOfARedo(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	w.WriteFile("shed.txt", "rakes\n")
	w.plan().begin("Sort `shed.txt`", "Sweep")
	w.succeed(bash("echo wrong >> shed.txt"))
	w.use(finish("completed", "Sorted."))
	w.question("confirm_step")
	w.admin.Undo(w.SessionID, 1)
	w.ExpectFile("shed.txt", "rakes\n")
	w.execute()
	rig.Contains(t, w.hear().Text(), "The user undid step 1", "attempt 2", "do not simply repeat it")

	w.succeed(bash("echo spade >> shed.txt"))
	w.use(finish("completed", "Sorted."))
	w.question("confirm_step")
	w.Post("comments", rig.Fields{
		"plan_number": 1, "revision": 1, "running": true, "text": "Plural.", "diff": rig.Fields{"path": "shed.txt", "line": 2},
	})
	w.Post("steps/1/redo", rig.Fields{"feedback": "Nearly."})
	rig.Contains(t, w.hear().Last().Text, "attempt 3", "work on top of them", "Nearly.", "at shed.txt:2", "Plural.")
	w.ExpectFile("shed.txt", "rakes\nspade\n")
	w.ExpectSteps("running pending")
}
