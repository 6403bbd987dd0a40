package api

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

func TestAPlanFromRequestToCompletion(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.newSession(`{"title":"Sales"}`)
	s.person.get("").ok(`{"id":%q,"title":"Sales","url":%q,"seq":1,"plan_mode":false,"pending":[],"plan":null}`, s.id, r.URL+s.path)

	s.call("enter_plan_mode", "enter", `{"reason":"It touches billing"}`).
		ok(`{"tool_call_id":"enter","name":"enter_plan_mode","state":"pending","result":"-"}`)
	s.person.get("").ok(`{"pending":[{"seq":2,"at":"*","type":"custom","name":"enter_plan_mode",
		"actor":{"id":"*","name":"*","kind":"agent"},
		"payload":{"session_id":%q,"tool_call_id":"enter","reason":"It touches billing",
			"question":"Would you like to enter Plan Mode?","options":["Enter Plan Mode","Continue without Plan Mode"],
			"response_event":"enter_plan_mode_response"}}]}`, s.id)
	s.respond("enter_plan_mode", "enter", `"approved":true`).
		ok(`{"state":"resolved","result":{"entered":true,"message":"Plan Mode is active"}}`)
	s.loggedOnce("plan_mode_entered").has(`{"type":"custom","payload":{"session_id":%q,"active":true}}`, s.id)

	s.call("exit_plan_mode", "review", fmt.Sprintf(`{"plan":%q}`, plan)).is(200)
	s.person.get("").ok(`{"plan_mode":true,
		"plan":{"revision":1,"status":"in_review","execution":"-","steps":[
			{"number":1,"title":"Read the orders","body":"","status":"pending"},{"number":2},{"number":3}]},
		"pending":[{"name":"exit_plan_mode","payload":{"plan":%q,"revision":1,"steps":[{},{},{}],
			"question":"Is this plan ready to leave Plan Mode?","options":["Approve and Exit","Keep Planning"]}}]}`, plan)
	s.respond("exit_plan_mode", "review", `"approved":true`).
		ok(`{"result":{"exited":true,"message":"Plan Mode is inactive","plan":%q,"execution":"manual"}}`, plan)
	s.loggedOnce("exit_plan_mode_response").has(`{"type":"custom","actor":{"kind":"person"},"payload":{"approved":true}}`)
	s.loggedOnce("plan_mode_exited").has(`{"payload":{"active":false}}`)

	s.person.get("?brief=true").ok(`{"plan":{"number":1,"status":"running","text":"","steps":[]}}`)
	s.person.get("?brief=yes").is(400)
	s.person.get("").ok(`{"plan":{"text":%q}}`, plan)

	s.call("next_step", "n1", `{}`).ok(`{"state":"pending"}`)
	s.respond("confirm_step", "n1", `"action":"execute"`).ok(`{"result":{"action":"execute","attempt":1,"step":{"number":1}}}`)
	s.call("finish_step", "f1", `{"step":1,"status":"completed"}`).ok(`{"state":"resolved","result":{}}`)

	s.call("next_step", "n2", `{}`).ok(`{"state":"pending"}`)
	s.respond("confirm_step", "n2", `"action":"revise","feedback":"Validate first"`).
		ok(`{"result":{"action":"revise","feedback":"Validate first"}}`)
	s.call("exit_plan_mode", "revised", `{"plan":"- [ ] Validate\n- [x] read the  orders\n- [ ] Export a CSV"}`).is(200)
	s.respond("exit_plan_mode", "revised", `"approved":true,"execution":"auto"`).is(200)
	s.person.get("").ok(`{"plan":{"revision":2,"status":"running","execution":"auto","steps":[
		{"title":"Read the orders","status":"completed"},{"title":"Validate","status":"pending"},{"title":"Export a CSV"}]}}`)

	s.call("next_step", "n3", `{}`).ok(`{"state":"resolved","result":{"action":"execute","step":{"number":2}}}`)
	s.call("finish_step", "f3", `{"step":2,"status":"failed","summary":"No header"}`).is(200)
	s.call("next_step", "n4", `{}`).ok(`{"state":"pending"}`)
	s.respond("confirm_step", "n4", `"action":"execute"`).ok(`{"result":{"attempt":2}}`)
	s.person.post("/pause", "").ok(`{"plan":{"execution":"manual"}}`)
	s.call("finish_step", "f4", `{"step":2,"status":"completed","attempt":2}`).is(200)

	s.call("next_step", "n5", `{}`).ok(`{"state":"pending"}`)
	s.respond("confirm_step", "n5", `"action":"skip"`).ok(`{"result":{"action":"skip","step":{"number":3}}}`)
	s.call("next_step", "n6", `{}`).ok(`{"result":{"action":"done"}}`)
	s.person.get("").ok(`{"plan":{"status":"completed"},"pending":[]}`)
}

func TestQuestionsAndTools(t *testing.T) {
	t.Parallel()
	s := newRoom(t).newSession(`{}`)
	s.call("ask_user", "q", `{"question":"Which years?","options":["2029","2030"],"allow_multiple":true}`).is(200)
	s.call("approve_tool", "t", `{"tool":"shell","input":{"command":"make"}}`).is(200)
	s.person.get("").ok(`{"pending":[
		{"name":"ask_user","payload":{"question":"Which years?","options":["2029","2030"],"allow_multiple":true}},
		{"name":"approve_tool","payload":{"tool":"shell","input":{"command":"make"}}}]}`)
	s.respond("ask_user", "q", `"answers":["2029","2030"]`).ok(`{"result":{"answers":["2029","2030"]}}`)
	s.respond("approve_tool", "t", `"approved":false,"feedback":"Not now"`).ok(`{"result":{"approved":false,"feedback":"Not now"}}`)
}

func TestInterruptAndCancel(t *testing.T) {
	t.Parallel()
	s := newRoom(t).approved("auto")
	s.call("next_step", "n1", `{}`).is(200)
	s.person.post("/interrupt", `{"step":2}`).refused(409, "wrong_state")
	s.person.post("/interrupt", `{"step":1}`).ok(`{"plan":{"steps":[{"status":"failed","summary":"interrupted"},{},{}]}}`)
	s.call("next_step", "n2", `{}`).ok(`{"state":"pending"}`)
	s.respond("confirm_step", "n2", `"action":"execute"`).is(200)
	s.call("ask_user", "q", `{"question":"Go on?"}`).is(200)

	s.person.post("/cancel", `{"plan_number":7}`).refused(409, "wrong_state")
	s.person.post("/cancel", `{"plan_number":"1"}`).refused(400, "invalid")
	s.agent.post("/cancel", "").ok(`{"pending":[],"plan":{"status":"cancelled","steps":[{"status":"cancelled"},{},{}]}}`)
	s.agent.get("/calls/q").ok(`{"state":"cancelled","result":"-"}`)
	s.call("finish_step", "f", `{"step":1,"status":"completed"}`).refused(409, "wrong_state")
	s.call("next_step", "n3", `{}`).ok(`{"result":{"action":"cancel"}}`)
}

func TestPlanFacts(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.newSession(`{}`)
	s.person.get("/transcript/plan").ok(`{"agent_id":"main","plans":[]}`)

	const edited = "1. Read\n2. Archive"
	s.person.post("/messages", `{"id":"first","text":"Report on sales","plan_mode":true}`).is(200)
	s.call("exit_plan_mode", "r1", fmt.Sprintf(`{"plan":%q,"path":"PLAN.md"}`, plan)).is(200)
	s.respond("exit_plan_mode", "r1", `"approved":false,"feedback":"Shorter"`).is(200)
	s.call("exit_plan_mode", "r2", `{"plan":"1. Read"}`).is(200)
	s.agent.delete("/calls/r2").is(200)
	s.call("exit_plan_mode", "r3", `{"plan":"1. Read\n2. Delete","options":[{"label":"Stream"},{"label":"Load"}]}`).is(200)
	s.respond("exit_plan_mode", "r3", fmt.Sprintf(`"approved":true,"plan":%q,"selected_option":"Load"`, edited)).is(200)
	s.person.post("/messages", `{"id":"second","text":"Now a forecast","plan_mode":true}`).is(200)
	s.call("exit_plan_mode", "r4", `{"plan":"1. Guess"}`).is(200)

	facts := s.person.get("/transcript/plan").ok(`{"agent_id":"main","plans":[
		{"tool_call_id":"r1","turn_id":"first","revision":1,"plan":%q,"sha256":"%x","path":"PLAN.md","options":"-",
			"author":{"kind":"agent"},"created_at":"*","steps":[{},{},{}],
			"review":{"state":"rejected","feedback":"Shorter","execution":"-","by":{"kind":"person"},"at":"*"}},
		{"tool_call_id":"r2","revision":2,"path":"-","review":{"state":"cancelled"}},
		{"tool_call_id":"r3","revision":3,"options":[{"label":"Stream"},{"label":"Load"}],"review":{"state":"superseded"}},
		{"tool_call_id":"r3","revision":4,"plan":%q,"author":{"kind":"person"},
			"review":{"state":"approved","selected_option":"Load","execution":"manual"}},
		{"tool_call_id":"r4","turn_id":"second","revision":1,"review":{"state":"pending","by":"-","at":"-"}}]}`,
		plan, sha256.Sum256([]byte(plan)), edited)
	if strings.Contains(facts.body, "null") {
		t.Errorf("an absent field is null: %s", facts.body)
	}
	s.person.get("/transcript/plan?agent_id=main&tool_call_id=r3").ok(`{"plans":[{"revision":3},{"revision":4}]}`)
	s.person.get("/transcript/plan?agent_id=other").ok(`{"plans":[]}`)
	s.person.get("/transcript/plan?tool_call_id=r9").refused(404, "no_such_call")

	r.Restart()
	unprefixed := s.person
	unprefixed.base = r.URL + s.path
	for _, c := range []client{s.person, s.agent, unprefixed} {
		if got := c.get("/transcript/plan").is(200).body; got != facts.body {
			t.Errorf("after a restart %s gives\n%s\nwant\n%s", c.base, got, facts.body)
		}
	}
}

func TestTheLargestPlanGoesThrough(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.newSession(`{"plan_mode":true}`)
	var steps strings.Builder
	for i := range 500 {
		fmt.Fprintf(&steps, "%d. Part %d\n", i+1, i+1)
	}
	s.call("exit_plan_mode", "r", fmt.Sprintf(`{"plan":%q}`, steps.String()+"501. One more")).refused(400, "invalid")
	largest := steps.String() + "\n" + strings.Repeat("界", 100_000-steps.Len()-1)
	s.call("exit_plan_mode", "r", fmt.Sprintf(`{"plan":%q}`, largest+"界")).refused(400, "invalid")
	s.call("exit_plan_mode", "r", fmt.Sprintf(`{"plan":%q}`, largest)).is(200)
	s.respond("exit_plan_mode", "r", `"approved":true`).ok(`{"result":{"plan":%q}}`, largest)
	if n := len(s.person.get("").each("plan.steps")); n != 500 {
		t.Errorf("the plan has %d steps", n)
	}
}
