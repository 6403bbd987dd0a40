package api

import (
	"context"
	"net/http"
	"testing"
	"time"

	"planroom/internal/e2e/rig"
)

func TestASocketSaysWhoIsWatchingAndLooking(t *testing.T) {
	t.Parallel()
	s := newRoom(t).newSession(`{}`)
	dial(s.agent, "/ws")
	socket := dial(s.person, "/ws")
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	presence := func() reply {
		for {
			_, data, err := socket.conn.Read(ctx)
			rig.Must(t, err)
			if frame := (reply{t: t, request: "a frame", body: string(data)}); frame.text("type") == "presence" {
				return frame
			}
		}
	}
	presence().has(`{"count":1,"watchers":[{"kind":"person","name":"*","looking":false}]}`)

	s.agent.post("/presence", `{"looking":true}`).is(403)
	for _, bad := range []string{`{}`, `{"looking":"true"}`, `{"looking":true,"for":"another"}`} {
		s.person.post("/presence", bad).is(400)
	}
	s.person.post("/presence", `{"looking":true}`).is(204)
	presence().has(`{"count":1,"watchers":[{"looking":true}]}`)
}

func TestTheInboxListsEveryWaitingCallOldestFirst(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	r.person.get("/inbox").ok(`{"waiting":0,"sessions":[]}`)
	asking, review := r.newSession(`{"title":"Asks later"}`), r.inReview()
	// Calls of the same millisecond may come in either order.
	since, err := time.Parse(time.RFC3339, review.loggedOnce("exit_plan_mode").text("at"))
	rig.Must(t, err)
	rig.Eventually(t, "the review to be older", func() bool { return time.Since(since) >= time.Millisecond })
	asking.agent.post("/calls", `{"name":"ask_user","tool_call_id":"a&b","arguments":{"question":"Which\nregion?"}}`).is(200)
	asking.agent.post("/calls", `{"name":"approve_tool","tool_call_id":"t","arguments":{"tool":"bash","input":{"command":"make"}}}`).is(200)

	r.person.get("/inbox").ok(`{"waiting":2,"sessions":[
		{"calls":[{"tool_call_id":"review","name":"exit_plan_mode","since":"*"}]},
		{"title":"Asks later","calls":[{"summary":"Which region?","url":%q},{"summary":"bash make"}]}]}`, r.URL+asking.path+"?call=a%26b")
	r.person.get("/inbox?limit=1").ok(`{"waiting":2,"sessions":[{"calls":[{"tool_call_id":"review"}]}]}`)
	r.person.get("/inbox?limit=0").is(400)
	r.agent.get("/inbox").is(403)

	review.respond("exit_plan_mode", "review", `"approved":true`).is(200)
	r.person.get("/inbox").ok(`{"waiting":1,"sessions":[{"title":"Asks later"}]}`)
}

func TestTheInboxLeavesOutAPlanThatNeedsSomeoneElse(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.inReview()
	s.agent.post("/calls", `{"name":"ask_user","tool_call_id":"q","arguments":{"question":"Now?"}}`).is(200)
	r.Admin.Do(http.MethodPut, s.path+"/second-approver", nil, nil)
	r.person.get("/inbox").ok(`{"waiting":1,"sessions":[{"calls":[{"tool_call_id":"q"}]}]}`)
}
