package api

import (
	"fmt"
	"testing"
)

func TestARenameReachesListsAndSearchAndLeavesTheRunAlone(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	laptop := register(r.agent)
	s := laptop.claimed(r.sessionOn(laptop))
	s.propose("review", "1. Build it\n")
	rename := func(body string) reply { return s.person.send("PATCH", "", body) }

	rename(`{"title":" Quarterly\nfigures "}`).ok(`{"title":"Quarterly figures"}`)
	r.person.get("/inbox").ok(`{"sessions":[{"title":"Quarterly figures"}]}`)
	s.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto"`).is(200)
	s.call("next_step", "n1", `{}`).ok(`{"result":{"action":"execute"}}`)
	rename(`{"title":"Yearly figures"}`).is(200)
	s.call("finish_step", "f1", `{"step":1,"status":"completed"}`).is(200)

	unchanged := s.freeze()
	rename(`{"title":"Yearly figures"}`).is(200)
	for _, body := range []string{`{}`, `{"title":" "}`, `{"title":"A","archived":true}`, fmt.Sprintf(`{"title":"%0201d"}`, 0)} {
		rename(body).refused(400, "invalid")
	}
	unchanged()
	s.person.get("/transcript").is(200) // which holds the event to the OpenAPI document
	r.person.get("/sessions").ok(`{"sessions":[{"title":"Yearly figures","plan":{"status":"completed"}}]}`)
	r.person.get("/search?q=yearly").ok(`{"results":[{"session_id":%q}]}`, s.id)
	r.person.get("/search?q=quarterly").ok(`{"results":[]}`)
}
