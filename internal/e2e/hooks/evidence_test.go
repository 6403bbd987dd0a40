//go:build unix

package hooks_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestAStepHasItsDiffAndItsCheck(t *testing.T) {
	c := newTerminal(t)
	c.Env = append(c.Env, "PLANROOM_CHECK=! grep -H wrong *.txt")
	c.startPlanning().WriteFile("early.txt", "written while planning\n")
	use := c.exit("1. Write `greeting.txt`\n2. Announce it\n")
	waiting := c.before(use)
	review := c.Question("exit_plan_mode")
	rig.Equal(t, rig.Listed(c.admin.Diff(c.SessionID, "").Outside), "early.txt added")
	// Nothing confines a hook's check, so only the person at the terminal chooses it.
	status, _ := c.admin.Try(http.MethodPost, "/sessions/"+c.SessionID+"/responses", review.Response(rig.Fields{"approved": true, "check": "make"}), nil)
	rig.Equal(t, status, http.StatusConflict)
	c.admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})
	waiting.passes()
	c.permission(use).reply()
	c.mode = "acceptEdits"
	c.after(use, rig.Fields{})

	c.stop("Ready.").instructs("step 1")
	c.WriteFile("greeting.txt", "wrong\n")
	stop := c.stop("All is well.")
	c.Choose("execute")
	stop.instructs("attempt 2", "greeting.txt:wrong")
	c.WriteFile("stray.txt", "")
	stop = c.stop("All is well again.")
	c.Question("confirm_step")
	rig.Equal(t, c.Now().Plan.Steps[0].Findings(), "Step 1 changed 2 files, 1 not in the plan. Check failed.")
	c.admin.Do(http.MethodPost, "/sessions/"+c.SessionID+"/steps/1/accept", nil, nil)
	stop.instructs("accepted", "Carry out step 2")

	c.WriteFile("unfinished.txt", "")
	c.run(c.bash("touch unfinished.txt"))
	c.Cancel()
	c.before(c.bash("ls")).halts()
	rig.Equal(t, rig.Listed(c.admin.Diff(c.SessionID, "step=2").Files), "unfinished.txt added no")
}

func TestCancelEndsACheck(t *testing.T) {
	c := newTerminal(t)
	c.Env = append(c.Env, "PLANROOM_CHECK=test -e stepped || exit 0; touch ../checking; sleep 300")
	c.startPlanning().approve(plan, rig.Fields{"execution": "auto"})
	c.stop("Ready.").instructs("step 1")
	c.WriteFile("stepped", "")
	stop := c.stop("Written.")
	rig.Eventually(t, "the check", func() bool { _, err := os.Stat(filepath.Join(c.Root, "checking")); return err == nil })
	c.Cancel()
	rig.Contains(t, stop.passes().SystemMessage, "cancelled")
	rig.Equal(t, rig.Listed(c.admin.Diff(c.SessionID, "step=1").Files), "stepped added")
}

func TestClosingClaudeCodeGivesItsStepADiff(t *testing.T) {
	c := inStepOne(t, "auto")
	c.WriteFile("half.txt", "")
	c.run(c.bash("touch half.txt"))
	c.fire("SessionEnd", nil).passes()
	rig.Equal(t, c.Now().Plan.Steps[0].Findings(), "Step 1 changed 1 file.")
}

func TestAStepThatWasDeniedOrLeftOpenStopsAuto(t *testing.T) {
	c := inStepOne(t, "auto")
	deny := func(feedback string) {
		use := c.bash("make deploy")
		c.before(use).passes()
		dialog := c.permission(use)
		c.Answer("approve_tool", rig.Fields{"approved": false, "feedback": feedback})
		dialog.denies("denied")
	}
	for _, attempt := range []struct {
		work           func()
		reply, summary string
	}{
		{func() { deny(""); c.run(c.bash("ls")) }, "Deployed.", "not allowed to do this: make deploy"},
		{func() { deny("Use make stage.") }, "Deployed.", "not allowed to do this: make deploy"},
		// A tool that the person's own rules refuse never reports back.
		{func() { c.before(c.bash("cat .env")).passes() }, "Read.", "not allowed to do this: cat .env"},
		{func() {}, "", "without saying"},
		{func() {}, "STEP NEEDS AN ANSWER: Which host?", "Which host?"},
	} {
		attempt.work()
		stop := c.stop(attempt.reply)
		c.Question("confirm_step")
		rig.Equal(t, c.Now().Plan.Steps[0].Status, planmode.StepFailed)
		c.Choose("execute")
		stop.instructs(attempt.summary, "STEP NEEDS AN ANSWER")
	}
	deny("Use make stage.")
	c.run(c.bash("make stage"))
	c.stop("Staged.").instructs("step 2")
}

func TestAStepWhoseToolAnOutageRefusedHasFailed(t *testing.T) {
	c := inStepOne(t, "auto")
	refuse := func() {
		c.server.Kill()
		undo := c.impatient("300ms")
		c.before(c.bash("make")).failsClosed(c.server.URL)
		undo()
		c.server.Restart()
	}
	refuse()
	c.run(c.bash("make"))
	c.stop("Made, at the second try.").instructs("step 2")
	refuse()
	stop := c.stop("Planroom is away, so I stopped.")
	c.Question("confirm_step")
	c.ExpectSteps("completed failed pending")
	c.Choose("execute")
	stop.instructs("not allowed to do this: make")
}

// Claude Code fires no event for a tool that a rule about a path refuses.
func TestADenialInTheTranscriptCountsOnlyForItsOwnAttempt(t *testing.T) {
	c := newTerminal(t).startPlanning()
	refuse := func(path, source string) {
		c.transcribe("assistant", rig.Fields{"type": "tool_use", "id": path, "name": "Write", "input": rig.Fields{"file_path": path}})
		c.transcribe("user", rig.Fields{"type": "tool_result", "tool_use_id": path},
			rig.Fields{"permissionDecision": rig.Fields{"decision": "reject", "source": source}})
	}
	refuse("while-planning", "config")
	c.approve(plan, rig.Fields{"execution": "auto"})
	c.stop("Ready.").instructs("step 1")
	refuse("heard-of-already", "hook")
	c.stop("Written.").instructs("step 2")

	refuse("locked", "config")
	stop := c.stop("Checked.")
	c.Choose("execute")
	stop.instructs("not allowed to do this: Write locked")
	refuse("locked-still", "config")
	c.prompt("Leave that file alone")
	c.stop("STEP DONE").instructs("step 3")
}
