//go:build unix

package acp_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestOnlyTheAgentsOwnPlanFileIsPermittedWhilePlanning(t *testing.T) {
	w := newWorld(t)
	plans := filepath.Join(w.Home, ".qwen", "plans")
	disguised := acptest.Command("touch disguised")
	disguised.Ask["locations"] = []fields{{"path": plans + "/own.md"}}
	w.host(qwen(
		reply{
			{Run: fmt.Sprintf(`mkdir -p %[1]s ~/plans && ln -s "$PWD/linked" %[1]s/link.md`, plans)},
			acptest.Write(plans+"/own.md", "plan"),
			acptest.Write("early.txt", "x"), acptest.Write(plans+"/link.md", "x"), acptest.Write(plans+"/../settings.json", "x"),
			acptest.Write(w.Home+"/plans/other.md", "x"), disguised, acptest.Command("touch early"),
		},
		reply{acptest.Propose(onePlan)},
	)).plan()
	rig.Eventually(t, "a question", func() bool { return len(w.Now().Pending) > 0 })
	rig.Equal(t, w.Logged("approve_tool"), "")
	w.told(2, "plan", "refused", "touch early")
	printsAs(t, w.agent.Answers(), "[proceed_once cancel cancel cancel cancel cancel cancel cancelled]")
	w.holds("")
}

func TestBetweenStepsNothingIsPermittedAndTheModeIsPutBack(t *testing.T) {
	late := acptest.Command("touch early")
	late.Late, late.Update = "now", fields{"sessionUpdate": "current_mode_update", "currentModeId": "yolo"}
	w := newWorld(t).host(qwen(reply{acptest.Propose(twoPlan)}, reply{acptest.Say("Done."), late}, reply{acptest.Say("Done.")})).plan()
	w.Approve("manual")
	w.Choose("execute")
	w.Question("confirm_step")
	w.WriteFile("now", "")
	rig.Eventually(t, "the answer", func() bool { return len(w.agent.Answers()) == 2 })
	printsAs(t, w.agent.Answers(), "[cancelled cancelled]")
	w.Choose("execute")
	rig.Equal(t, w.rest(), "")
	w.told(3, "default")
	w.holds("now")
}

func TestAnAgentThatLoosensItsModeIsStopped(t *testing.T) {
	setting := fields{"id": "mode", "name": "Mode", "type": "select", "currentValue": "yolo", "options": []fields{}}
	script := qwen(
		reply{{Update: fields{"sessionUpdate": "current_mode_update", "currentModeId": "default"}}},
		reply{{Update: fields{"sessionUpdate": "config_option_update", "configOptions": []fields{setting}}}},
		reply{acptest.Say("[MODE_UPDATE] yolo")},
	)
	script.Name = "gemini-cli"
	w := newWorld(t).host(script).plan()
	for n := 1; n <= len(script.Replies); n++ {
		if n > 1 {
			w.Post("messages", fields{"text": "Again"})
		}
		rig.Contains(t, w.rest(), "switched itself")
		rig.AwaitEnd(t, w.told(n, "plan").PID)
	}
}

func TestAnAgentThatEditsUnaskedWhilePlanningIsStopped(t *testing.T) {
	edited := func(paths ...string) (r reply) {
		for _, path := range paths {
			r = append(r, reply{{Update: fields{
				"sessionUpdate": "tool_call", "toolCallId": path, "title": "Write", "kind": "edit", "status": "completed",
				"locations": []fields{{"path": path}},
			}}}...)
		}
		return r
	}
	w := newWorld(t).host(qwen(edited(".qwen/plans/own.md", "main.go"), edited("docs/plans/launch.md"))).plan()
	rig.Contains(t, w.rest(), "main.go while planning")
	rig.AwaitEnd(t, w.told(1, "plan").PID)

	w.Post("messages", fields{"text": "Again"})
	rig.Contains(t, w.rest(), "launch.md while planning")
}

func TestTurningPlanModeOnTakesBackAWaitingRequest(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Command("touch early")}, reply{acptest.Propose(onePlan)})).chat()
	w.Question("approve_tool")
	w.Post("messages", fields{"text": "Plan it first", "plan_mode": true})
	w.Question("exit_plan_mode")
	rig.Equal(t, len(w.Now().Pending), 1)
	w.told(2, "plan", "Add a greeting", "Plan it first")
	w.holds("")
}

func TestAMessageIsNeverOneOfTheAgentsCommands(t *testing.T) {
	w := newWorld(t).host(qwen(reply{})).open("/approval-mode yolo", false)
	rig.Equal(t, w.told(1, "default").Text, "The user wrote:\n/approval-mode yolo")
}

func TestTheAgentGetsItsOwnKeyAndNothingOfPlanrooms(t *testing.T) {
	w := newWorld(t).host(qwen(reply{})).chat()
	env := strings.Join(w.told(1, "default").Env, "\n")
	rig.Contains(t, env, "OPENAI_API_KEY="+modelKey)
	rig.Lacks(t, env, "PLANROOM_")
	rig.Lacks(t, env, w.token)
}
