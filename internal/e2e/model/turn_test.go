//go:build linux

package model_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// watch opens the session's socket, and returns a function that waits for a delta that holds text.
func (w *world) watch() (awaitDelta func(text string)) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), rig.Patience)
	w.t.Cleanup(cancel)
	conn := w.admin.Watch("/sessions/" + w.SessionID + "/ws")
	await := func(kind, text string) {
		w.t.Helper()
		for {
			_, frame, err := conn.Read(ctx)
			rig.Must(w.t, err)
			if strings.Contains(string(frame), `"type":"`+kind+`"`) && strings.Contains(string(frame), text) {
				return
			}
		}
	}
	await("events", "")
	return func(text string) { await("delta", text) }
}

// stall streams a word and a call, and never ends the reply.
func (w *world) stall() {
	w.t.Helper()
	watchers := []func(string){w.watch(), w.watch()}
	reply := llmtest.Reply{Text: "Hm", Hold: make(chan struct{})}
	reply.Calls = append(reply.Calls, bash("echo unfinished >> runs"))
	w.reply(reply)
	for _, awaitDelta := range watchers {
		awaitDelta("H")
	}
}

func TestTextStreamsUntilCancelStopsIt(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.chat().stall()
		w.Cancel()
		w.Post("messages", rig.Fields{"text": "Plan it.", "plan_mode": true})
		w.begin("Sweep")
		w.stall()
		w.Cancel()

		// The stream never ends, so only a runner that has dropped it can answer.
		w.write("Are you there?")
		rig.Contains(t, w.hear().Last().Text, "Are you there?")
		reply := llmtest.Say("I am here.")
		reply.Usage.Input, reply.Usage.Output = 4321, 87
		w.reply(reply)
		w.rest()
		rig.Contains(t, w.told(), "I am here.")
		rig.Contains(t, w.Logged("token_usage"), `"input":4321`, `"output":87`)
		w.ExpectFile("runs", "")
	})
}

func TestCancelStopsACommandAndTheCallsAfterIt(t *testing.T) {
	inEachFormat(t, func(_ *testing.T, w *world) {
		w.plan().begin("Sweep")
		w.use(bash(w.lingering()), bash("echo next >> runs"))
		w.awaitLingering()
		w.Cancel()
		w.awaitNoCommand()
		w.write("What happened?")
		w.hear()
		w.rest()
		w.ExpectFile("runs", "ran\n")
	})
}

func TestMessageSentMidTurnIsQueued(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.chat().hear()
		w.write("Mind the spiders.")
		w.reply(llmtest.Say("Done."))
		rig.Contains(t, w.hear().Last().Text, "Mind the spiders.")

		w.use(bash("true"))
		w.question("approve_tool")
		w.write("And the mice.")
		w.allow(true)
		rig.Contains(t, w.hear().Last().Text, "And the mice.")
		w.rest()

		w.write("Thank you.")
		for _, text := range []string{task, "Mind the spiders.", "And the mice."} {
			if n := strings.Count(w.hear().Text(), text); n != 1 {
				t.Errorf("the model sees %q %d times", text, n)
			}
		}
	})
}

func TestRepeatedCallEndsTheTurn(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.idle = func(llmtest.Request) llmtest.Reply { return llmtest.Use("glob", rig.Fields{"pattern": "*"}) }
	w.chat().rest()
	if n := len(w.api.Requests()); n < 3 || n > 12 {
		t.Errorf("the model was asked %d times", n)
	}
	rig.Contains(t, w.told(), "same")

	w.write("Try something else.")
	w.succeed(llmtest.Call("glob", rig.Fields{"pattern": "*"}))
}

func TestEndlessStepFailsAtTheTurnLimit(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).plan()
	w.use(submit(planOf("Search", "Dust")))
	w.answer("exit_plan_mode", rig.Fields{"approved": true})
	question := w.question("confirm_step")

	// Polling for each request would take too long.
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for n := 0; ; n++ {
			select {
			case e := <-w.requests:
				e.reply <- llmtest.Use("read_file", rig.Fields{"file_path": fmt.Sprint(n)})
			case <-stop:
				return
			}
		}
	}()
	w.admin.Respond(question, rig.Fields{"action": "execute_auto"})
	for n := 20; n <= 100; n += 20 {
		rig.Eventually(t, fmt.Sprint(n, " requests"), func() bool { return len(w.api.Requests()) >= n })
	}
	w.Question("confirm_step")
	w.ExpectSteps("failed pending")
	rig.Contains(t, w.Now().Plan.Steps[0].Summary, "limit")
}

func TestStepShowsACommandsOutputWhileItRuns(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	w.plan().begin("Sweep")
	w.use(bash("echo $((6 * 7)) leaves; until [ -e go-on ]; do sleep 0.05; done; echo swept"))
	shown := func() string { return w.Logged("step_output") }
	rig.Eventually(t, "the first line", func() bool { return strings.Contains(shown(), "42 leaves") })
	w.expectLogged("tool_completed", 0)

	w.WriteFile("go-on", "")
	rig.Contains(t, w.results()[0].Text, "42 leaves\nswept")
	rig.Contains(t, shown(), "swept", `"step":1`)
}
