//go:build unix

package acp_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestAPlanIsRevisedEditedAndCarriedOutStepByStep(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Say("Let me "), acptest.Say("look."), acptest.Propose(onePlan)},
		reply{acptest.Propose(twoPlan)},
		reply{acptest.Write("hello.txt", "bonjour"), acptest.Say("Written.")},
		reply{acptest.Command("cat hello.txt"), acptest.Say("Checked.")},
	)).plan()
	w.Answer("exit_plan_mode", fields{"approved": false, "feedback": "Add a check"})
	printsAs(t, w.Question("exit_plan_mode").Payload["plan"], twoPlan)
	w.told(1, "plan", "Add a greeting")
	rig.Lacks(t, w.told(2, "plan", "Add a check").Text, "Add a greeting")

	edited := strings.Replace(twoPlan, "the greeting", "it in French", 1)
	w.Answer("exit_plan_mode", fields{"approved": true, "plan": edited, "feedback": "Mind the accents"})
	w.Question("confirm_step")
	rig.Equal(t, len(w.agent.Prompts()), 2)
	w.Choose("execute")
	rig.Contains(t, fmt.Sprint(w.Question("approve_tool").Payload["input"]), "file_path:hello.txt", "+bonjour")
	w.told(3, "default", edited, "Mind the accents", "step 1 of the approved plan now, and no other step: Write it in French")
	w.holds("")
	w.allow()

	w.Choose("execute_auto")
	printsAs(t, w.Question("approve_tool").Payload["input"], "map[command:cat hello.txt]")
	w.allow()
	rig.Equal(t, w.rest(), "")
	w.ExpectSteps("completed completed")
	printsAs(t, w.agent.Answers(), "[cancelled cancelled proceed_once proceed_once]")
	w.holds("hello.txt")
	rig.Contains(t, w.Logged("assistant_message"), "Let me look.", "Checked.")
	rig.Contains(t, w.Logged("tool_completed"), `bonjour\n`)
	rig.Equal(t, w.agent.Prompts()[3].PID, w.agent.Prompts()[0].PID)
}

func TestAutoStopsAtEachKindOfFailure(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(twoPlan)},
		reply{acptest.Say("Done.")},
		reply{acptest.Say("I tried.\n**STEP FAILED:** there is no check")},
		reply{acptest.Command("touch denied"), acptest.Say("All is well.")},
		reply{{Stop: "max_tokens"}},
		reply{acptest.Command("false")},
		reply{acptest.Propose(onePlan)},
		reply{{Crash: "out of memory"}},
		reply{acptest.Propose(onePlan + "2. Write a check\n")},
		reply{acptest.Say("Done.")},
	)).plan()
	failed := func(why string) {
		t.Helper()
		w.Question("confirm_step")
		w.ExpectSteps("completed failed")
		rig.Contains(t, w.Now().Plan.Steps[1].Summary, why)
	}
	w.Approve("auto")
	failed("failure. there is no check")
	w.Choose("execute")
	w.Answer("approve_tool", fields{"approved": false})
	failed("not allowed to do this: touch denied")
	w.Choose("execute")
	failed("max_tokens")
	w.Choose("execute")
	w.allow()
	failed("without saying how the step went")
	w.Choose("execute")
	failed("proposed another plan")
	w.Choose("execute")
	failed("out of memory")

	w.Answer("confirm_step", fields{"action": "revise", "feedback": "Write the check first"})
	w.Approve("auto")
	rig.Equal(t, w.rest(), "")
	w.told(9, "plan", "Add a greeting", twoPlan, "Write the check first", "1. [completed] Write the greeting")
	w.told(10, "default", "no other step: Write a check")
	w.ExpectSteps("completed completed")
	w.holds("")
}

func TestFeedbackOnADenialReachesTheAgentWithinTheStep(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Command("touch wrong")},
		reply{acptest.Command("touch right"), acptest.Say("Done.")},
	)).plan()
	w.Approve("auto")
	w.Answer("approve_tool", fields{"approved": false, "feedback": "Call it right"})
	w.allow()
	rig.Equal(t, w.rest(), "")
	w.told(3, "default", "Call it right", "step 1")
	w.ExpectSteps("completed")
	w.holds("right")
}

func TestANoteOnAnApprovalFollowsTheReply(t *testing.T) {
	streamed := acptest.Act{Update: fields{"sessionUpdate": "tool_call", "toolCallId": "call", "title": "Bash", "rawInput": fields{"timeout": 5}}}
	w := newWorld(t).host(qwen(reply{streamed, acptest.Command("touch file")}, reply{})).chat()
	w.Answer("approve_tool", fields{"approved": true, "feedback": "Remove it afterwards"})
	rig.Equal(t, w.rest(), "")
	w.told(2, "default", "Remove it afterwards")
	rig.Contains(t, w.Logged("tool_started"), `"command":"touch file"`)
}

func TestAnAgentThatPlansUnbiddenAsksForPlanMode(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Propose(onePlan)}, reply{acptest.Propose(onePlan)})).chat()
	w.Answer("enter_plan_mode", fields{"approved": true})
	w.Question("exit_plan_mode")
	w.told(1, "default")
	w.told(2, "plan", "Submit it again")
}

func TestKimisAlternativesAreOptionsOfThePlan(t *testing.T) {
	text := fields{"type": "text", "text": "Plan saved to: /plans/a.md\n\n" + onePlan}
	script := qwen(reply{{
		Ask:     fields{"toolCallId": "0:1", "title": "ExitPlanMode", "content": []fields{{"type": "content", "content": text}}},
		Options: []string{"plan_opt_0 allow_once In English", "plan_opt_1 allow_once In French", "plan_revise reject_once"},
		Run:     "touch ran-on",
	}}, reply{})
	script.Name = "Kimi Code CLI"
	w := newWorld(t).host(script).plan()
	printsAs(t, w.Question("exit_plan_mode").Payload["plan"], onePlan)
	w.Answer("exit_plan_mode", fields{"approved": true, "execution": "auto", "selected_option": "In French"})
	w.told(2, "default", "chose: In French")
	w.holds("")
}

func TestGeminisPlanIsReadFromItsFileAndNoOther(t *testing.T) {
	w := newWorld(t)
	propose := func(path string) acptest.Act {
		act := acptest.Propose("")
		act.Ask = fields{"toolCallId": path, "kind": "other", "title": "Requesting plan approval for: " + path}
		return act
	}
	script := qwen(reply{
		acptest.Say("[MODE_UPDATE] plan"),
		{Run: "mkdir ~/plans && cp saved ~/plans/a.md"},
		propose(w.WriteFile("secret.md", "# Secret")), propose(filepath.Join(w.Home, "plans", "a.md")),
	})
	script.Name = "gemini-cli"
	w.WriteFile("saved", "\ufeff"+strings.ReplaceAll(onePlan, "\n", "\r\n"))
	printsAs(t, w.host(script).plan().Question("exit_plan_mode").Payload["plan"], onePlan)
	rig.Equal(t, w.Logged("assistant_message"), "")
}

func TestAnUnknownAgentsReplyIsAPlanOnlyIfItLooksLikeOne(t *testing.T) {
	w := newWorld(t).host(acptest.Script{Name: "other", Replies: []reply{
		{acptest.Say("Which language?\n\n1. English\n2. French")},
		{acptest.Say(onePlan)},
		{acptest.Command("touch ambiguous")},
	}}).plan()
	rig.Equal(t, w.rest(), "")
	rig.Contains(t, w.Logged("assistant_message"), "has no plan mode", "Which language?")
	w.Post("messages", fields{"text": "French"})
	w.Approve("auto")
	w.Question("confirm_step")
	rig.Contains(t, w.Now().Plan.Steps[0].Summary, "no way to allow just this call")
	w.holds("")
}

func TestAFailureCountsAtTheEndOfAReplyTooLongToShow(t *testing.T) {
	long := acptest.Say(strings.Repeat("word ", planmode.MaxMessage/4))
	w := newWorld(t).host(qwen(reply{acptest.Propose(twoPlan)}, reply{long, acptest.Say("\nSTEP FAILED: no disk")})).plan()
	w.Approve("auto")
	w.Question("confirm_step")
	w.ExpectSteps("failed pending")
	rig.Contains(t, w.Now().Plan.Steps[0].Summary, "no disk")
}
