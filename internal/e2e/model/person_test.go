//go:build linux

package model_test

import (
	"encoding/json"
	"net/http"
	"slices"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

const task = "Tidy the garden shed."

// chat starts the session in normal mode, and plan in Plan Mode.
func (w *world) chat() *world { return w.open(false) }
func (w *world) plan() *world { return w.open(true) }

func (w *world) open(planMode bool) *world {
	w.t.Helper()
	if w.server == nil {
		w.boot()
	}
	w.Person = w.admin.In(w.admin.NewSession(wire.NewSession{RunnerID: w.modelRunner(), PlanMode: planMode, Text: task}).ID)
	w.LogOnFailure()
	return w
}

// modelRunner waits for the model's runner, since `up` has a second one.
func (w *world) modelRunner() string {
	w.t.Helper()
	var reply struct{ Runners []wire.Runner }
	rig.Eventually(w.t, "the model's runner", func() bool {
		w.admin.Do(http.MethodGet, "/runners", nil, &reply)
		return len(reply.Runners) > 0 && reply.Runners[0].Online && reply.Runners[0].Kind == planmode.KindModel
	})
	return reply.Runners[0].ID
}

// await waits for the session to meet a condition, and leaves the model to [world.idle].
func (w *world) await(what string, done func(wire.Session) bool) {
	w.t.Helper()
	rig.Eventually(w.t, what, func() bool {
		asked := w.isAsked()
		if done(w.Now()) {
			return true
		}
		if asked {
			w.reply(w.idle(w.asked.Request))
		}
		return false
	})
}

// rest waits for the agent's turn to end.
func (w *world) rest() {
	w.t.Helper()
	w.await("the turn to end", func(s wire.Session) bool { return !s.Turn.Open() })
}

// question is Question for a model that has more to say first, which [world.idle] says for it.
func (w *world) question(event string) rig.Question {
	w.t.Helper()
	w.await("a waiting "+event, func(s wire.Session) bool {
		if !s.Turn.Open() {
			w.t.Fatalf("the turn ended with no %s", event)
		}
		return slices.ContainsFunc(s.Pending, func(e planmode.Event) bool { return e.Name == event })
	})
	return w.Question(event)
}

func (w *world) answer(event string, answer rig.Fields) rig.Question {
	w.t.Helper()
	q := w.question(event)
	w.admin.Respond(q, answer)
	return q
}

// allow answers approve_tool, and returns the input that the person was shown.
func (w *world) allow(approved bool) string {
	w.t.Helper()
	shown, err := json.Marshal(w.answer("approve_tool", rig.Fields{"approved": approved}).Payload["input"])
	rig.Must(w.t, err)
	return string(shown)
}

func (w *world) approve(execution string) {
	w.t.Helper()
	w.answer("exit_plan_mode", rig.Fields{"approved": true, "execution": execution})
}

func (w *world) execute() {
	w.t.Helper()
	w.answer("confirm_step", rig.Fields{"action": "execute"})
}

// begin has the model submit a plan, and the person start its first step in Manual.
func (w *world) begin(steps ...string) {
	w.t.Helper()
	w.use(submit(planOf(steps...)))
	w.approve("manual")
	w.execute()
}

func (w *world) write(text string) { w.Post("messages", rig.Fields{"text": text}) }

func (w *world) expectLogged(name string, want int) {
	w.t.Helper()
	if got := w.Payloads(name); len(got) != want {
		w.t.Errorf("%s was logged %d times, want %d: %q", name, len(got), want, got)
	}
}

// told returns all that the agent has said to people.
func (w *world) told() string {
	w.t.Helper()
	return w.Logged("assistant_message", "turn_ended")
}
