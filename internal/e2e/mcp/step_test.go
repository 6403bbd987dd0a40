//go:build unix

package mcp_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// parallel makes one call several times at once.
func (h *host) parallel(tool string, arguments rig.Fields) (results [4]result) {
	h.t.Helper()
	var calls errgroup.Group
	for i := range results {
		calls.Go(func() (err error) {
			results[i], err = h.try(tool, arguments)
			return err
		})
	}
	rig.Must(h.t, calls.Wait())
	return results
}

func TestRepeatedAndParallelCallsActOnce(t *testing.T) {
	h := newHost(t)
	h.submit("# Greet\n\n1. Write it\n").waits()
	for _, r := range h.parallel("submit_plan", rig.Fields{"plan": plan, "session": h.SessionID}) {
		r.waits()
	}
	rig.Equal(t, []int{len(h.admin.Sessions()), h.Now().Plan.Revision}, []int{1, 2})
	h.Approve("auto")
	h.wait().is("approved")

	for _, r := range h.parallel("next_step", rig.Fields{"session": h.SessionID}) {
		r.executes(1, 1)
	}
	h.WriteFile("a.txt", "")
	h.next().executes(1, 1, "repeats")
	h.wait().executes(1, 1, "Nothing was pending")
	for _, r := range h.parallel("finish_step", rig.Fields{"session": h.SessionID, "status": "completed"}) {
		r.is("completed")
	}
	h.finish("failed").is("completed", "repeats")
	rig.Equal(t, []any{h.changed(1), h.step(2).Status}, []any{"a.txt added step", planmode.StepPending})
}

func TestASessionOutlivesItsProcesses(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	rig.Must(t, h.client.Close())
	h.Approve("manual")
	h.start()
	h.wait().is("approved")
	h.next().waits()
	h.restart()
	h.Choose("execute")
	h.finish("completed").fails("not been handed a step")
	h.wait().executes(1, 1)
	h.WriteFile("a.txt", "")
	h.restart()
	h.finish("completed").is("completed")
	rig.Equal(t, h.changed(1), "a.txt added step")

	h.next().waits()
	h.Choose("execute")
	h.wait().executes(2, 1)
	h.WriteFile("b.txt", "")
	h.kill()
	h.Cancel()
	h.start()
	rig.Equal(t, h.changed(2), "b.txt added step")
}

func TestAnOrderThatWasEndedIsNotHandedOver(t *testing.T) {
	h := newHost(t).approved("manual")
	h.next().waits()
	h.Choose("execute")
	h.Post("interrupt", rig.Fields{"step": 1})
	h.wait().waits()
	h.Choose("execute")
	h.Cancel()
	h.wait().is("cancelled")
	h.finish("completed").is("cancelled")
}

func TestACancelledAttemptGetsItsDiffUnasked(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.WriteFile("a.txt", "")
	h.Cancel()
	rig.Equal(t, h.changed(1), "a.txt added step")
	h.WriteFile("later.txt", "")
	h.finish("completed").is("cancelled")
	rig.Equal(t, rig.Listed(h.admin.Diff(h.SessionID, "").Outside), "later.txt added")
}

func TestStepsAreStoppedSkippedAcceptedAndRevised(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.Post("interrupt", rig.Fields{"step": 1})
	h.finish("completed").is("failed", "was stopped")
	h.next().waits()
	h.Choose("execute")
	h.wait().executes(1, 2)
	h.finish("failed").is("failed", "It is failed.")
	h.next().waits()
	h.Post("steps/1/accept", rig.Fields{})
	h.wait().executes(2, 1, "accepted it as it is")
	h.finish("failed").is("failed")
	h.next().waits()
	h.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Do less."})
	rig.Equal(t, h.wait().is("revise", "Do less.", "exact titles", "submit_plan").Feedback, "Do less.")

	h.submit("# Greet\n\n1. Write `a.txt`\n2. Rest\n").waits()
	h.Approve("manual")
	h.wait().is("approved")
	h.next().waits()
	h.call("ask_team", "question", "Anyone?").waits()
	h.Choose("skip")
	h.next().is("done", "skipped step 2")
	rig.Equal(t, len(h.Now().Pending), 0)
}

func TestAnAnswerDoesNotSendTheModelBackToAStoppedStep(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.call("ask_team", "question", "Which?").waits()
	h.Answer("ask_user", rig.Fields{"answers": []string{"That"}})
	h.wait().is("answered", "Go on")
	h.Post("interrupt", rig.Fields{"step": 1})
	rig.Equal(t, strings.Contains(h.wait().is("answered", "That", "Step 1 was stopped", "next_step").Next, "Go on"), false)
	h.next().waits()
}

func TestARevisionThatLeavesNoStepIsApproved(t *testing.T) {
	h := newHost(t).inStepOne("manual")
	h.finish("completed").is("completed")
	h.next().waits()
	h.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Drop the rest."})
	h.wait().is("revise")
	h.submit("# Greet\n\n1. Write `a.txt`\n").waits()
	h.Answer("exit_plan_mode", rig.Fields{"approved": true, "feedback": "Leave it there."})
	h.wait().is("approved", "Leave it there.")
	h.next().is("done")
}

func TestAStepIsUndoneOrFixedBetweenCalls(t *testing.T) {
	h := newHost(t).inStepOne("manual")
	h.WriteFile("a.txt", "")
	h.finish("completed").is("completed")
	h.next().waits()
	rig.Equal(t, h.admin.Undo(h.SessionID, 1).Status, planmode.UndoDone)
	rig.Equal(t, h.Has("a.txt"), false)

	// What a person writes before the model is back is not the step's.
	h.Choose("execute")
	// Asking takes time enough for a snapshot that should not be taken. A wait for its outcome would be handed the step.
	rig.Equal(t, h.call("ask_team", "question", "Anyone?").State, "pending")
	h.Question("ask_user")
	h.WriteFile("mine.txt", "")
	h.wait().executes(1, 2, "The user undid step 1")
	h.WriteFile("a.txt", "")
	h.finish("completed").is("completed")
	rig.Equal(t, h.changed(1), "a.txt added step")

	h.next().waits()
	h.Post("steps/1/redo", rig.Fields{"feedback": "Spell it right."})
	h.wait().executes(1, 3, "Spell it right.")
}

// heldCheck waits while the file "hold" is in the home folder, and fails unless a.txt exists.
const heldCheck = `if [ -e ~/hold ]; then echo $$ >~/pid.new; mv ~/pid.new ~/pid; fi; while [ -e ~/hold ]; do sleep 0.02; done; ls a.txt`

// holdCheck makes a call, and returns the process of the check that it starts.
func (h *host) holdCheck(call func() result) (pid int) {
	h.t.Helper()
	_ = os.Remove(filepath.Join(h.Home, "pid"))
	rig.Must(h.t, os.WriteFile(filepath.Join(h.Home, "hold"), nil, 0o600))
	r := call()
	rig.Eventually(h.t, "the check to start", func() bool {
		rig.Equal(h.t, r.State, "pending")
		text, _ := os.ReadFile(filepath.Join(h.Home, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		r = h.wait()
		return pid != 0
	})
	return pid
}

func (h *host) releaseCheck() { rig.Must(h.t, os.Remove(filepath.Join(h.Home, "hold"))) }

func TestACheckOutlastsACallAndOverrulesTheModel(t *testing.T) {
	h := newHost(t, "--check", heldCheck).inStepOne("auto")
	finish := func() result { return h.finish("completed") }
	h.holdCheck(finish)
	rig.Equal(t, finish().State, "pending")
	h.next().fails("still pending")
	h.submit(plan).fails("still pending")
	h.releaseCheck()
	h.wait().is("failed", "The check failed", "a.txt")

	h.next().waits()
	h.Choose("execute")
	h.wait().executes(1, 2, "The check failed")
	h.WriteFile("a.txt", "")
	h.holdCheck(finish)
	h.restart()
	h.releaseCheck()
	h.wait().is("completed")
	rig.Equal(t, []any{h.step(1).Check.Status, h.changed(1)}, []any{planmode.CheckPassed, "a.txt added step"})

	h.next().executes(2, 1)
	h.WriteFile("b.txt", "")
	check := h.holdCheck(finish)
	h.Cancel()
	h.wait().is("cancelled")
	rig.Equal(t, []any{rig.Alive(check), h.changed(2)}, []any{false, "b.txt added step"})
}

func TestAStepWhoseFirstCheckIsCutShortIsNotHandedOver(t *testing.T) {
	h := newHost(t, "--check", heldCheck).approved("auto")
	check := h.holdCheck(h.next)
	rig.Must(t, h.client.Close())
	rig.Equal(t, rig.Alive(check), false)
	h.releaseCheck()
	h.start()
	h.wait().waits()
	rig.Equal(t, h.step(1).Interrupted, true)
}

func TestNoDiffSendsNoFiles(t *testing.T) {
	h := newHost(t, "--no-diff")
	h.WriteFile("a.txt", "private\n")
	h.inStepOne("auto").finish("completed").is("completed")
	rig.Equal(t, len(h.Now().Plan.Files), 0)
	rig.Contains(t, h.step(1).Untracked, "--no-diff")
}
