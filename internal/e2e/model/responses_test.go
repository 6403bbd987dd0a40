//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// The scripted server refuses a request that lacks the reasoning for its latest calls.
func TestAPlanIsCarriedOutThroughTheResponsesAPI(t *testing.T) {
	w := newWorld(t, llmtest.Responses)
	w.api.Play(llmtest.GPT6)
	think := func(sealed string, call llm.Call) {
		t.Helper()
		w.reply(llmtest.Reply{Redacted: "sealed " + sealed, Text: "Next: " + call.Name, Calls: []llm.Call{call}})
	}
	w.WriteFile("shed.txt", "one broom")
	w.plan()
	think("look", readFile("shed.txt"))
	w.hear()
	w.crash()
	rig.Contains(t, string(w.hear().Body), "sealed look", "one broom")

	think("ask", askUser())
	w.answer("ask_user", rig.Fields{"answers": []string{"Mauve"}})
	rig.Contains(t, w.results()[0].Text, "Mauve")
	think("plan", submit(planOf("Sweep", "Dust")))
	w.question("exit_plan_mode")
	w.askAgent("What with?")
	rig.Contains(t, w.hear().Last().Text, "> What with?")
	w.reply(llmtest.Say("With the broom."))
	rig.Contains(t, w.closed("question_answered", 1), "With the broom.")

	w.approve("auto")
	think("sweep", bash("echo swept > runs"))
	think("report", finish("completed", "Two bags of leaves."))
	rig.Contains(t, string(w.hear().Body), "sealed look", "sealed report")
	w.reply(llmtest.ContextFull())
	w.reply(llmtest.Say("They spoke of a shed."))
	rig.Contains(t, w.hear().Text(), "They spoke of a shed.", planOf("Sweep", "Dust"), "Two bags of leaves.")
	think("dust", finish("completed", "No dust is left."))
	w.rest()

	w.ExpectSteps("completed completed")
	w.ExpectFile("runs", "swept\n")
	rig.Contains(t, w.told(), "Next: read_file")
	for _, e := range w.admin.Transcript(w.SessionID) {
		rig.Lacks(t, string(e.Payload), "sealed")
	}
	for _, r := range w.api.Requests() {
		rig.Contains(t, string(r.Body), `"store":false`)
	}
}

func TestASessionMovesFromChatCompletionsToResponsesByTheFlag(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).plan()
	w.reply(llmtest.Reply{Thinking: "A musing.", Text: "Here it is.", Calls: []llm.Call{submit(planOf("Sweep"))}})
	w.question("exit_plan_mode")

	w.crash(func() {
		w.api = llmtest.Start(t, llmtest.Responses, w.script)
		w.Env, w.flags = append(w.Env, w.api.Env()...), []string{"--model-api", "responses"}
	})
	w.approve("auto")
	rig.Contains(t, w.hear().Text(), task, "Here it is.")
	w.use(finish("completed", "Swept."))
	w.rest()
	w.ExpectSteps("completed")
}

func TestAGatewayThatCostsTheModelItsReasoningIsWarnedOf(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.api.Play(llmtest.GPT56).ExpectRefusals()
	w.plan()
	w.reply(llmtest.Say("Hello."))
	w.runner.Await(`Warning: gpt-5.6 is running with its reasoning off.*no Responses API`)
}
