//go:build unix

package agents_test

import (
	"testing"

	"planroom/internal/e2e/rig"
)

// midStep returns a session whose first step of two is running, in Auto.
func (w *world) midStep() (s session, awaitEnd func()) {
	w.t.Helper()
	s = w.propose(planOf(lingering, "echo later >> runs")).approve("auto")
	return s, awaitChild(w.t, w.Machine)
}

// expectInterrupted checks that midStep's session waits for a person, and that
// a retry then finishes it.
func (w *world) expectInterrupted(s session) {
	w.t.Helper()
	s.Question("confirm_step")
	s.ExpectSteps("failed pending")
	if !s.firstStep().Interrupted {
		w.t.Errorf("the step is %+v, want it interrupted", s.firstStep())
	}
	w.ExpectFile("runs", "ran\n")
	s.Choose("execute")
	s.rest().ExpectSteps("completed completed")
	w.ExpectFile("runs", "ran\nran\nlater\n")
}

func TestCancelEndsACommandAndItsChildren(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	s.Cancel()
	awaitEnd()

	s.Post("messages", rig.Fields{"text": planOf("echo new >> runs"), "plan_mode": true})
	s.approve("auto").rest()
	w.ExpectFile("runs", "ran\nnew\n")
}

func TestNewPlanEndsTheRunningOne(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	s.Post("messages", rig.Fields{"text": planOf("echo new >> runs"), "plan_mode": true})
	awaitEnd()
	s.approve("auto").rest()
	w.ExpectFile("runs", "ran\nnew\n")
}

func TestMarkingAStepInterruptedEndsItsCommand(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	s.Post("interrupt", rig.Fields{"step": 1})
	awaitEnd()
	w.expectInterrupted(s)
}

func TestKilledRunnersStepIsInterruptedAndNotRerun(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	w.runner.Kill()
	awaitEnd()
	w.startRunner()
	w.expectInterrupted(s)
}

func TestStoppedRunnerReportsItsStep(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	if code := w.runner.Interrupt(); code != 0 {
		t.Errorf("Ctrl-C gave exit status %d", code)
	}
	awaitEnd()
	// The runner does not stay for the reply of a slow server.
	rig.Eventually(t, "the runner's report", func() bool { return s.firstStep().Interrupted })
	s.ExpectSteps("failed pending")
	w.startRunner()
	w.expectInterrupted(s)
}

func TestReplacedRunnerStops(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	old := w.runner
	w.startRunner()
	if code := old.Wait(); code != 2 {
		t.Errorf("the replaced runner's exit status is %d", code)
	}
	rig.Contains(t, old.Stderr(), "another runner has taken")
	awaitEnd()
	w.expectInterrupted(s)
}

func TestStoredResultIsNoOrderToARestartedRunner(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo ran >> runs")).approve("manual")
	question := s.Question("confirm_step")
	w.runner.Kill()
	w.admin.Respond(question, rig.Fields{"action": "execute"})
	w.startRunner()
	s.Question("confirm_step")
	s.ExpectSteps("failed")
	w.ExpectFile("runs", "")
}

func TestWaitingCallsOutliveTheRunner(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo ran >> runs"))
	review := s.Question("exit_plan_mode")
	w.runner.Kill()
	w.admin.Respond(review, rig.Fields{"approved": true})
	w.startRunner()

	question := s.Question("confirm_step")
	w.runner.Kill()
	before := s.Now().Seq
	w.startRunner()
	rig.Eventually(t, "the new runner's claim", func() bool { return s.Now().Seq > before })
	w.admin.Respond(question, rig.Fields{"action": "execute"})
	s.rest().ExpectSteps("completed")
	w.ExpectFile("runs", "ran\n")
}

func TestQuestionAboutAnInterruptedStepIsWithdrawn(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("")).approve("auto")
	question := s.Question("ask_user")
	w.runner.Kill()
	w.startRunner()
	if call := w.admin.AwaitResult(s.SessionID, question.ToolCallID); call.State != "cancelled" {
		t.Errorf("the question is %s", call.State)
	}
}
