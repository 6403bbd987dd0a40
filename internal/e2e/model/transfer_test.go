//go:build linux

package model_test

import (
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// receive starts the session with a plan that another agent has begun, and waits for the runner to take it up.
func (w *world) receive(plan string) *world {
	w.t.Helper()
	w.boot()
	w.Person = w.admin.In(w.admin.NewSession(wire.NewSession{FromSession: w.admin.PlanElsewhere(plan), RunnerID: w.modelRunner()}).ID)
	rig.Eventually(w.t, "the runner's setup", func() bool { return w.Now().Workspace.Folder != "" })
	return w
}

func TestAModelCarriesOnAPlanThatItIsHanded(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).receive(planOf("Sweep", "Dust"))
	w.crash()
	w.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "plan": planOf("Sweep", "Dust", "Lock up")})
	told := w.hear().Text()
	rig.Contains(t, told, "another agent's session", "/srv/elsewhere, on the branch topic", "The user approved the plan", "Lock up",
		"1. [completed] Sweep (by another agent)", "It went well.", "Carry out step 2", "The disk was full.")
	if n := strings.Count(told, "another agent's session"); n != 1 {
		t.Errorf("the model is told of the transfer %d times", n)
	}
	w.use(finish("completed", "Dusted."))
	w.use(finish("completed", "Locked."))
	w.rest()
	w.ExpectSteps("completed completed completed")
}

func TestAModelRevisesAPlanThatItIsHanded(t *testing.T) {
	plan := planOf("Sweep", "Dust")
	w := newWorld(t, llmtest.OpenAI).receive(plan)
	w.askAgent("Whose plan is this?")
	rig.Contains(t, w.hear().Text(), plan, "> Whose plan is this?")
	w.reply(llmtest.Say("Another agent's."))
	w.closed("question_answered", 1)
	w.admin.Comment(w.SessionID, "exit_plan_mode", "Dust", "With a rag.")
	w.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Free some space first."})
	rig.Contains(t, w.hear().Text(), plan, "requested more planning", "Free some space first.", "With a rag.", "1. [completed] Sweep", "The disk was full.")
	w.use(submit(planOf("Sweep", "Free some space", "Dust")))
	w.approve("auto")
	rig.Contains(t, w.hear().Text(), "Carry out step 2 of the approved plan now, and no other step: Free some space")
	w.ExpectSteps("completed running pending")
}
