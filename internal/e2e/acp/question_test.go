//go:build unix

package acp_test

import (
	"strings"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

// form is what a tool that asks questions sends. The properties are text, since their order counts.
func form(message, properties string) acptest.Act {
	return acptest.Act{Form: []byte(`{"sessionId": "session-1", "toolCallId": "call", "mode": "form", "message": "` + message +
		`", "requestedSchema": {"type": "object", "properties": {` + properties + `}}}`)}
}

const (
	languageField = `"tongue": {"type": "string", "title": "Language",
		"oneOf": [{"const": "en", "title": "English"}, {"const": "fr", "title": "French", "description": "With accents"}]}`
	placesField = `"places": {"type": "array", "title": "Places", "items": {"type": "string", "enum": ["Door", "Hall", "Roof"]}}`
)

func (w *world) tell(answers ...string) {
	w.t.Helper()
	w.Answer("ask_user", fields{"answers": answers})
}

func TestAFormsQuestionsReachAPersonWhilePlanning(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{form(`Which language?\nWhere does it go?`, languageField+","+placesField), acptest.Say("Thank you.")},
		reply{},
	)).plan()
	asked := w.Question("ask_user").Payload
	printsAs(t, asked["question"], "Language: Which language?\n\nFrench: With accents")
	printsAs(t, []any{asked["options"], asked["allow_multiple"]}, "[[English French] false]")
	w.tell("French")
	printsAs(t, w.Question("ask_user").Payload["question"], "Places: Where does it go?")
	w.tell("Door", "Roof")
	rig.Equal(t, w.rest(), "")
	printsAs(t, w.agent.Answers(), `[accept{"places":["Door","Roof"],"tongue":"fr"}]`)

	w.Post("messages", fields{"text": "Go on"})
	rig.Lacks(t, w.told(2, "plan", "Go on").Text, "French")
}

func TestOwnWordsGoInTheFieldThatAFormHasForThem(t *testing.T) {
	script := qwen(reply{form("Which?", languageField+`, "tongue_custom": {"type": "string"}, "name": {"type": "string"}`)})
	script.Name = "claude-agent-acp"
	w := newWorld(t).host(script).chat()
	w.tell("Welsh")
	w.tell("World")
	rig.Equal(t, w.rest(), "")
	printsAs(t, w.agent.Answers(), `[accept{"name":"World","tongue_custom":"Welsh"}]`)
}

func TestOwnWordsThatAFormCannotTakeComeInAnotherPrompt(t *testing.T) {
	w := newWorld(t).host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{form(`Which language?\nWhere does it go?`, languageField+","+placesField), {Run: "touch unadvised"}},
		reply{acptest.Say("Done.")},
	)).plan()
	w.Approve("auto")
	w.tell("Welsh")
	w.tell("Hall")
	rig.Equal(t, w.rest(), "")
	w.told(3, "default", "Which language?", "Welsh", "Where does it go?", "Hall", "step 1")
	w.ExpectSteps("completed")
	w.holds("")
}

func TestQwensQuestionIsNoRequestForPermission(t *testing.T) {
	ask := acptest.Act{Run: "true", Options: []string{"proceed_once allow_once", "cancel reject_once"}, Ask: fields{
		"toolCallId": "call", "title": "Ask user 1 question", "kind": "think", "_meta": fields{"qwenQuestions": []fields{
			{"header": "Places", "question": "Where does it go?", "multiSelect": true, "options": []fields{{"label": "Door"}, {"label": "Hall"}}},
		}},
	}}
	w := newWorld(t).host(qwen(reply{ask})).plan()
	printsAs(t, w.Question("ask_user").Payload["options"], "[Door Hall]")
	w.tell("Hall", "the attic")
	rig.Equal(t, w.rest(), "")
	printsAs(t, w.agent.Answers(), `[proceed_once{"0":"Hall, the attic"}]`)
}

func TestAQuestionOutlivesItsRunner(t *testing.T) {
	w := newWorld(t).host(qwen(reply{form("Which language?", languageField)}, reply{}, reply{}), "--acp-idle", "1ms").plan()
	asked := w.Question("ask_user")
	w.runner.Interrupt()
	w.run("--acp", w.agent.Command(), "--acp-idle", "1ms")
	w.admin.Respond(asked, fields{"answers": []string{"English"}})
	rig.Equal(t, w.rest(), "")
	rig.AwaitEnd(t, w.told(2, "plan", "Add a greeting", "Which language?", "Their answer:\nEnglish").PID)

	w.Post("messages", fields{"text": "Go on"})
	w.told(3, "plan", "You asked: Language: Which language?", "The user answered: English")
}

func TestTheRetryOfAnInterruptedStepWaitsForItsQuestion(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Propose(onePlan)}, reply{form("Which language?", languageField)}, reply{acptest.Say("Done.")})).plan()
	w.Approve("auto")
	asked := w.Question("ask_user")
	w.runner.Interrupt()
	w.run("--acp", w.agent.Command())
	w.Choose("execute")
	w.admin.Respond(asked, fields{"answers": []string{"English"}})
	rig.Equal(t, w.rest(), "")
	w.told(3, "default", "Their answer:\nEnglish", "attempt 2")
	w.ExpectSteps("completed")
}

func TestAQuestionIsTakenBackWhenNothingWaitsForIt(t *testing.T) {
	ask := form("Which language?", languageField)
	w := newWorld(t).host(qwen(reply{ask}, reply{{Late: "now", Crash: "gone"}, ask})).chat()
	w.Question("ask_user")
	w.Post("messages", fields{"text": "Plan it first", "plan_mode": true})
	w.told(2, "plan", "Plan it first")
	w.Question("ask_user")
	w.WriteFile("now", "")
	rig.Contains(t, w.rest(), "ended unexpectedly")
}

func TestOnlyAToolsPlainQuestionsAreRelayed(t *testing.T) {
	unattached := form("Which language?", languageField)
	unattached.Form = []byte(strings.Replace(string(unattached.Form), `"toolCallId": "call",`, "", 1))
	late := form("Which language?", languageField)
	late.Late = "now"
	w := newWorld(t).host(qwen(reply{unattached, form("How many?", `"count": {"type": "integer"}`), form("Sure?", ""), late})).chat()
	rig.Equal(t, w.rest(), "")
	w.WriteFile("now", "")
	w.awaitAnswers("[error error error cancel]")
	rig.Equal(t, w.Logged("ask_user"), "")
}

func TestAQuestionPastTheLimitsIsCutToFit(t *testing.T) {
	long := strings.Repeat("é", 5000)
	many := `"` + long + `", " ", "` + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), `", "`) + `"`
	w := newWorld(t).host(qwen(reply{form(long, `"pick": {"type": "string", "enum": [`+many+`]}`)})).chat()
	first, _ := w.Question("ask_user").Payload["options"].([]any)[0].(string)
	w.tell(first)
	rig.Equal(t, w.rest(), "")
	printsAs(t, w.agent.Answers(), `[accept{"pick":"`+long+`"}]`)
}
