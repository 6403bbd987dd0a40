//go:build agents

package programs_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestClaudeCodeHearsFeedbackAndCarriesOutAnEdit(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	r.plans(filesPlan("a"))
	r.team().Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Write b too"})
	r.hears("requested more planning", "Write b too")
	r.agent.Await(regexp.QuoteMeta(r.server.Admin.Sessions()[0].URL))
	r.submits(filesPlan("a", "b"))

	review := r.team().Question("exit_plan_mode")
	r.server.Restart()
	r.expectFiles()
	edited := filesPlan("a", "c")
	r.server.Admin.Respond(review, rig.Fields{"approved": true, "execution": "auto", "plan": edited, "feedback": "Mind the logs"})
	r.hears("2. Write c", "Mind the logs")
	if saved, err := os.ReadFile(r.planFile()); string(saved) != edited {
		t.Errorf("the plan file holds %q (%v)", saved, err)
	}
	r.says("Ready.")
	r.carriesOut(1, "a")
	r.carriesOut(2, "c")
	r.rests(1)

	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles("a", "c")
	r.expectReviews(planmode.ReviewRejected, planmode.ReviewSuperseded, planmode.ReviewApproved)
	r.expectEvent(planmode.EventUserMessage, "Make the files")
	r.expectEvent(planmode.EventToolCompleted, `"Write"`)
	r.expectEvent(planmode.EventAssistantMessage, "Wrote c")
}

// Twelve is more than the eight blocks in a row that Claude Code allows a Stop hook.
func TestClaudeCodeTakesTwelveManualSteps(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	names := strings.Fields("a b c d e f g h i j k l")
	r.plans(filesPlan(names...))
	r.team().Answer("exit_plan_mode", rig.Fields{"approved": true})
	r.hears("approved the plan")
	r.writes("early")
	r.hears("no step of the approved plan is open")
	r.says("Ready.")
	for i, name := range names {
		step := r.team().Question("confirm_step")
		r.expectFiles(names[:i]...)
		r.server.Admin.Respond(step, rig.Fields{"action": "execute"})
		r.carriesOut(i+1, name)
	}
	r.rests(1)
	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles(names...)
}

func TestClaudeCodeRevisesMidRunAndIsCancelled(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	r.plans(filesPlan("a", "b"))
	r.approve("manual")
	r.team().Choose("execute")
	r.carriesOut(1, "a")

	r.team().Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Not b, but c and d"})
	r.hears("Not b, but c and d")
	r.writes("b")
	r.hears("Planroom refuses other tools")
	r.uses("EnterPlanMode", rig.Fields{})
	r.hears()
	r.submits(filesPlan("a", "c", "d"))
	r.approve("auto")
	r.carriesOut(2, "c")

	r.hears("Carry out step 3")
	r.team().Cancel()
	r.writes("d")
	r.rests(1)
	r.expectPlan(planmode.PlanCancelled)
	r.expectFiles("a", "c")
	r.expectReviews(planmode.ReviewApproved, planmode.ReviewApproved)

	// The terminal is the person's again once they write.
	r.types("Just write e")
	r.hears("Just write e", "no earlier approval holds")
	r.writes("e")
	r.hears("successfully")
	r.says("Wrote e")
	r.rests(2)
	r.expectFiles("a", "c", "e")
}

func TestClaudeCodeWorksButApprovesNothingWithTheServerDown(t *testing.T) {
	r := newClaudeRoom(t, "acceptEdits", "PLANROOM_PATIENCE=6s")
	r.types("Write a")
	r.hears("Write a")
	r.writes("a")
	r.hears("successfully")
	if sent := r.server.Admin.Sessions(); len(sent) > 0 {
		t.Errorf("work that never planned was sent: %+v", sent)
	}
	r.server.Kill()
	r.writes("b")
	r.hears("successfully")

	r.uses("EnterPlanMode", rig.Fields{})
	r.hears()
	r.submits(filesPlan("c"))
	r.hears("nothing is approved", "planroom connect claude --remove")
	if strings.Contains(r.agent.Stdout(), "can_use_tool") {
		t.Error("the plan fell through to the terminal's dialog")
	}

	r.server.Restart()
	r.uses("ExitPlanMode", rig.Fields{})
	r.team().Question("exit_plan_mode")
	r.team().Cancel()
	r.rests(1)
	r.expectFiles("a", "b")
	r.expectReviews(planmode.ReviewCancelled)
}

func TestClaudeCodesPermissionPromptsTakeTheFirstAnswer(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	r.plans(filesPlan("the files"))
	r.approve("auto")
	r.hears("Carry out step 1")
	// acceptEdits lets touch through, but not a shell.
	ask := func(name string) (command string) {
		command = "sh -c 'touch " + name + "'"
		r.uses("Bash", rig.Fields{"command": command})
		r.team().Question("approve_tool")
		return command
	}

	ask("a")
	r.expectFiles()
	r.team().Answer("approve_tool", rig.Fields{"approved": true})
	r.hears()
	r.expectFiles("a")

	ask("b")
	r.team().Answer("approve_tool", rig.Fields{"approved": false, "feedback": "Leave b alone"})
	r.hears("Leave b alone")

	command := ask("c")
	r.chooses(command, rig.Fields{"behavior": "allow", "updatedInput": rig.Fields{"command": command}})
	r.hears()
	r.expectEvent(planmode.EventCallClosed, `"external":{`)
	r.expectPlan(planmode.PlanRunning)

	r.chooses(ask("d"), rig.Fields{"behavior": "deny", "message": "Not d"})
	r.hears("Not d")
	r.expectPlan(planmode.PlanRunning)

	// A No at the terminal fails the step, as one on the page does.
	r.says("Wrote some")
	r.expectFailure(1, "not allowed to do this: sh -c 'touch d'")
	r.server.Admin.Do(http.MethodPost, "/sessions/"+r.id()+"/steps/1/accept", nil, nil)
	r.rests(1)
	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles("a", "c")
}

func TestClaudeCodeLeavingPlanModeInTheTerminalIsExternal(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	r.plans(filesPlan("a"))
	r.team().Question("exit_plan_mode")
	r.presses("esc", rig.Fields{"subtype": "interrupt"})
	r.rests(1)
	r.expectPlan(planmode.PlanRevising)

	r.presses("shift-tab", rig.Fields{"subtype": "set_permission_mode", "mode": "acceptEdits"})
	r.types("Go ahead")
	r.hears("Go ahead")
	r.writes("a")
	r.hears("successfully")
	r.says("Wrote a")
	r.rests(2)

	r.expectFiles("a")
	r.expectPlan(planmode.PlanCancelled)
	r.expectReviews(planmode.ReviewCancelled, planmode.ReviewExternal)
	if s := r.team().Now(); s.PlanMode || !s.Plan.External || s.Plan.Steps[0].Status != planmode.StepPending {
		t.Errorf("the plan should be left to the terminal, with no step started: %+v", s.Plan)
	}
}
