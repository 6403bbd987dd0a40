package prompt_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"planroom/internal/agent/prompt"
	"planroom/internal/session"
	"planroom/internal/store/bolt"
	"planroom/planmode"
)

// plan has sections but is read as one step, which earns it a warning.
const plan = "# Tidy\n\n## Why\n\nIt is a mess.\n\n## How\n\nRun them all.\n\n## When\n\nSoon.\n"

type fields = map[string]any

// review is a session whose plan waits, with two approaches to choose from. Its
// verdicts come from the rules, so none is of a shape that no agent would get.
type review struct {
	t             *testing.T
	sessions      *session.Service
	id            string
	agent, person session.Caller
	calls         int
}

func newReview(t *testing.T) *review {
	t.Helper()
	db, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	r := &review{
		t: t, sessions: session.New(db),
		agent:  session.Caller{Actor: planmode.Actor{ID: "bot", Kind: planmode.Agent}, UserID: "owner"},
		person: session.Caller{Actor: planmode.Actor{ID: "owner", Name: "Owner", Kind: planmode.Person}, UserID: "owner"},
	}
	state, err := r.sessions.Create(t.Context(), r.agent, session.Draft{PlanMode: true})
	if err != nil {
		t.Fatal(err)
	}
	r.id = state.ID
	r.do(r.agent, planmode.Declare{Workspace: planmode.Workspace{Folder: "/work"}, Can: []planmode.Ability{planmode.CanRedo}})
	r.call(planmode.CallExitPlanMode, fields{"plan": plan, "options": []fields{{"label": "Patch"}, {"label": "Rewrite"}}})
	return r
}

func (r *review) do(by session.Caller, command planmode.Command) planmode.Outcome {
	r.t.Helper()
	outcome, err := r.sessions.Do(r.t.Context(), by, r.id, command)
	if err != nil {
		r.t.Fatal(err)
	}
	return outcome
}

func (r *review) encode(value fields) json.RawMessage {
	r.t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		r.t.Fatal(err)
	}
	return data
}

func (r *review) call(name planmode.CallName, arguments fields) planmode.Call {
	r.t.Helper()
	r.calls++
	return r.do(r.agent, planmode.MakeCall{Name: name, ToolCallID: fmt.Sprint(r.calls), Arguments: r.encode(arguments)}).Call
}

// answer responds to the latest call, and returns what the agent gets.
func (r *review) answer(event string, answer fields) planmode.Result {
	r.t.Helper()
	answer["session_id"], answer["tool_call_id"] = r.id, fmt.Sprint(r.calls)
	return *r.do(r.person, planmode.Respond{Name: planmode.ResponseName(event), Payload: r.encode(answer)}).Call.Result
}

// comment leaves a comment on the step, and returns the text of the plan's warning.
func (r *review) comment() (warning string) {
	r.t.Helper()
	warnings := r.do(r.person, planmode.AddComment{PlanNumber: 1, Revision: 1, Step: 1, Text: "Not on a Friday."}).State.Plan.Warnings
	if len(warnings) != 1 {
		r.t.Fatalf("the plan has the warnings %+v, want one", warnings)
	}
	return warnings[0].Message
}

// execute asks for the next step, and has the person let it run.
func (r *review) execute() planmode.Result {
	r.t.Helper()
	r.call(planmode.CallNextStep, fields{})
	return r.answer(planmode.EventConfirmStep, fields{"action": "execute"})
}

// failFirstStep has the plan approved, and its step fail.
func (r *review) failFirstStep() {
	r.t.Helper()
	r.answer(planmode.EventExitPlanMode, fields{"approved": true, "selected_option": "Rewrite"})
	r.execute()
	r.call(planmode.CallFinishStep, fields{"step": 1, "status": "failed", "summary": "3 tests fail"})
}

func expectTold(t *testing.T, told string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(told, want) {
			t.Errorf("%q is not in %q", want, told)
		}
	}
}

func TestAVerdictIsPassedOnWhole(t *testing.T) {
	t.Run("an approval", func(t *testing.T) {
		r := newReview(t)
		warning := r.comment()
		verdict := r.answer(planmode.EventExitPlanMode, fields{"approved": true, "feedback": "Mind the cache.", "selected_option": "Rewrite"})
		expectTold(t, prompt.Approved(verdict), "approved the plan", "Mind the cache.", "Rewrite", "Not on a Friday.", warning)
	})
	t.Run("a plan sent back", func(t *testing.T) {
		r := newReview(t)
		warning, edited := r.comment(), strings.Replace(plan, "Soon.", "Today.", 1)
		verdict := r.answer(planmode.EventExitPlanMode, fields{"approved": false, "feedback": "Mind the cache.", "plan": edited})
		expectTold(t, prompt.Rejected(verdict), "Nothing may be carried out", "Mind the cache.", "-Soon.", "+Today.", "Not on a Friday.", warning)
	})
	t.Run("a plan sent back without a word", func(t *testing.T) {
		verdict := newReview(t).answer(planmode.EventExitPlanMode, fields{"approved": false})
		expectTold(t, prompt.Rejected(verdict), "Nothing may be carried out", "Do not resubmit")
	})
	t.Run("a plan stopped between steps", func(t *testing.T) {
		r := newReview(t)
		r.failFirstStep()
		r.call(planmode.CallNextStep, fields{})
		verdict := r.answer(planmode.EventConfirmStep, fields{"action": "revise", "feedback": "Skip the tests."})
		expectTold(t, prompt.Revise(verdict.Feedback), "stopped the plan", "Skip the tests.")
	})
	t.Run("a failed step run again", func(t *testing.T) {
		r := newReview(t)
		r.failFirstStep()
		expectTold(t, prompt.Step(r.execute(), "Rewrite"), "step 1", "Tidy", "Run them all.", "Rewrite", "attempt 2", "3 tests fail")
	})
	t.Run("a step to be fixed", func(t *testing.T) {
		r := newReview(t)
		r.failFirstStep()
		r.do(r.person, planmode.Redo{Target: planmode.Target{Step: 1}, Feedback: "At a.go:3, why?"})
		order := *r.call(planmode.CallNextStep, fields{}).Result
		expectTold(t, prompt.Step(order, "Rewrite"),
			"step 1", "Run them all.", "Rewrite", "attempt 2", "3 tests fail", "work on top", "At a.go:3, why?")
	})
}
