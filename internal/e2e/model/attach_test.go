//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestAPlanComesWithTheFilesThatItNames(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	w.WriteFile("shed.txt", "rakes\n")
	w.plan().hear()
	w.use(submit(planOf("Sort `shed.txt:1`", "Sweep")))
	w.question("exit_plan_mode")
	rig.Contains(t, w.admin.Text("/sessions/"+w.SessionID+"/source?path=shed.txt"), "rakes\n")
}
