//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
)

func TestAPlanComesWithTheFilesThatItNames(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	w.WriteFile("shed.txt", "rakes\n")
	w.plan().hear()
	w.use(submit(planOf("Sort `shed.txt:1`", "Sweep")))
	w.question("exit_plan_mode")
	contains(t, w.admin.Text("/sessions/"+w.id+"/source?path=shed.txt"), "rakes\n")
}
