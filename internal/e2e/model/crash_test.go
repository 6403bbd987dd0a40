//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestKilledMidStreamTheRunnerAsksAgain(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.WriteFile("notes", "rake")
		w.plan().succeed(readFile("notes"))
		before := w.hear().Text()
		w.stall()
		w.crash()
		if after := w.hear().Text(); after != before {
			t.Errorf("the conversation was\n%s\nand is now\n%s", before, after)
		}
		w.rest()
		w.expectLogged("tool_started", 1)
	})
}

func TestEachWaitingCallOutlivesTheRunner(t *testing.T) {
	t.Parallel()
	for name, crash := range map[string]func(*world, rig.Question, rig.Fields){
		"answered afterwards": func(w *world, q rig.Question, answer rig.Fields) {
			w.crash()
			w.admin.Respond(q, answer)
		},
		"answered meanwhile": func(w *world, q rig.Question, answer rig.Fields) {
			w.crash(func() { w.admin.Respond(q, answer) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			inEachFormat(t, func(t *testing.T, w *world) {
				through := func(event string, answer rig.Fields) {
					t.Helper()
					crash(w, w.question(event), answer)
					w.hear()
				}
				w.chat().use(askUser())
				through("ask_user", rig.Fields{"answers": []string{"Mauve"}})
				rig.Contains(t, w.results()[0].Text, "Mauve")

				w.use(bash("echo denied >> runs"), bash("echo slipped >> runs"))
				through("approve_tool", rig.Fields{"approved": false, "feedback": "Not that."})
				rig.Contains(t, w.results()[0].Text, "Not that.")

				w.use(enter(), bash("echo slipped >> runs"))
				through("enter_plan_mode", rig.Fields{"approved": true})
				w.expectTools("exit_plan_mode")

				w.use(submit(planOf("Sweep")))
				through("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Dust as well."})
				rig.Contains(t, w.hear().Text(), "Dust as well.")

				w.use(submit(planOf("Sweep", "Dust")), bash("echo slipped >> runs"))
				through("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto"})
				w.ExpectSteps("running pending")

				w.use(finish("failed", "No broom."))
				through("confirm_step", rig.Fields{"action": "revise", "feedback": "Borrow one."})
				rig.Contains(t, w.hear().Last().Text, "Borrow one.", "No broom.")

				w.ExpectFile("runs", "")
				for event, n := range map[string]int{"ask_user": 1, "approve_tool": 1, "enter_plan_mode": 1, "exit_plan_mode": 2} {
					w.expectLogged(event, n)
				}
			})
		})
	}
}

func TestApprovedCommandRunsOnceWhateverDies(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.chat().use(bash(w.lingering()))
		w.question("approve_tool")
		w.crash()
		w.allow(true)
		w.awaitLingering()
		w.crash(w.awaitNoCommand)
		if result := w.results()[0]; !result.Failed {
			t.Errorf("the model was told %q", result.Text)
		}
		w.rest()
		w.ExpectFile("runs", "ran\n")
		w.expectLogged("approve_tool", 1)
	})
}

func TestKilledMidStepNothingIsRerun(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.plan().use(submit(planOf("Sweep", "Dust", "Lock up")))
		w.approve("auto")
		w.use(bash("echo swept >> log"), finish("completed", "Swept."))
		w.use(bash(w.lingering()), bash("echo slipped >> runs"))
		w.awaitLingering()
		w.crash(w.awaitNoCommand)
		w.question("confirm_step")
		w.ExpectSteps("completed failed pending")

		w.crash()
		w.execute()
		rig.Contains(t, w.hear().Last().Text, "Dust")
		w.use(finish("completed", "Dusted."))
		w.use(finish("completed", "Locked."))
		w.rest()
		w.ExpectSteps("completed completed completed")
		w.ExpectFile("log", "swept\n")
		w.ExpectFile("runs", "ran\n")
	})
}

func TestTwoRunnersNeverDriveOneSession(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic).plan()
	w.begin("Sweep")
	w.hear()
	old := w.runner
	w.startRunner()
	w.Question("confirm_step")

	// The reply reaches the old runner, if that is still listening.
	w.use(bash("echo old >> runs"), finish("completed", "Swept."))
	if code := old.Wait(); code != 2 {
		t.Errorf("the replaced runner's exit status is %d", code)
	}
	w.execute()
	w.use(bash("echo new >> runs"), finish("completed", "Swept."))
	w.rest()
	w.ExpectFile("runs", "new\n")
}

func TestApprovalThatWasCancelledIsNoOrderToTheNextRunner(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).chat()
	w.use(bash("echo ran >> runs"))
	q := w.question("approve_tool")
	w.crash(func() {
		w.admin.Respond(q, rig.Fields{"approved": true})
		w.Cancel()
		w.write("Never mind that.")
	})
	rig.Contains(t, w.hear().Last().Text, "Never mind that.")
	w.ExpectFile("runs", "")
}
