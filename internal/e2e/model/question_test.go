//go:build linux

package model_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// inReview has the model submit a plan of one step, and returns the path of its plan file.
func (w *world) inReview() string {
	w.t.Helper()
	path := w.plan().planFile()
	w.use(submit(planOf("Sweep")))
	w.question("exit_plan_mode")
	return path
}

func (w *world) askAgent(text string) { w.Post("questions", rig.Fields{"text": text}) }

// closed waits for the nth event of that name, and returns its payload.
func (w *world) closed(name string, n int) string {
	w.t.Helper()
	rig.Eventually(w.t, name, func() bool { return len(w.Payloads(name)) >= n })
	return w.Payloads(name)[n-1]
}

func (w *world) expectPlanFile(path, want string) {
	w.t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		w.t.Errorf("the plan file holds %q, %v; want %q", got, err, want)
	}
}

func TestTheModelAnswersReviewersAndCanOnlyRead(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.WriteFile("shed.txt", "one broom")
		path := w.inReview()
		w.askAgent("What with?")
		w.Post("comments", rig.Fields{"plan_number": 1, "revision": 1, "step": 1, "text": "Under the rug?", "ask": true})

		rig.Contains(t, w.hear().Text(), task, "> What with?")
		if got := slices.Sorted(slices.Values(w.hear().Tools)); !slices.Equal(got, []string{"glob", "grep", "read_file"}) {
			t.Errorf("the model has %v", got)
		}
		w.use(writeFile("shed.txt", "none"), writeFile(path, "1. Mop"), bash("echo ran > runs"), submit(planOf("Mop")), askUser(), readFile("shed.txt"))
		for _, result := range w.results()[:5] {
			rig.Contains(t, result.Text, "Refused")
		}
		rig.Contains(t, w.results()[5].Text, "one broom")
		w.reply(llmtest.Say("With the broom."))

		rig.Contains(t, w.hear().Last().Text, "> With the broom.", "on step 1", "> Under the rug?")
		w.reply(llmtest.Say("There too."))
		rig.Contains(t, w.closed("question_answered", 1), "With the broom.")
		rig.Contains(t, w.closed("comment_replied", 1), "There too.")
		w.ExpectFile("shed.txt", "one broom")
		w.ExpectFile("runs", "")
		w.expectPlanFile(path, planOf("Sweep"))
		w.expectLogged("exit_plan_mode", 1)

		// The step is told what the approver saw with the plan, and nothing else.
		w.approve("auto")
		rig.Contains(t, w.hear().Text(), "Under the rug?", "There too.")
		rig.Lacks(t, w.hear().Text(), "What with?")
		w.ExpectSteps("running")
	})
}

func TestAnAnswerOutlastsACrashAndAnErrorIsShown(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.inReview()
	w.askAgent("What with?")
	w.reply(llmtest.Reply{Status: http.StatusBadRequest, Message: "no such model"})
	rig.Contains(t, w.closed("question_dropped", 1), "no such model")

	w.askAgent("How long?")
	w.hear()
	w.crash()
	rig.Contains(t, w.hear().Text(), task, "> How long?")
	w.reply(llmtest.ContextFull())
	rig.Contains(t, w.hear().Text(), planOf("Sweep"), "> How long?")
	rig.Lacks(t, w.hear().Text(), task)
	w.reply(llmtest.Say("An hour."))
	w.closed("question_answered", 1)

	w.crash()
	w.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Put that in the plan."})
	rig.Contains(t, w.hear().Text(), "Put that in the plan.", "> How long?", "> An hour.")
	w.expectLogged("question_answered", 1)
}

func TestAVerdictEndsTheAnswerInHand(t *testing.T) {
	for name, decide := range map[string]func(*world){
		"approval": func(w *world) {
			w.Approve("auto")
			rig.Contains(w.t, w.hear().Last().Text, "Sweep")
			w.ExpectSteps("running")
		},
		"cancel": func(w *world) {
			w.Cancel()
			w.write("Never mind.")
			rig.Contains(w.t, w.hear().Last().Text, "Never mind.")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, llmtest.Anthropic)
			w.inReview()
			w.askAgent("What with?")
			w.reply(llmtest.Reply{Text: "With", Hold: make(chan struct{})})
			decide(w)
			rig.Lacks(t, w.hear().Text(), "What with?")
			rig.Contains(t, w.closed("question_dropped", 1), "The review ended first.")
			w.expectLogged("question_answered", 0)
		})
	}
}

func TestTheSameTextIsResubmittedOnceAPersonHasSpoken(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	w.inReview()
	again := func(revision int) {
		t.Helper()
		w.use(submit(planOf("Sweep")))
		w.await("the same text again", func(s wire.Session) bool {
			if w.isAsked() {
				t.Fatalf("revision %d was refused: %s", revision, w.results()[0].Text)
			}
			return s.Plan.Revision == revision
		})
	}
	w.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "My mistake. Submit it as it was."})
	again(2)

	w.answer("exit_plan_mode", rig.Fields{"approved": false})
	w.use(askUser())
	w.answer("ask_user", rig.Fields{"answers": []string{"Nothing is missing."}})
	again(3)

	w.answer("exit_plan_mode", rig.Fields{"approved": false})
	w.rest()
	w.write("Submit it again.")
	again(4)
}

func TestARefusedSubmissionLeavesThePlanFile(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	path := w.inReview()
	w.answer("exit_plan_mode", rig.Fields{"approved": false})
	w.succeed(writeFile(path, "A draft"))
	w.fail(submit(planOf("Sweep")))
	w.fail(submit(strings.Repeat("word ", 30_000)))
	w.fail(llmtest.Call("exit_plan_mode", `{"plan": "Mop", "options": [{"label": "Approve"}]}`))
	w.expectPlanFile(path, "A draft")
}

func TestEachQuestionOfAReplyIsAskedAndNothingElseRuns(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic).plan()
	w.WriteFile("shed.txt", "one broom")
	w.use(askUser(), readFile("shed.txt"), llmtest.Call("ask_user", rig.Fields{"question": "Which size?"}), submit(planOf("Paint")))
	w.answer("ask_user", rig.Fields{"answers": []string{"Mauve"}})
	w.closed("ask_user", 2)
	w.crash()
	w.answer("ask_user", rig.Fields{"answers": []string{"Large"}})
	for i, want := range []string{"Mauve", "Not run", "Large", "Not run"} {
		rig.Contains(t, w.results()[i].Text, want)
	}
	w.expectLogged("exit_plan_mode", 0)
}
