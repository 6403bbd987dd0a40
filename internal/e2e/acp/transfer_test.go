//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// receive starts the session with a plan that another agent has begun.
func (w *world) receive(plan string) *world {
	w.t.Helper()
	w.Person = w.admin.In(w.admin.NewSession(wire.NewSession{FromSession: w.admin.PlanElsewhere(plan), RunnerID: w.admin.AwaitRunner()}).ID)
	return w
}

func TestAProgramCarriesOnAPlanThatItIsHanded(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Say("Checked.")})).receive(twoPlan)
	w.Approve("auto")
	w.told(1, "default", "another agent's session", "/srv/elsewhere", twoPlan, "1. [completed] Write the greeting", "Carry out step 2", "The disk was full.")
	rig.Equal(t, w.rest(), "")
	w.ExpectSteps("completed completed")
}

func TestAProgramRevisesAPlanThatItIsHanded(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Propose(twoPlan + "3. Tell support\n")})).receive(twoPlan)
	w.Answer("exit_plan_mode", fields{"approved": false})
	w.told(1, "plan", "another agent's session", twoPlan, "Keep Planning", "1. [completed] Write the greeting", "The disk was full.", "exact titles")
	w.Question("exit_plan_mode")
	w.ExpectSteps("completed pending pending")
}
