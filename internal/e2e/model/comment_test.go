//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestCommentsReachTheModelWithEachDecision(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).plan()
	w.use(submit(planOf("Sweep")))
	w.admin.Comment(w.SessionID, "exit_plan_mode", "Sweep", "Under the rug too.")
	w.answer("exit_plan_mode", rig.Fields{"approved": false})
	rig.Contains(t, w.hear().Text(), "> Sweep", "Under the rug too.")

	w.use(submit(planOf("Sweep", "Dust")))
	w.admin.Comment(w.SessionID, "exit_plan_mode", "Dust", "With a rag.")
	w.approve("manual")
	w.execute()
	rig.Contains(t, w.hear().Text(), "> Dust", "With a rag.")

	w.use(finish("completed", "Swept."))
	w.admin.Comment(w.SessionID, "confirm_step", "Dust", "Leave the vase.")
	w.answer("confirm_step", rig.Fields{"action": "revise"})
	rig.Contains(t, w.hear().Last().Text, "Leave the vase.")
}
