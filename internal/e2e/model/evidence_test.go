//go:build linux

package model_test

import (
	"os"
	"path/filepath"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestTheCheckOverrulesTheModelWhichHearsWhy(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	escape := filepath.Join(w.Home, "escaped")
	w.flags = []string{"--check", "touch " + escape + " 2>/dev/null; ! grep -H wrong shed.txt"}
	w.WriteFile("shed.txt", "rakes\n")
	w.plan().begin("Sort `shed.txt`", "Sweep")
	w.succeed(bash("echo wrong >> shed.txt; touch strayed.txt"))
	w.use(finish("completed", "Everything builds."))
	w.question("confirm_step")
	w.ExpectSteps("failed pending")
	rig.Contains(t, w.Now().Plan.Steps[0].Findings(), "Step 1 changed 2 files, 1 not in the plan. Check failed.")
	if _, err := os.Stat(escape); err == nil {
		t.Error("the check wrote outside the sandbox")
	}

	w.Post("comments", rig.Fields{
		"plan_number": 1, "revision": 1, "running": true, "text": "Spell it right.", "diff": rig.Fields{"path": "shed.txt", "line": 2},
	})
	w.execute()
	rig.Contains(t, w.hear().Last().Text, "attempt 2", "exit code 1", "shed.txt:wrong", "at shed.txt:2", "Spell it right.")
	w.succeed(bash("sed -i s/wrong/right/ shed.txt; rm strayed.txt"))
	w.use(finish("completed", "Mended."))
	w.question("confirm_step")
	rig.Contains(t, w.Now().Plan.Steps[0].Findings(), "Step 1 changed 1 file. Check passed.")
	rig.Contains(t, w.admin.Patch(w.SessionID, "step=1"), " rakes\n+right\n")
	rig.Contains(t, w.admin.Patch(w.SessionID, "step=1&attempt=1"), "+wrong\n", "strayed.txt")
}

func TestAutoPausesAfterAStepThatStrays(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0]).plan()
	w.hear()
	w.WriteFile("early.txt", "written while the model planned\n")
	w.use(submit(planOf("Write `a.txt`", "Write `b.txt`", "Rest")))
	w.question("exit_plan_mode")
	rig.Contains(t, rig.Listed(w.admin.Diff(w.SessionID, "").Outside), "early.txt added")
	w.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "pause_on_drift": true})
	for _, command := range []string{"touch a.txt", "touch b.txt c.txt"} {
		w.succeed(bash(command))
		w.use(finish("completed", "Done."))
	}
	w.question("confirm_step")
	w.ExpectSteps("completed completed pending")
	rig.Contains(t, rig.Listed(w.admin.Diff(w.SessionID, "step=2").Files), "c.txt added no, b.txt added step")
}
