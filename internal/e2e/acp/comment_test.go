//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
)

func TestCommentsReachTheProgramWithEachDecision(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Propose(twoPlan)},
		reply{acptest.Say("Written.")},
		reply{acptest.Propose(twoPlan + "3. Tell support\n")},
	)).plan()
	w.admin.Comment(w.SessionID, "exit_plan_mode", "the greeting", "In French.")
	w.Answer("exit_plan_mode", fields{"approved": false})
	w.admin.Comment(w.SessionID, "exit_plan_mode", "the check", "Twice.")
	w.told(2, "plan", "> the greeting", "In French.")

	w.Approve("manual")
	w.Choose("execute")
	w.admin.Comment(w.SessionID, "confirm_step", "Run", "On staging.")
	w.told(3, "default", "> the check", "Twice.")

	w.Choose("revise")
	w.Question("exit_plan_mode")
	w.told(4, "plan", "> Run", "On staging.")
}
