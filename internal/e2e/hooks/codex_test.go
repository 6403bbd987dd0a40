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
	rig.Equal(t, c.types("default", "Just work").passes().SystemMessage, "")
	c.before(edit).passes()
	rig.Equal(t, len(c.admin.Sessions()), 0)

	c.startPlanning()
	c.before(edit).denies("has not been approved")
	// A subagent is always in the default mode, which must not pass for a person leaving Plan mode.
	c.subagentRecords("task_started")
	c.fire("UserPromptSubmit", c.bySubagent(rig.Fields{"prompt": "Look around"})).passes()
	c.before(c.bySubagent(edit)).denies("has not been approved")
	c.before(c.bash("ls")).passes()
	rig.Equal(t, strings.Contains(c.Logged("user_message"), "Look around"), false)

	rig.Must(t, os.Remove(filepath.Join(c.Home, c.transcript)))
	rig.Contains(t, c.fire("UserPromptSubmit", rig.Fields{"prompt": "Go on"}).passes().SystemMessage, "cannot tell")
	c.server.Kill()
	c.before(edit).denies("has not been approved")
}

func TestCodexsYesStartsOnlyAnApprovedPlan(t *testing.T) {
	c := newCodex(t).startPlanning()
	waiting := c.proposes(plan)
	c.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Add a rollback."})
	waiting.instructs("Add a rollback.", "<proposed_plan>")
	// The plan that was sent back is still the turn's last, and is not put up again.
	c.record("response_item", rig.Fields{"type": "message", "role": "user", "content": []rig.Fields{{"text": "<hook_prompt>…"}}})
	c.stop("To which version?").passes()
	c.implements().holdsBack("has not approved")
	c.clears("cleared", plan).holdsBack("has not approved")

	c.types("plan", "The last one").passes()
	rig.Contains(t, c.proposes(strings.Repeat("x", planmode.MaxPlan+1)).passes().SystemMessage, "cannot be reviewed")
	waiting = c.proposes(plan)
	c.Question("exit_plan_mode")
	c.Cancel()
	rig.Contains(t, waiting.passes().SystemMessage, "cancelled")
	c.implements().holdsBack("has not approved")
	c.before(c.bash("ls")).plainly().denies("cancelled")
	c.permission(c.bash("ls")).plainly().denies("cancelled")
}

func TestCodexsApprovalEndsWithCancelOrMorePlanning(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{})
	rig.Equal(t, c.types("plan", "One more thing").passes().Specific.AdditionalContext, "")
	c.implements().holdsBack("has not approved")

	c.types("plan", "As it was").passes()
	c.approve(rig.Fields{}).Cancel()
	c.implements().holdsBack("cancelled")
}

func TestCodexTakesItsApprovalIntoOneClearedContext(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{"execution": "auto", "plan": "1. Do less\n2. Stop\n"})
	c.clears("another plan", "1. Something else\n").holdsBack("has not approved")
	c.Work, c.Home = c.Home, c.Work
	c.clears("another project", plan).holdsBack("has not approved")
	c.Work, c.Home = c.Home, c.Work

	rig.Contains(t, c.clears("cleared", plan).passes().Specific.AdditionalContext, "2. Stop", "Carry out step 1")
	c.stop("Done.").instructs("Carry out step 2")
	c.clears("again", plan).holdsBack("has not approved")
}

func TestAClearedContextLiftsNoOtherConversationsGate(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{"execution": "auto"})
	c.begin("same text")
	waiting := c.startPlanning().proposes(plan)
	waiting.Await("Waiting for a decision")
	rig.Contains(t, c.clears("cleared", plan).passes().Specific.AdditionalContext, "Carry out step 1")
	c.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Not twice."})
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
	c.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": feedback})
	var heard string
	for part := range 3 {
		if part > 0 {
			c.before(c.bash("ls")).denies("next part")
			stop = c.stop("Next.")
		}
		reason := stop.reply().Reason
		rig.Equal(t, len(reason) < 10_000, true)
		heard += reason
	}
	rig.Equal(t, strings.Count(heard, "é"), planmode.MaxFeedback)
	rig.Contains(t, heard, "<proposed_plan>")
	c.before(c.bash("ls")).passes()
}

func TestCodexRevisesWithoutPlanMode(t *testing.T) {
	c := newCodex(t).startPlanning().approve(rig.Fields{})
	first := c.implements()
	c.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Translate it first."})
	rig.Contains(t, first.passes().Specific.AdditionalContext, "Translate it first.", "<proposed_plan>")
	c.before(c.bash("ls")).denies("revised")
	// Codex would let a Stop hook send the model back for ever.
	rig.Contains(t, c.stop("I would rather not.").passes().SystemMessage, "has not revised")

	stop := c.stop("Very well.\n<proposed_plan>\n1. Translate it\n2. Write the file\n</proposed_plan>")
	c.Approve("auto")
	stop.instructs("step 1", "Translate it")
	rig.Equal(t, c.Now().Plan.Revision, 2)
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
	c.ExpectSteps("completed failed pending")
	c.before(c.bySubagent(c.bash("ls"))).denies("no step")
	c.Choose("execute")
	stop.instructs("attempt 2")
	c.stop("Done without it.").instructs("step 3")
}

func TestCodexsPermissionRequestNamesTheFilesAndEndsWithEsc(t *testing.T) {
	c := codexInStepOne(t)
	edit := c.patch("*** Update File: a", "*** Move to: ../b", "@@", "+*** Add File: text", "  *** Delete File: /c")
	c.before(with(edit, "cwd", "/elsewhere/sub")).passes()
	dialog := c.permission(edit)
	input := c.Question("approve_tool").Payload["input"].(map[string]any)
	rig.Equal(t, fmt.Sprint(input["files"], input["command"]), "[/c /elsewhere/sub/../b /elsewhere/sub/a] <nil>")
	c.Answer("approve_tool", rig.Fields{"approved": true})
	rig.Equal(t, dialog.plainly().reply().Specific.Decision.Behavior, "allow")

	dialog = c.permission(c.bash("make deploy"))
	dialog.Await("Waiting for a decision")
	dialog.Kill()
	c.fire("Interrupt", nil).passes()
	rig.Equal(t, c.Now().Plan.Steps[0].Interrupted, true)
	// The terminal showed no dialog, so nothing was answered there.
	rig.Equal(t, strings.Contains(c.Logged("call_closed"), "external"), false)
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
	c.Answer("approve_tool", rig.Fields{"approved": true, "allow": "edits"})
	rig.Equal(t, first.plainly().reply().Specific.Decision.Behavior, "allow")
	rig.Equal(t, request("*** Update File: a", "*** Move to: b").plainly().reply().Specific.Decision.Behavior, "allow")

	for _, target := range []string{"../b", "link/../b", ".codex/hooks.json"} {
		dialog := request("*** Update File: a", "*** Move to: "+target)
		c.Answer("approve_tool", rig.Fields{"approved": false})
		rig.Equal(t, dialog.plainly().reply().Specific.Decision.Behavior, "deny")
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
	rig.Equal(t, strings.Contains(c.Logged("setup_declared"), "checked"), false)
}
