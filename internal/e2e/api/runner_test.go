package api

import (
	"fmt"
	"testing"
)

const registration = `{"key":"shop","name":"laptop: shop","kind":"script","agent":"Script"}`

// runner is a registration, with its lease.
type runner struct {
	id    string
	lease int
}

func register(agent client) runner {
	agent.t.Helper()
	reply := agent.post("/runners", registration).ok(`{"expires_in":"*"}`)
	return runner{reply.text("runner_id"), reply.number("lease")}
}

func (r runner) leasePath() string { return fmt.Sprintf("/runners/%s/leases/%d", r.id, r.lease) }
func (r runner) workPath() string  { return fmt.Sprintf("/runners/%s/work?lease=%d", r.id, r.lease) }
func (r runner) claim() string     { return fmt.Sprintf(`{"runner_id":%q,"lease":%d}`, r.id, r.lease) }

// claimed returns the session as the runner that has claimed it writes to it.
func (r runner) claimed(s session) session {
	s.agent.t.Helper()
	generation := s.agent.post("/claim", r.claim()).ok(`{"session":{"id":%q}}`, s.id).number("generation")
	s.agent = s.agent.with("Planroom-Generation", fmt.Sprint(generation))
	return s
}

func TestARunnerIsGivenItsWork(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	r.person.get("/runners").ok(`{"runners":[]}`)
	laptop := register(r.agent)
	r.person.get("/runners").ok(`{"runners":[{"id":%q,"name":"laptop: shop","online":true}]}`, laptop.id)

	idle := r.agent.get(laptop.workPath()).ok(`{"sessions":[]}`).text("cursor")
	held := make(chan reply, 1)
	go func() { held <- r.agent.get(laptop.workPath() + "&wait=55&cursor=" + idle) }()
	r.agent.get(laptop.workPath() + "&wait=0.3&cursor=" + idle).ok(`{"sessions":[]}`)
	s := r.session(r.person.post("/sessions", fmt.Sprintf(`{"runner_id":%q,"text":"Hello"}`, laptop.id)).is(201).text("id"))
	(<-held).ok(`{"sessions":[{"id":%q}]}`, s.id)

	laptop.claimed(s).agent.post("/activity", `{"id":"a","items":[{"name":"turn_ended"}]}`).is(200)
	s.loggedOnce("turn_ended").has(`{"actor":{"name":"Script","kind":"agent"}}`)
	r.agent.get(laptop.workPath()).ok(`{"sessions":[]}`)

	r.agent.delete(laptop.leasePath()).is(200)
	r.person.get("/runners").ok(`{"runners":[{"online":false}]}`)
	r.agent.send("PUT", laptop.leasePath(), "").ok(`{"lease":%d}`, laptop.lease)
	r.person.get("/runners").ok(`{"runners":[{"online":true}]}`)
}

func TestARunnerBelongsToOneToken(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	laptop, sibling := register(r.agent), r.newAgent()
	start := fmt.Sprintf(`{"runner_id":%q}`, laptop.id)
	s := r.session(r.person.post("/sessions", start).is(201).text("id"))

	sibling.post("/sessions", start).refused(404, "not_found")
	sibling.get(laptop.workPath()).refused(404, "not_found")
	sibling.send("PUT", laptop.leasePath(), "").refused(404, "not_found")
	sibling.delete(laptop.leasePath()).refused(404, "not_found")
	sibling.post(s.path+"/claim", laptop.claim()).refused(404, "not_found")
	sibling.post(s.path+"/claim", register(sibling).claim()).refused(404, "not_found")
	r.person.post(s.path+"/claim", laptop.claim()).refused(403, "forbidden")
	r.person.post("/sessions", `{"runner_id":"none"}`).refused(404, "not_found")
	r.agent.post("/runners", `{"key":"shop"}`).refused(400, "invalid")
	laptop.claimed(s)
}

func TestATakeoverShutsTheOldRunnerOut(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	first := register(r.agent)
	s := r.session(r.person.post("/sessions", fmt.Sprintf(`{"runner_id":%q,"text":"Go","plan_mode":true}`, first.id)).text("id"))
	old := first.claimed(s)
	old.call("exit_plan_mode", "review", `{"plan":"1. Read"}`).is(200)
	s.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto"`).is(200)
	old.call("next_step", "n1", `{}`).ok(`{"result":{"action":"execute"}}`)
	old.call("ask_user", "q", `{"question":"Is it done?"}`).is(200)

	second := register(r.agent)
	r.agent.send("PUT", first.leasePath(), "").refused(409, "stale_lease")
	r.agent.get(first.workPath()).refused(409, "stale_lease")
	s.agent.post("/claim", first.claim()).refused(409, "stale_lease")

	successor := second.claimed(s)
	s.person.get("").ok(`{"pending":[{"name":"ask_user"}],"plan":{"steps":[{"status":"failed","summary":"interrupted"}]}}`)
	old.call("finish_step", "f1", `{"step":1,"status":"completed"}`).refused(409, "stale_lease")
	s.call("next_step", "n2", `{}`).refused(409, "stale_lease")
	successor.call("next_step", "n2", `{}`).ok(`{"state":"pending"}`)
}

func TestATerminalLogsInThroughABrowser(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	login := r.nobody.post("/logins", `{"name":"laptop"}`).is(201)
	collect := fmt.Sprintf(`{"secret":%q}`, login.text("secret"))
	page := login.text("url")[len(r.URL):]

	r.site.submit(page, "answer=connect").is(401)
	r.nobody.post("/logins/collect", collect).is(202)
	r.signIn().submit(page, "answer=connect").is(200)
	token := r.nobody.post("/logins/collect", collect).is(200).text("token")
	r.nobody.bearing(token).get("/me").ok(`{"kind":"agent"}`)
	r.nobody.post("/logins/collect", collect).refused(404, "not_found")
}
