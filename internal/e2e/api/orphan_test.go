package api

import (
	"fmt"
	"testing"

	"planroom/internal/account"
	"planroom/internal/e2e/rig"
	"planroom/internal/store/bolt"
)

func TestNothingWaitsForAnAgentWhoseTokenHasEnded(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(r *room, data, userID, tokenID string){
		"revoked": func(r *room, _, _, tokenID string) { r.person.delete("/tokens/" + tokenID).is(204) },
		"disabled": func(r *room, _, userID, _ string) {
			r.person.send("PATCH", "/users/"+userID, `{"disabled":true}`).is(200)
		},
		"revoked by a server that then died": func(r *room, data, userID, tokenID string) {
			r.Kill()
			db, err := bolt.Open(data)
			rig.Must(t, err)
			rig.Must(t, account.New(db).RevokeToken(t.Context(), userID, tokenID))
			rig.Must(t, db.Close())
			r.Restart()
			rig.Eventually(t, "the review to end", func() bool { return dial(r.person, "/inbox/ws").next().number("waiting") == 1 })
		},
	} {
		data := rig.TempDir(t)
		r := newRoom(t, "--data", data)
		anaID, ana := r.colleague("Ana")
		token := ana.post("/tokens", `{"kind":"agent"}`).is(201)
		agent := r.nobody.bearing(token.text("token"))
		path := "/sessions/" + agent.post("/sessions", `{"plan_mode":true}`).is(201).text("id")
		agent.post(path+"/calls", `{"name":"exit_plan_mode","tool_call_id":"r","arguments":{"plan":"1. One"}}`).is(200)
		ana.send("PUT", fmt.Sprintf("%s/members/%s", path, r.person.get("/me").text("user_id")), `{"role":"editor"}`).is(200)
		other := r.inReview()

		end(r, data, anaID, token.text("id"))
		t.Log(name)
		r.person.get(path).ok(`{"plan":{"status":"cancelled"}}`)
		r.person.post(path+"/messages", `{"text":"Are you there?"}`).refused(409, "wrong_state")
		dial(r.person, "/inbox/ws").next().has(`{"waiting":1}`)
		other.person.get("").ok(`{"plan":{"status":"in_review"}}`)
	}
}
