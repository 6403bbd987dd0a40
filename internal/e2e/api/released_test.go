package api

import (
	"fmt"
	"testing"
)

// A runner from before evidence never posts to /setup or /evidence, and halts on an action that it does not know.

const noEvidence = `"diff":"-","check":"-","accepted_by":"-"`

func (r *room) sessionOn(laptop runner) session {
	r.t.Helper()
	return r.session(r.person.post("/sessions", fmt.Sprintf(`{"runner_id":%q,"text":"Go","plan_mode":true}`, laptop.id)).is(201).text("id"))
}

func TestAReleasedRunnerIsOfferedNothingNewAndCompletesAPlan(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	laptop := register(r.agent)
	s := laptop.claimed(r.sessionOn(laptop))
	s.propose("review", "1. Edit `a.go`\n2. Test it\n3. Ship it\n")
	s.person.get("").ok(`{"can":"-","workspace":"-"}`)
	for _, guard := range []string{`"pause_on_drift":true`, `"check":"make"`} {
		s.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto",`+guard).refused(409, "wrong_state")
	}
	s.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto"`).is(200)

	finish := func(step, attempt int, status string) {
		t.Helper()
		s.call("finish_step", fmt.Sprintf("f%d-%d", step, attempt),
			fmt.Sprintf(`{"step":%d,"attempt":%d,"status":%q,"summary":"It ran."}`, step, attempt, status)).is(200)
	}
	s.call("next_step", "n1", `{}`).ok(`{"result":{"action":"execute","step":{"number":1}}}`)
	finish(1, 1, "completed")
	s.call("next_step", "n2", `{}`).ok(`{"result":{"action":"execute","step":{"number":2}}}`)
	finish(2, 1, "failed")

	s.call("next_step", "n3", `{}`).ok(`{"state":"pending"}`)
	unchanged := s.freeze()
	s.person.post("/steps/2/accept", `{}`).refused(409, "wrong_state")
	unchanged()
	s.respond("confirm_step", "n3", `"action":"execute"`).ok(`{"result":{"action":"execute","step":{"number":2,"attempt":2}}}`)
	finish(2, 2, "failed")
	s.call("next_step", "n4", `{}`).ok(`{"state":"pending"}`)
	s.respond("confirm_step", "n4", `"action":"skip"`).ok(`{"result":{"action":"skip"}}`)

	s.call("next_step", "n5", `{}`).ok(`{"result":{"action":"execute","step":{"number":3}}}`)
	finish(3, 1, "completed")
	s.call("next_step", "n6", `{}`).ok(`{"result":{"action":"done"}}`)
	s.person.get("").ok(`{"plan":{"status":"completed","steps":[{"status":"completed",%[1]s},{"status":"skipped",%[1]s},{"status":"completed",%[1]s}]}}`, noEvidence)
	s.person.get("/diff").ok(`{"files":[],"untracked":"*"}`)
}
