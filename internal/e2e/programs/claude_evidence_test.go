//go:build agents

package programs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// withRules starts Claude Code for a person who allows a few commands, and forbids make and any change to locked.txt.
func withRules(program string) *exec.Cmd {
	const rules = `{"permissions":{"allow":["Bash(git checkout:*)","Bash(false)","Bash(sleep:*)"],"deny":["Bash(make:*)","Edit(./locked.txt)"]}}`
	return headless(program, "--permission-mode", "acceptEdits", "--settings", rules)
}

func (r *claudeRoom) runs(command string, cues ...string) {
	r.t.Helper()
	r.uses("Bash", rig.Fields{"command": command})
	r.hears(cues...)
}

func (r *claudeRoom) edits(path, old, replacement, cue string) {
	r.t.Helper()
	r.uses("Edit", rig.Fields{"file_path": path, "old_string": old, "new_string": replacement})
	r.hears(cue)
}

func TestClaudeCodesStepHasItsDiffAndItsCheck(t *testing.T) {
	const check = `echo "it's checked in $PWD"; ! grep -H wrong shop/prices.txt`
	r := startClaude(t, withRules, "--check", check)
	if err := os.Mkdir(filepath.Join(r.Work, "shop"), 0o700); err != nil {
		t.Fatal(err)
	}
	prices := r.WriteFile("shop/prices.txt", "tea 2\nbun 3\n")
	r.WriteFile("shop/stock.txt", "tea\n")
	r.WriteFile("test.txt", "a test\n")
	r.Commit()

	// From here on each event's cwd is the subfolder, which must not pass for the workspace.
	r.types("Raise the prices")
	r.hears("Raise the prices")
	r.runs("cd shop")
	r.uses("EnterPlanMode", rig.Fields{})
	r.hears()
	r.submits("# Prices\n\n1. Edit `shop/prices.txt`\n2. Count `shop/stock.txt`\n")
	r.approve("auto")
	r.hears("Carry out step 1")
	r.edits(prices, "tea 2", "tea wrong", "successfully")
	r.runs("echo bun >> stock.txt; echo astray > stray.txt; rm ../test.txt")
	r.says("All is well.")

	failed := r.expectFailure(1, "it's checked in "+r.Work+"\n")
	want := planmode.Check{Command: check, Status: planmode.CheckFailed, ExitCode: 1, Before: planmode.CheckPassed}
	if failed.Check == nil || *failed.Check != want {
		t.Errorf("the check is %+v, want %+v", failed.Check, want)
	}
	expectDiff(t, r.server.Admin, r.id(), 1,
		"shop/stray.txt added no, test.txt deleted no, shop/prices.txt modified step, shop/stock.txt modified plan",
		"+astray|-a test|-tea 2|+tea wrong|+bun", planmode.Counts{Files: 4, Additions: 3, Deletions: 2, Unplanned: 2})
	if got := r.team().Now().Workspace; got.Folder != r.Work || got.Branch != "main" {
		t.Errorf("the workspace is %+v", got)
	}

	r.team().Choose("execute")
	r.hears("attempt 2", "exit code 1", "shop/prices.txt:tea wrong")
	r.edits(prices, "tea wrong", "tea 4", "successfully")
	r.runs("rm stray.txt; git checkout stock.txt ../test.txt")
	r.says("Mended.")
	r.hears("Carry out step 2")
	expectDiff(t, r.server.Admin, r.id(), 1, "shop/prices.txt modified step", "-tea 2|+tea 4", planmode.Counts{Files: 1, Additions: 1, Deletions: 1})
	if step := r.team().Now().Plan.Steps[0]; step.Status != planmode.StepCompleted || step.Check == nil || step.Check.Failed() {
		t.Errorf("after Retry the step is %+v", step)
	}
	r.says("There is tea.")
	r.rests(1)
	expectDiff(t, r.server.Admin, r.id(), 2, "", "", planmode.Counts{})
}

// The hook takes a tool that starts and never ends for a denied one, so this
// holds Claude Code to ending every other.
func TestClaudeCodesStepFailsForADenialButNotForAFailedTool(t *testing.T) {
	r := startClaude(t, withRules)
	notes, missing := r.WriteFile("notes.txt", "one\n"), filepath.Join(r.Work, "missing.txt")
	r.types("Make the files")
	r.hears("Make the files")
	r.uses("EnterPlanMode", rig.Fields{})
	r.hears()
	r.runs("make early", "denied") // which is no step's failure
	r.submits(filesPlan("nothing", "more"))
	r.approve("auto")
	r.hears("Carry out step 1")

	r.edits(notes, "two", "three", "not found")
	r.runs("false", "Exit code 1")
	r.uses("Bash", rig.Fields{"command": "sleep 300", "run_in_background": true})
	r.hears("running in background")
	r.replies <- llmtest.Reply{Calls: []llm.Call{
		llmtest.Call("Bash", rig.Fields{"command": "ls missing.txt"}), llmtest.Call("Read", rig.Fields{"file_path": missing}),
		llmtest.Call("Read", rig.Fields{"file_path": notes}), llmtest.Call("Read", nil), llmtest.Call("NoSuchTool", nil),
	}}
	r.hears("cannot access", "File does not exist", "InputValidationError", "No such tool")
	r.uses("ExitPlanMode", rig.Fields{})
	r.hears("not in plan mode")

	r.uses("Agent", rig.Fields{"description": "Look", "prompt": "Look for the file", "subagent_type": "general-purpose", "run_in_background": false})
	r.hears("Look for the file")
	r.uses("Read", rig.Fields{"file_path": missing})
	r.hears("File does not exist")
	r.says("The subagent found nothing.")
	r.hears("The subagent found nothing.")
	r.says("There was nothing to write.")
	r.hears("Carry out step 2")

	r.runs("make deploy", "denied")
	r.says("Deployed.")
	r.expectFailure(2, "not allowed to do this: make deploy")
	r.team().Choose("execute")
	r.hears("not allowed to do this: make deploy")

	// No hook hears of this one.
	r.writes("locked.txt")
	r.hears("denied by your permission settings")
	r.says("Written.")
	r.expectFailure(2, "not allowed to do this: Write "+filepath.Join(r.Work, "locked.txt"))
	r.team().Choose("execute")
	r.hears("attempt 3")
	r.writes("more")
	r.hears("successfully")
	r.says("Wrote more")
	r.expectPlan(planmode.PlanCompleted)
	r.rests(1)
}
