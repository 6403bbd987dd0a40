//go:build unix

package acp_test

import (
	"os"
	"path/filepath"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestAProgramAnswersUnderTheGateOfPlanning(t *testing.T) {
	const listed = "# Reasons\n\n1. It is polite"
	w := newWorld(t)
	planFile := filepath.Join(w.Home, ".qwen", "plans", "plan.md")
	if err := os.MkdirAll(filepath.Dir(planFile), 0o700); err != nil {
		t.Fatal(err)
	}
	w.host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Command("touch early"), acptest.Write(planFile, "changed"), acptest.Say(listed)},
		reply{acptest.Propose(twoPlan)},
		reply{form("Which?", languageField)},
		reply{acptest.Say("No check is needed.")},
		reply{acptest.Say("Written.")},
	)).plan()
	review := w.Question("exit_plan_mode")
	w.admin.Comment(w.SessionID, "exit_plan_mode", "the greeting", "In French.")
	w.admin.PutQuestion(w.SessionID, "Why greet?").Answered(listed)
	w.told(2, "plan", "> Why greet?")
	printsAs(t, w.agent.Answers(), "[cancelled cancel cancel]")
	rig.Lacks(t, w.Logged("assistant_message"), "polite")

	w.admin.PutQuestion(w.SessionID, "And a check?").Answered("No check is needed.")
	w.told(4, "plan", "refused", "submitting a plan")
	w.told(5, "plan", "refused", "a question of your own")

	w.admin.Respond(review, fields{"approved": true, "execution": "auto"})
	rig.Lacks(t, w.told(6, "default", onePlan, "In French.").Text, "Run the check")
	rig.Equal(t, w.rest(), "")
	w.holds("")
}

func TestAProgramThatGivesNoAnswerIsReported(t *testing.T) {
	stubborn := reply{acptest.Propose(twoPlan)}
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{{Run: "touch unasked"}, acptest.Say("It is polite.")},
		reply{}, stubborn, stubborn, stubborn,
		reply{{Crash: "out of memory"}},
		reply{acptest.Say("I am back.")},
	)).plan()
	w.admin.PutQuestion(w.SessionID, "Why greet?").Answered("It is polite.")
	rig.Equal(t, rig.Listed(w.admin.Diff(w.SessionID, "").Outside), "unasked added")
	w.admin.PutQuestion(w.SessionID, "First?").Dropped("empty")
	w.admin.PutQuestion(w.SessionID, "Second?").Dropped("submitting a plan")
	w.admin.PutQuestion(w.SessionID, "Third?").Dropped("out of memory")
	w.admin.PutQuestion(w.SessionID, "Fourth?").Answered("I am back.")
	w.told(8, "plan", onePlan, "Why greet?", "It is polite.")
	rig.Equal(t, w.Now().Plan.Revision, 1)
}

func TestAVerdictEndsAnAnswerAndKeepsTheProcess(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{{Linger: true}, acptest.Command("touch late")},
		reply{acptest.Say("Written.")},
	)).plan()
	asked := w.admin.PutQuestion(w.SessionID, "Why greet?")
	answering := w.told(2, "plan", "Why greet?")
	w.Approve("auto")
	asked.Dropped("review ended")
	rig.Equal(t, w.told(3, "default", "Carry out step 1").PID == answering.PID, true)
	rig.Equal(t, w.rest(), "")
	w.holds("")
}

func TestCancelEndsAProgramThatIsAnswering(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Propose(onePlan)}, reply{{Linger: true}})).plan()
	w.admin.PutQuestion(w.SessionID, "Why greet?")
	answering := w.told(2, "plan", "Why greet?")
	w.Post("cancel", fields{})
	rig.AwaitEnd(t, answering.PID)
}
