//go:build linux

package model_test

import (
	"net/http"
	"strings"
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.plan().begin("Sweep")
		partial := []llm.Call{bash("echo partial >> runs")}
		for _, fault := range []llmtest.Reply{
			{Status: http.StatusTooManyRequests, RetryAfter: "1"},
			{Status: http.StatusServiceUnavailable},
			{Text: "Half a thought", Calls: partial, CutStream: true},
			{Text: "Half a thought", Calls: partial, StreamError: true},
		} {
			before := w.hear().Text()
			w.reply(fault)
			if after := w.hear().Text(); after != before {
				t.Errorf("after %+v, the conversation became\n%s", fault, after)
			}
			w.succeed(bash("echo whole | tee -a runs; wc -l runs"))
		}
		w.ExpectFile("runs", strings.Repeat("whole\n", 4))
		rig.Lacks(t, w.told(), "Half a thought")
	})
}

func TestLastingFaultsGetAPlainMessage(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.chat()
		unsafe := []llm.Call{bash("true")}
		for want, fault := range map[string]llmtest.Reply{
			"API key":       {Status: http.StatusUnauthorized, Message: "Incorrect key: " + llmtest.Key},
			"no such model": {Status: http.StatusNotFound, Code: "model_not_found"},
			"token limit":   {Text: "I will now", Calls: unsafe, Stop: llm.Cut},
			"declined":      {Calls: unsafe, Stop: llm.Refused},
		} {
			w.reply(fault)
			asked := len(w.api.Requests())
			w.rest()
			rig.Contains(t, w.told(), want)
			if len(w.api.Requests()) != asked {
				t.Errorf("the request was repeated after %+v", fault)
			}
			w.write("Try again.")
		}
		w.reply(llmtest.Say("All is well."))
		w.rest()
		rig.Contains(t, w.told(), "All is well.")
		rig.Lacks(t, w.told()+w.runner.Stderr(), llmtest.Key)
		w.expectLogged("approve_tool", 0)
	})
}

// The scripted server refuses a request whose reasoning is missing or altered.
func TestReasoningGoesBackToTheProviderAndNotToPeople(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		think := func(thought string, call llm.Call) {
			t.Helper()
			w.reply(llmtest.Reply{Thinking: thought, Redacted: "opaque", Calls: []llm.Call{call}})
		}
		w.plan()
		think("A private musing.", bash("true"))
		rig.Contains(t, string(w.hear().Body), "A private musing.")
		w.crash()
		rig.Contains(t, string(w.hear().Body), "A private musing.")

		think("A second musing.", submit(planOf("Sweep")))
		w.approve("auto")
		think("A third musing.", bash("true"))
		rig.Contains(t, string(w.hear().Body), "A third musing.")
		for _, e := range w.admin.Transcript(w.SessionID) {
			rig.Lacks(t, string(e.Payload), "musing")
		}
	})
}

func TestStrictEndpointsGetPastACutReplyAndIntoAStep(t *testing.T) {
	t.Parallel()
	for _, model := range []string{llmtest.DeepSeek, llmtest.Mistral} {
		t.Run(model, func(t *testing.T) {
			w := newWorld(t, llmtest.OpenAI)
			w.api.Play(model).ExpectRefusals()
			w.plan().reply(llmtest.Reply{Thinking: "Hm.", Text: "I will", Stop: llm.Cut})
			w.rest()
			w.write("Go on.")
			w.begin("Sweep")
			rig.Contains(t, w.hear().Last().Text, "Carry out step 1")
		})
	}
}
