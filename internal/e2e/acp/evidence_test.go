//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestAStepHasItsDiffAndItsCheck(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose("# Greet\n\n1. Write `hello.txt`\n2. Rest\n")},
		reply{acptest.Write("stray.txt", "hullo"), acptest.Say("Written.")},
		reply{acptest.Say("STEP NEEDS AN ANSWER: In which language?")},
		reply{acptest.Write("hello.txt", "bonjour"), acptest.Say("Written.")},
	), "--check", "cat hello.txt").plan()
	w.Approve("auto")
	w.allow()
	w.Question("confirm_step")
	rig.Equal(t, w.Now().Plan.Steps[0].Findings(), "Step 1 changed 1 file, not in the plan. Check failed. It failed before the step too.")

	w.Post("comments", fields{"plan_number": 1, "revision": 1, "running": true, "text": "Wrong file.", "diff": fields{"path": "stray.txt", "line": 1}})
	w.Choose("execute")
	w.Question("confirm_step")
	rig.Lacks(t, w.told(3, "default", "No such file", "at stray.txt:1", "Wrong file.").Text, "added to an approval")
	rig.Contains(t, w.Now().Plan.Steps[0].Summary, "needs an answer. In which language?")

	w.Post("pause", fields{})
	w.Choose("execute")
	w.allow()
	w.Question("confirm_step")
	w.ExpectSteps("completed pending")
	rig.Equal(t, rig.Listed(w.admin.Diff(w.SessionID, "step=1").Files), "stray.txt added no, hello.txt added step")
}
