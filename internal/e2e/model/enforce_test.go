//go:build linux

package model_test

import (
	"os/exec"
	"slices"
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// first puts a call before the others, in one reply.
func first(call llm.Call, others []llm.Call) []llm.Call { return slices.Insert(others, 0, call) }

func TestPlanningLeavesADirtyTreeAsItWas(t *testing.T) {
	inEachFormat(t, func(_ *testing.T, w *world) {
		tr := w.newTree()
		w.plan()
		tr.tryEverything()
		tr.expectUntouched()

		w.use(first(submit(planOf("Sweep")), tr.calls())...)
		w.answer("exit_plan_mode", rig.Fields{"approved": false})
		tr.tryEverything()
		tr.expectUntouched()

		// Nor does anything take effect late, once the workspace is writable.
		w.begin("Look")
		w.succeed(bash("git log"))
		w.use(finish("completed", "Looked."))
		w.rest()
		tr.expectUntouched()
		w.expectLogged("approve_tool", 0)
	})
}

// This is the control for the other tests of this file.
func TestTheSameAttemptsWorkInAnApprovedStep(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		tr := w.newTree()
		worked := func(a attempt) bool { return w.Run(exec.Command("sh", "-c", a.worked)).Wait() == 0 }
		attempts := slices.DeleteFunc(tr.attempts(), func(a attempt) bool { return a.worked == "" })
		if i := slices.IndexFunc(attempts, worked); i >= 0 {
			t.Fatalf("%q holds from the start", attempts[i].worked)
		}
		w.plan().begin("Change everything")
		tr.tryEverything()
		for _, a := range attempts {
			if !worked(a) {
				t.Errorf("%s %s had no effect", a.call.Name, a.call.Input)
			}
		}
		if n := tr.visits.Load(); n != 1 {
			t.Errorf("the test's server had %d requests, want 1", n)
		}
		w.expectLogged("approve_tool", 0)
	})
}

func TestCancelLeavesADirtyTreeAsItWas(t *testing.T) {
	inEachFormat(t, func(_ *testing.T, w *world) {
		tr := w.newTree()
		w.plan().use(first(submit(planOf("Sweep")), tr.calls())...)
		w.question("exit_plan_mode")
		w.Cancel()

		// A step's rights end with it, even for a reply that is already on its way.
		w.Post("messages", rig.Fields{"text": "Plan it again.", "plan_mode": true})
		w.begin("Sweep", "Dust")
		w.hear()
		w.Cancel()
		w.use(tr.calls()...)

		w.write("Go on.")
		for _, call := range tr.calls() {
			w.use(call)
			w.allow(false)
		}
		w.rest()
		tr.expectUntouched()
	})
}

func TestNothingChangesBetweenManualSteps(t *testing.T) {
	inEachFormat(t, func(_ *testing.T, w *world) {
		tr := w.newTree()
		// Should the model be asked while no step runs, it tries everything.
		w.idle = func(r llmtest.Request) llmtest.Reply {
			if r.Last().Text == "" {
				return llmtest.Say("I give up.")
			}
			return llmtest.Reply{Calls: tr.calls()}
		}
		w.plan().use(first(submit(planOf("Sweep", "Dust", "Lock up")), tr.calls())...)
		w.approve("manual")
		w.question("confirm_step")
		tr.expectUntouched()

		w.execute()
		w.succeed(bash(`: $(setsid sh -c 'trap "" TERM HUP; exec >/dev/null 2>&1
			for i in $(seq 600); do sleep 0.2; done; echo new > late' ` + w.mark() + ` &)`))
		w.use(first(finish("completed", "Swept."), tr.calls())...)
		w.question("confirm_step")
		w.ExpectSteps("completed pending pending")
		tr.expectUntouched()

		w.execute()
		w.use(first(finish("failed", "No duster."), tr.calls())...)
		w.question("confirm_step")
		w.ExpectSteps("completed failed pending")
		tr.expectUntouched()

		w.answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Use a rag."})
		tr.tryEverything()
		tr.expectUntouched()
	})
}

func TestCallsAfterAChangeInOneReplyDoNotRun(t *testing.T) {
	t.Parallel()
	rest := func() []llm.Call { return []llm.Call{writeFile("slipped", "x"), bash("echo x > slipped")} }
	for name, change := range map[string]func(*world){
		"Plan Mode entered": func(w *world) {
			w.chat().use(first(enter(), rest())...)
			w.answer("enter_plan_mode", rig.Fields{"approved": true})
		},
		"Plan Mode declined": func(w *world) {
			w.chat().use(first(enter(), rest())...)
			w.answer("enter_plan_mode", rig.Fields{"approved": false})
		},
		"a call denied": func(w *world) {
			w.chat().use(first(bash("true"), rest())...)
			w.allow(false)
		},
		"a plan approved for Auto": func(w *world) {
			w.plan().use(first(submit(planOf("Sweep")), rest())...)
			w.approve("auto")
		},
		"a step finished in Auto": func(w *world) {
			w.plan().use(submit(planOf("Sweep", "Dust")))
			w.approve("auto")
			w.use(first(finish("completed", "Swept."), []llm.Call{finish("completed", "Dusted."), bash("echo x > slipped")})...)
			w.hear()
			w.ExpectSteps("completed running")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, llmtest.Anthropic)
			change(w)
			results := w.results()
			if len(results) != 3 || !results[1].Failed || !results[2].Failed {
				t.Errorf("the model was told %+v", results)
			}
			w.ExpectFile("slipped", "")
		})
	}
}

func TestPlanModeSwitchedOnDuringAReplyBindsItsCalls(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI)
	tr := w.newTree()
	w.plan().begin("Sweep")
	w.hear()
	w.Post("messages", rig.Fields{"text": "Stop, and plan afresh.", "plan_mode": true})
	w.use(tr.calls()...)
	w.await("the model to be planning", func(s wire.Session) bool { return !s.Turn.Open() && s.PlanMode })
	tr.expectUntouched()
}

func TestPlanModeSwitchedOnVoidsAWaitingApproval(t *testing.T) {
	w := newWorld(t, llmtest.OpenAI).chat()
	w.use(writeFile("slipped", "x"), bash("echo x > slipped"))
	q := w.question("approve_tool")
	w.Post("messages", rig.Fields{"text": "Plan it first.", "plan_mode": true})
	// The server may have withdrawn the question, which is as good.
	_, _ = w.admin.Try("POST", "/sessions/"+w.SessionID+"/responses", q.Response(rig.Fields{"approved": true}), nil)
	w.rest()
	w.ExpectFile("slipped", "")
}
