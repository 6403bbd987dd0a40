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
	must(h.t, calls.Wait())
	return results
}

func TestRepeatedAndParallelCallsActOnce(t *testing.T) {
	h := newHost(t)
	h.submit("# Greet\n\n1. Write it\n").waits()
	for _, r := range h.parallel("submit_plan", rig.Fields{"plan": plan, "session": h.session}) {
		r.waits()
	}
	equal(t, []int{h.sessions(), h.now().Plan.Revision}, []int{1, 2})
	h.approve("auto")
	h.wait().is("approved")

	for _, r := range h.parallel("next_step", rig.Fields{"session": h.session}) {
		r.executes(1, 1)
	}
	h.WriteFile("a.txt", "")
	h.next().executes(1, 1, "repeats")
	h.wait().executes(1, 1, "Nothing was pending")
	for _, r := range h.parallel("finish_step", rig.Fields{"session": h.session, "status": "completed"}) {
		r.is("completed")
	}
	h.finish("failed").is("completed", "repeats")
	equal(t, []any{h.changed(1), h.step(2).Status}, []any{"a.txt added step", planmode.StepPending})
}

func TestASessionOutlivesItsProcesses(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	must(t, h.client.Close())
	h.approve("manual")
	h.start()
	h.wait().is("approved")
	h.next().waits()
	h.restart()
	h.choose("execute")
	h.finish("completed").fails("not been handed a step")
	h.wait().executes(1, 1)
	h.WriteFile("a.txt", "")
	h.restart()
	h.finish("completed").is("completed")
	equal(t, h.changed(1), "a.txt added step")

	h.next().waits()
	h.choose("execute")
	h.wait().executes(2, 1)
	h.WriteFile("b.txt", "")
	h.kill()
	h.cancel()
	h.start()
	equal(t, h.changed(2), "b.txt added step")
}

func TestAnOrderThatWasEndedIsNotHandedOver(t *testing.T) {
	h := newHost(t).approved("manual")
	h.next().waits()
	h.choose("execute")
	h.press("/interrupt", rig.Fields{"step": 1})
	h.wait().waits()
	h.choose("execute")
	h.cancel()
	h.wait().is("cancelled")
	h.finish("completed").is("cancelled")
}

func TestACancelledAttemptGetsItsDiffUnasked(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.WriteFile("a.txt", "")
	h.cancel()
	equal(t, h.changed(1), "a.txt added step")
	h.WriteFile("later.txt", "")
	h.finish("completed").is("cancelled")
	equal(t, rig.Listed(h.admin.Diff(h.session, "").Outside), "later.txt added")
}

func TestStepsAreStoppedSkippedAcceptedAndRevised(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.press("/interrupt", rig.Fields{"step": 1})
	h.finish("completed").is("failed", "was stopped")
	h.next().waits()
	h.choose("execute")
	h.wait().executes(1, 2)
	h.finish("failed").is("failed", "It is failed.")
	h.next().waits()
	h.press("/steps/1/accept", rig.Fields{})
	h.wait().executes(2, 1, "accepted it as it is")
	h.finish("failed").is("failed")
	h.next().waits()
	h.answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Do less."})
	equal(t, h.wait().is("revise", "Do less.", "exact titles", "submit_plan").Feedback, "Do less.")

	h.submit("# Greet\n\n1. Write `a.txt`\n2. Rest\n").waits()
	h.approve("manual")
	h.wait().is("approved")
	h.next().waits()
	h.call("ask_team", "question", "Anyone?").waits()
	h.choose("skip")
	h.next().is("done", "skipped step 2")
	equal(t, len(h.now().Pending), 0)
}

func TestAnAnswerDoesNotSendTheModelBackToAStoppedStep(t *testing.T) {
	h := newHost(t).inStepOne("auto")
	h.call("ask_team", "question", "Which?").waits()
	h.answer("ask_user", rig.Fields{"answers": []string{"That"}})
	h.wait().is("answered", "Go on")
	h.press("/interrupt", rig.Fields{"step": 1})
	equal(t, strings.Contains(h.wait().is("answered", "That", "Step 1 was stopped", "next_step").Next, "Go on"), false)
	h.next().waits()
}

func TestARevisionThatLeavesNoStepIsApproved(t *testing.T) {
	h := newHost(t).inStepOne("manual")
	h.finish("completed").is("completed")
	h.next().waits()
	h.answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Drop the rest."})
	h.wait().is("revise")
	h.submit("# Greet\n\n1. Write `a.txt`\n").waits()
	h.answer("exit_plan_mode", rig.Fields{"approved": true, "feedback": "Leave it there."})
	h.wait().is("approved", "Leave it there.")
	h.next().is("done")
}

func TestAStepIsUndoneOrFixedBetweenCalls(t *testing.T) {
	h := newHost(t).inStepOne("manual")
	h.WriteFile("a.txt", "")
	h.finish("completed").is("completed")
	h.next().waits()
	equal(t, h.admin.Undo(h.session, 1).Status, planmode.UndoDone)
	equal(t, h.has("a.txt"), false)

	// What a person writes before the model is back is not the step's.
	h.choose("execute")
	h.call("ask_team", "question", "Anyone?").waits() // time enough for a snapshot that should not be taken
	h.WriteFile("mine.txt", "")
	h.wait().executes(1, 2, "The user undid step 1")
	h.WriteFile("a.txt", "")
	h.finish("completed").is("completed")
	equal(t, h.changed(1), "a.txt added step")

	h.next().waits()
	h.press("/steps/1/redo", rig.Fields{"feedback": "Spell it right."})
	h.wait().executes(1, 3, "Spell it right.")
}

// heldCheck waits while the file "hold" is in the home folder, and fails unless a.txt exists.
const heldCheck = `if [ -e ~/hold ]; then echo $$ >~/pid.new; mv ~/pid.new ~/pid; fi; while [ -e ~/hold ]; do sleep 0.02; done; ls a.txt`

// holdCheck makes a call, and returns the process of the check that it starts.
func (h *host) holdCheck(call func() result) (pid int) {
	h.t.Helper()
	_ = os.Remove(filepath.Join(h.Home, "pid"))
	must(h.t, os.WriteFile(filepath.Join(h.Home, "hold"), nil, 0o600))
	r := call()
	rig.Eventually(h.t, "the check to start", func() bool {
		equal(h.t, r.State, "pending")
		text, _ := os.ReadFile(filepath.Join(h.Home, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		r = h.wait()
		return pid != 0
	})
	return pid
}

func (h *host) releaseCheck() { must(h.t, os.Remove(filepath.Join(h.Home, "hold"))) }

func TestACheckOutlastsACallAndOverrulesTheModel(t *testing.T) {
	h := newHost(t, "--check", heldCheck).inStepOne("auto")
	finish := func() result { return h.finish("completed") }
	h.holdCheck(finish)
	equal(t, finish().State, "pending")
	h.next().fails("still pending")
	h.submit(plan).fails("still pending")
	h.releaseCheck()
	h.wait().is("failed", "The check failed", "a.txt")

	h.next().waits()
	h.choose("execute")
	h.wait().executes(1, 2, "The check failed")
	h.WriteFile("a.txt", "")
	h.holdCheck(finish)
	h.restart()
	h.releaseCheck()
	h.wait().is("completed")
	equal(t, []any{h.step(1).Check.Status, h.changed(1)}, []any{planmode.CheckPassed, "a.txt added step"})

	h.next().executes(2, 1)
	h.WriteFile("b.txt", "")
	check := h.holdCheck(finish)
	h.cancel()
	h.wait().is("cancelled")
	equal(t, []any{rig.Alive(check), h.changed(2)}, []any{false, "b.txt added step"})
}

func TestAStepWhoseFirstCheckIsCutShortIsNotHandedOver(t *testing.T) {
	h := newHost(t, "--check", heldCheck).approved("auto")
	check := h.holdCheck(h.next)
	must(t, h.client.Close())
	equal(t, rig.Alive(check), false)
	h.releaseCheck()
	h.start()
	h.wait().waits()
	equal(t, h.step(1).Interrupted, true)
}

func TestNoDiffSendsNoFiles(t *testing.T) {
	h := newHost(t, "--no-diff")
	h.WriteFile("a.txt", "private\n")
	h.inStepOne("auto").finish("completed").is("completed")
	equal(t, len(h.now().Plan.Files), 0)
	contains(t, h.step(1).Untracked, "--no-diff")
}
