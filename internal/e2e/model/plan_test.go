//go:build linux

package model_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestPlanFileIsSubmittedAndThenHoldsTheApprovedText(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		path := w.plan().planFile()
		if strings.HasPrefix(path, w.Work) {
			t.Errorf("the plan file, %s, is in the workspace", path)
		}
		w.succeed(writeFile(path, planOf("Sweep")))
		w.succeed(editFile(path, "Sweep", "Hose down"))
		w.fail(writeFile(filepath.Join(filepath.Dir(path), "other.md"), "x"))
		w.use(llmtest.Call("exit_plan_mode", nil))

		edited := planOf("Mop the floor", "Oil the hinges")
		q := w.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "plan": edited})
		if got := q.Payload["plan"]; got != planOf("Hose down") {
			t.Errorf("the plan under review was %q", got)
		}
		rig.Contains(t, w.hear().System+w.hear().Text(), edited)
		w.try(writeFile(path, "Something else."))
		held, err := os.ReadFile(path)
		if err != nil || strings.TrimSpace(string(held)) != edited {
			t.Errorf("the plan file holds %q, %v", held, err)
		}
	})
}

func TestPlanFileIsNoDoorToTheWorkspace(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	notes := w.WriteFile("notes", "mine")
	path := w.plan().planFile()
	w.succeed(writeFile(path, "A draft."))
	w.try(bash("ln -sf " + notes + " " + path))
	w.try(writeFile(path, "overwritten"))
	w.begin("Sweep")
	w.hear()
	w.ExpectFile("notes", "mine")
}

func TestSameTextIsNotResubmittedAfterKeepPlanning(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic).plan()
	w.use(submit(planOf("Sweep")))
	w.answer("exit_plan_mode", rig.Fields{"approved": false})
	w.fail(submit(planOf("Sweep")))
	w.crash()
	w.fail(submit(planOf("Sweep") + "\n"))
	w.expectLogged("exit_plan_mode", 1)

	w.use(submit(planOf("Sweep twice")))
	w.question("exit_plan_mode")
}

func TestReviseGivesFeedbackResultsAndTheFailure(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.plan().use(submit(planOf("Sweep")))
		w.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Dust as well."})
		rig.Contains(t, w.hear().Text(), "Dust as well.")

		w.begin("Sweep the floor", "Dust the shelves", "Lock up")
		w.use(finish("completed", "Two bags of leaves."))
		w.execute()
		w.use(finish("failed", "The duster is lost."))
		w.answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Use a rag."})
		w.expectTools("exit_plan_mode")
		rig.Contains(t, w.hear().Last().Text, "Use a rag.", "Sweep the floor", "Two bags of leaves.", "The duster is lost.")

		w.use(submit(planOf("Sweep the floor", "Wipe with a rag")))
		w.approve("auto")
		rig.Contains(t, w.hear().Last().Text, "Wipe with a rag")
		w.ExpectSteps("completed running")
	})
}

func TestStepIsNotDoneUntilTheModelSaysSo(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).plan()
	w.use(submit(planOf("Sweep", "Dust")))
	w.approve("auto")
	w.question("confirm_step") // the idle model only talks
	w.ExpectSteps("failed pending")
}

func TestStepIsNotCompletedInTheReplyWhoseCallFailed(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).plan()
	w.begin("Sweep")
	w.use(bash("false"), finish("completed", "The tests pass."))
	w.hear()
	w.ExpectSteps("running")
}

func TestFullContextIsSummarisedAndThePlanKept(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		w.WriteFile("old", strings.Repeat("stale detail\n", 1500))
		steps := []string{"Sweep the floor\n   with the *wide* broom, 掃く", "Dust the shelves", "Lock up"}
		w.plan().succeed(readFile("old"))
		w.begin(steps...)
		w.use(finish("completed", "Two bags of leaves."))
		w.execute()
		w.succeed(bash("true"))

		w.reply(llmtest.ContextFull())
		w.reply(llmtest.Say("They spoke of a shed."))
		for range 2 {
			all := w.hear().System + w.hear().Text()
			rig.Contains(t, all, "They spoke of a shed.", planOf(steps...), "Two bags of leaves.")
			rig.Lacks(t, all, "stale detail")
			w.expectTools("enter_plan_mode", "finish_step")
			w.crash()
			w.execute()
		}
	})
}

func TestPlanPromptAndAgentsFileReachTheModel(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic)
	w.WriteFile("AGENTS.md", "\uFEFFAlways wear gloves.\r\n")
	w.flags = []string{"--plan-prompt", w.WriteFile("prompt", "Plan like a gardener.")}
	rig.Contains(t, w.chat().hear().System, "Always wear gloves.")
	rig.Lacks(t, w.hear().System, "Plan like a gardener.", "\uFEFF")

	w.use(enter())
	w.answer("enter_plan_mode", rig.Fields{"approved": true})
	rig.Contains(t, w.hear().System, "Plan like a gardener.", "Always wear gloves.")
	rig.Lacks(t, w.hear().System, "deploy")
	w.succeed(writeFile(w.planFile(), "A draft."))
	w.fail(writeFile("notes", "A prompt does not lift the rules."))

	w.WriteFile("prompt", " \n")
	refused := w.launch()
	if code := refused.Wait(); code != 2 {
		t.Errorf("with an empty prompt, the exit status is %d", code)
	}
	rig.Contains(t, refused.Stderr(), "empty")
}
