//go:build unix

package hooks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestCodexEditsNothingWhileItPlans(t *testing.T) {
	c := newCodex(t)
	edit := c.patch("*** Add File: a", "+x")
	equal(t, c.types("default", "Just work").passes().SystemMessage, "")
	c.before(edit).passes()
	equal(t, len(c.sessions()), 0)

	c.startPlanning()
	c.before(edit).denies("has not been approved")
	// A subagent is always in the default mode, which must not pass for a person leaving Plan mode.
	c.subagentRecords("task_started")
	c.fire("UserPromptSubmit", c.bySubagent(rig.Fields{"prompt": "Look around"})).passes()
	c.before(c.bySubagent(edit)).denies("has not been approved")
	c.before(c.bash("ls")).passes()
	equal(t, strings.Contains(c.log("user_message"), "Look around"), false)

	must(t, os.Remove(filepath.Join(c.Home, c.transcript)))
	contains(t, c.fire("UserPromptSubmit", rig.Fields{"prompt": "Go on"}).passes().SystemMessage, "cannot tell")
	c.server.Kill()
	c.before(edit).denies("has not been approved")
}

func TestCodexsYesStartsOnlyAnApprovedPlan(t *testing.T) {
	c := newCodex(t).startPlanning()
	waiting := c.proposes(plan)
	c.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Add a rollback."})
	waiting.instructs("Add a rollback.", "<proposed_plan>")
	// The plan that was sent back is still the turn's last, and is not put up again.
	c.record("response_item", rig.Fields{"type": "message", "role": "user", "content": []rig.Fields{{"text": "<hook_prompt>…"}}})
	c.stop("To which version?").passes()
	c.implements().holdsBack("has not approved")
	c.clears("cleared", plan).holdsBack("has not approved")

	c.types("plan", "The last one").passes()
	contains(t, c.proposes(strings.Repeat("x", planmode.MaxPlan+1)).passes().SystemMessage, "cannot be reviewed")
	waiting = c.proposes(plan)
	c.question("exit_plan_mode")
	c.cancel()
	contains(t, waiting.passes().SystemMessage, "cancelled")
	c.implements().holdsBack("has not approved")
	c.before(c.bash("ls")).plainly().denies("cancelled")
	c.permission(c.bash("ls")).plainly().denies("cancelled")
}

func TestCodexsApprovalEndsWithCancelOrMorePlanning(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{})
	equal(t, c.types("plan", "One more thing").passes().Specific.AdditionalContext, "")
	c.implements().holdsBack("has not approved")

	c.types("plan", "As it was").passes()
	c.approve(rig.Fields{}).cancel()
	c.implements().holdsBack("cancelled")
}

func TestCodexTakesItsApprovalIntoOneClearedContext(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{"execution": "auto", "plan": "1. Do less\n2. Stop\n"})
	c.clears("another plan", "1. Something else\n").holdsBack("has not approved")
	c.Work, c.Home = c.Home, c.Work
	c.clears("another project", plan).holdsBack("has not approved")
	c.Work, c.Home = c.Home, c.Work

	contains(t, c.clears("cleared", plan).passes().Specific.AdditionalContext, "2. Stop", "Carry out step 1")
	c.stop("Done.").instructs("Carry out step 2")
	c.clears("again", plan).holdsBack("has not approved")
}

func TestAClearedContextLiftsNoOtherConversationsGate(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{"execution": "auto"})
	c.begin("same text")
	waiting := c.startPlanning().proposes(plan)
	waiting.Await("Waiting for a decision")
	contains(t, c.clears("cleared", plan).passes().Specific.AdditionalContext, "Carry out step 1")
	c.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Not twice."})
	waiting.instructs("Not twice.")
}

func TestAConversationThatGaveItsPlanAwayDoesNotImplementIt(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{"execution": "auto"})
	c.clears("cleared", plan).passes()
	c.begin("conversation")
	c.implements().holdsBack("has not approved")
	c.before(c.bash("ls")).denies("no earlier approval holds")
}

func TestCodexHearsALongInstructionInParts(t *testing.T) {
	c := newCodex(t).startPlanning()
	feedback := strings.Repeat("é", planmode.MaxFeedback)
	stop := c.proposes(plan)
	c.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": feedback})
	var heard string
	for part := range 3 {
		if part > 0 {
			c.before(c.bash("ls")).denies("next part")
			stop = c.stop("Next.")
		}
		reason := stop.reply().Reason
		equal(t, len(reason) < 10_000, true)
		heard += reason
	}
	equal(t, strings.Count(heard, "é"), planmode.MaxFeedback)
	contains(t, heard, "<proposed_plan>")
	c.before(c.bash("ls")).passes()
}

func TestCodexRevisesWithoutPlanMode(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{})
	first := c.implements()
	c.answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Translate it first."})
	contains(t, first.passes().Specific.AdditionalContext, "Translate it first.", "<proposed_plan>")
	c.before(c.bash("ls")).denies("revised")
	// Codex would let a Stop hook send the model back for ever.
	contains(t, c.stop("I would rather not.").passes().SystemMessage, "has not revised")

	stop := c.stop("Very well.\n<proposed_plan>\n1. Translate it\n2. Write the file\n</proposed_plan>")
	c.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto"})
	stop.instructs("step 1", "Translate it")
	equal(t, c.now().Plan.Revision, 2)
}

func TestCodexIsRemindedOnceOfItsSubagents(t *testing.T) {
	c := codexInStepOne(t)
	c.subagentRecords("task_started")
	c.fire("SubagentStart", c.bySubagent(rig.Fields{})).passes()
	c.stop("It is in hand.").instructs("still at work")
	c.subagentRecords("task_complete")
	// A tool that fails, or goes on running, has no event at its end. It was not denied.
	c.before(c.bash("sleep 100")).passes()
	c.stop("Done.").instructs("step 2")

	c.subagentRecords("task_started")
	c.stop("It is in hand.").instructs("still at work")
	stop := c.stop("It really is.")
	stop.Await("Waiting for a decision")
	c.expectSteps("completed failed pending")
	c.before(c.bySubagent(c.bash("ls"))).denies("no step")
	c.choose("execute")
	stop.instructs("attempt 2")
	c.stop("Done without it.").instructs("step 3")
}

func TestCodexsPermissionRequestNamesTheFilesAndEndsWithEsc(t *testing.T) {
	c := codexInStepOne(t)
	edit := c.patch("*** Update File: a", "*** Move to: ../b", "@@", "+*** Add File: text", "  *** Delete File: /c")
	c.before(with(edit, "cwd", "/elsewhere/sub")).passes()
	dialog := c.permission(edit)
	input := c.question("approve_tool").Payload["input"].(map[string]any)
	equal(t, fmt.Sprint(input["files"], input["command"]), "[/c /elsewhere/sub/../b /elsewhere/sub/a] <nil>")
	c.answer("approve_tool", rig.Fields{"approved": true})
	equal(t, dialog.plainly().reply().Specific.Decision.Behavior, "allow")

	dialog = c.permission(c.bash("make deploy"))
	dialog.Await("Waiting for a decision")
	dialog.Kill()
	c.fire("Interrupt", nil).passes()
	equal(t, c.now().Plan.Steps[0].Interrupted, true)
	// The terminal showed no dialog, so nothing was answered there.
	equal(t, strings.Contains(c.log("call_closed"), "external"), false)
	c.before(c.bash("ls")).denies("no step")
}

func TestAllowedEditsCoverAPatchOnlyIfAllItsFilesAreInside(t *testing.T) {
	c := codexInStepOne(t)
	request := func(lines ...string) hook {
		edit := c.patch(lines...)
		c.before(edit).passes()
		return c.permission(edit)
	}
	first := request("*** Add File: a")
	c.answer("approve_tool", rig.Fields{"approved": true, "allow": "edits"})
	equal(t, first.plainly().reply().Specific.Decision.Behavior, "allow")
	equal(t, request("*** Update File: a", "*** Move to: b").plainly().reply().Specific.Decision.Behavior, "allow")

	for _, target := range []string{"../b", "link/../b", ".codex/hooks.json"} {
		dialog := request("*** Update File: a", "*** Move to: "+target)
		c.answer("approve_tool", rig.Fields{"approved": false})
		equal(t, dialog.plainly().reply().Specific.Decision.Behavior, "deny")
	}
}

func TestCodexsHookIgnoresAnotherTerminalsVariables(t *testing.T) {
	c := newCodex(t)
	c.Env = append(c.Env, "PLANROOM_CHECK=touch checked", "PLANROOM_PATIENCE=never")
	c.startPlanning().approve(rig.Fields{})
	waiting := c.implements()
	waiting.Await("Waiting for a decision")
	waiting.Kill()
	c.awaitNoCard()
	equal(t, strings.Contains(c.log("setup_declared"), "checked"), false)
}
