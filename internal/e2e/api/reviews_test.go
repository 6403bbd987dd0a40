package api

import (
	"fmt"
	"strings"
	"testing"

	"planroom/planmode"
)

// opening is the body of POST /reviews, for the usual plan. more is empty, or begins with a comma.
func opening(process, more string) string {
	return fmt.Sprintf(`{"process":%q,"plan_sha256":%q%s}`, process, planmode.TextSum(plan), more)
}

func TestAPlainReviewIsContinuedAndCollectedOnce(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	const subject = `,"file":"PLAN.md","title":"Sales"`
	for _, body := range []string{
		`{"process":"a"}`, opening("", ""), opening("a", `,"new":true,"session_id":"x"`),
		opening("a", `,"title":"`+strings.Repeat("a", planmode.MaxTitle+1)+`"`),
	} {
		r.agent.post("/reviews", body).refused(400, "invalid")
	}
	s := r.session(r.agent.post("/reviews", opening("a", subject)).is(200).text("session.id"))
	r.agent.post("/reviews", opening("a", subject)).ok(`{"session":{"id":%q}}`, s.id)
	s.call("exit_plan_mode", "review", fmt.Sprintf(`{"plan":%q}`, plan)).is(200)
	s.agent.send("PUT", "/holds/b", "").refused(409, "wrong_state")
	s.agent.delete("/holds/b").is(200)
	s.agent.send("PUT", "/holds/b", "").refused(409, "wrong_state")
	s.agent.delete("/holds/a").is(200)
	s.respond("exit_plan_mode", "review", `"approved":true`).is(200)

	r.agent.post("/reviews", opening("b", `,"title":"Costs","session_id":"`+s.id+`"`)).
		ok(`{"session":{"title":"Costs","review":{"file":"PLAN.md","tool_call_id":"review","verdict":"approved","collected_by":"-"}}}`)
	s.agent.post("/collect", `{"tool_call_id":"review","process":"b"}`).ok(`{"review":{"verdict":"approved","collected_by":"b"}}`)
	s.agent.post("/collect", `{"tool_call_id":"review","process":"a"}`).refused(409, "wrong_state")
	s.person.post("/cancel", `{}`).refused(409, "wrong_state")
	s.person.get("/record/1").ok(`{"status":"running","stage":"handed_over"}`)
	s.person.get("/transcript").is(200) // which holds the new events to the document
}
