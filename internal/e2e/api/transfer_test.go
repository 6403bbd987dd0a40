package api

import (
	"fmt"
	"strings"
	"testing"
)

// newRunner registers a runner under the room's agent token.
func (r *room) newRunner(key string) (id string, lease int) {
	r.t.Helper()
	registered := r.agent.post("/runners", strings.Replace(registration, "shop", key, 1)).is(200)
	return registered.text("runner_id"), registered.number("lease")
}

func transfer(as client, from session, runner, more string) reply {
	return as.post("/sessions", fmt.Sprintf(`{"from_session":%q,"runner_id":%q%s}`, from.id, runner, more))
}

func TestARefusedTransferChangesNothing(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.approved("auto")
	runner, _ := r.newRunner("desktop")
	editorID, editor := r.colleague("Editor")
	_, stranger := r.colleague("Stranger")
	s.person.send("PUT", "/members/"+editorID, `{"role":"editor"}`).is(200)
	unchanged := s.freeze()

	transfer(r.person, s, "", "").refused(400, "invalid")
	transfer(r.person, s, runner, `,"text":"Hello"`).refused(400, "invalid")
	transfer(r.person, s, runner, `,"terminal":"Shell"`).refused(400, "invalid")
	transfer(r.person, s, runner, fmt.Sprintf(`,"title":%q`, strings.Repeat("a", 201))).refused(400, "invalid")
	transfer(r.person, s, runner, fmt.Sprintf(`,"id":%q`, strings.Repeat("a", 201))).refused(400, "invalid")
	transfer(r.person, s, "nosuchrunner", "").refused(404, "not_found")
	transfer(editor, s, runner, "").refused(403, "forbidden")
	transfer(r.agent, s, runner, "").refused(403, "forbidden")
	hidden, missing := transfer(stranger, s, runner, ""), transfer(stranger, session{id: "nosuchsession"}, runner, "")
	if hidden.refused(404, "not_found").body != missing.body {
		t.Errorf("a hidden session gives %s, and a missing one %s", hidden.body, missing.body)
	}
	transfer(r.person, r.newSession(`{}`), runner, "").refused(409, "wrong_state")
	unchanged()
	r.person.get("/sessions").ok(`{"sessions":[{"id":"*"},{"id":%q}]}`, s.id)
}

func TestATransferHappensOnceUnlessItsSessionIsDeleted(t *testing.T) {
	t.Parallel()
	r := newRoom(t, "--team-role", "approver")
	s := r.approved("manual")
	s.person.send("PUT", "/team", `{"role":"viewer"}`).is(200)
	runner, _ := r.newRunner("desktop")
	rival, _ := r.newRunner("tower")

	taps := atOnce(4, func(int) reply { return transfer(r.person, s, runner, `,"id":"tap"`) })
	to := r.session(taps[0].is(201).text("id"))
	for _, tap := range taps {
		tap.is(201).has(`{"id":%q,"title":"Report on sales","plan":{"status":"in_review","text":%q},"origin":{"session_id":%q}}`, to.id, plan, s.id)
	}
	to.person.get("/sharing").ok(`{"team_role":"viewer"}`)
	transfer(r.person, s, rival, "").refused(409, "wrong_state")
	s.person.get("").ok(`{"plan":{"status":"cancelled"},"transfer":{"session_id":%q,"agent":"Script"}}`, to.id)
	s.loggedOnce("plan_transferred")
	to.loggedOnce("plan_received")

	to.person.delete("").is(204)
	transfer(r.person, s, runner, `,"id":"tap"`).refused(409, "wrong_state")
	again := transfer(r.person, s, rival, `,"title":"Second try"`).is(201).has(`{"title":"Second try"}`)
	s.person.get("").ok(`{"transfer":{"session_id":%q}}`, again.text("id"))
}

func TestAnUndoThatHasBegunHoldsUpATransferOnlyWhileItsRunnerIsThere(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	old, lease := r.newRunner("laptop")
	runner, _ := r.newRunner("desktop")
	s := r.newSession(fmt.Sprintf(`{"runner_id":%q,"plan_mode":true}`, old))
	s.agent.post("/setup", setup).is(200)
	s.propose("review", plan)
	s.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto"`).is(200)
	for step := 1; step <= 2; step++ {
		s.call("next_step", fmt.Sprint("next", step), `{}`).is(200)
		s.call("finish_step", fmt.Sprint("finish", step), fmt.Sprintf(`{"step":%d,"status":"completed"}`, step)).is(200)
	}
	asked := s.person.post("/steps/2/undo", `{}`).is(200).number("undo.asked.seq")
	report := `{"seq":%d,"plan_number":1,"step_id":"p1r1s2","first_attempt":1,"last_attempt":1,"status":%q}`
	s.agent.post("/undo", fmt.Sprintf(report, asked, "begun")).is(200)
	transfer(r.person, s, runner, "").refused(409, "wrong_state")

	r.agent.delete(fmt.Sprintf("/runners/%s/leases/%d", old, lease)).is(200)
	moved := transfer(r.person, s, runner, "").is(201).has(`{"plan":{"steps":[{"status":"completed"},{"status":"pending"},{"status":"pending"}]}}`)
	if !strings.Contains(moved.body, "An undo of this step was cut short") {
		t.Errorf("nothing tells of the undo: %s", moved.body)
	}

	// The first step can be undone in neither session: the new one builds on it.
	s.agent.post("/undo", fmt.Sprintf(report, asked, "done")).is(200)
	s.person.post("/steps/1/undo", `{}`).refused(409, "wrong_state")
	to := r.session(moved.text("id"))
	to.agent.post("/setup", setup).is(200)
	to.respond("exit_plan_mode", "received-plan", `"approved":true`).is(200)
	to.person.post("/steps/1/undo", `{}`).refused(409, "wrong_state")
}

func TestAPlanLeavesARunnerThatIsNoLongerShared(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	lent, _ := r.newRunner("lent")
	r.person.send("PUT", "/runners/"+lent+"/shared", `{}`).is(200)
	borrower := *r
	_, borrower.person = r.colleague("Borrower")
	borrower.agent = borrower.newAgent()
	own, _ := borrower.newRunner("own")

	s := r.session(borrower.person.post("/sessions", fmt.Sprintf(`{"runner_id":%q,"text":"Report","plan_mode":true}`, lent)).is(201).text("id"))
	s.propose("review", plan)
	r.person.delete("/runners/" + lent + "/shared").is(200)
	if page := borrower.signIn().get(s.path).is(200).body; !strings.Contains(page, "Agent withdrawn") || !strings.Contains(page, s.path+"/transfer") {
		t.Errorf("the page offers no way out: %s", page)
	}
	transfer(borrower.person, s, lent, "").refused(404, "not_found")
	to := transfer(borrower.person, s, own, "").is(201).text("id")
	borrower.session(to).respond("exit_plan_mode", "received-plan", `"approved":true`).is(200)
	r.session(to).person.get("").refused(404, "not_found") // the lender could see only what ran on their machine
}
