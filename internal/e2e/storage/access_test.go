//go:build linux

package storage

import (
	"net/http"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

func TestAccessIsTakenAwayWhileTheStoreIsFull(t *testing.T) {
	onEachSmallStore(t, func(t *testing.T, s smallStore) {
		create := func(method, path string, body rig.Fields) string {
			var made struct{ ID string }
			s.Admin.Do(method, path, body, &made)
			return made.ID
		}
		user := create(http.MethodPost, "/users", rig.Fields{"name": "Leaver"})
		s.Admin.Do(http.MethodPatch, "/users/"+user, rig.Fields{"admin": true}, nil)
		var personal, agent wire.Token
		s.Admin.Do(http.MethodPost, "/tokens", rig.Fields{"kind": "personal", "user_id": user}, &personal)
		s.Admin.Do(http.MethodPost, "/tokens", rig.Fields{"kind": "agent"}, &agent)
		planner := rig.NewClient(t, s.URL, agent.Token)
		orphan := planner.NewSession(wire.NewSession{PlanMode: true}).ID
		planner.Call(orphan, "exit_plan_mode", "review", rig.Fields{"plan": "1. Ship it\n"})
		at, runner := "/sessions/"+submit(s.Server, "1. Ship it\n"), "/runners/"+s.Admin.AwaitRunner()+"/shared"
		link := create(http.MethodPost, at+"/links", rig.Fields{"role": "approver"})
		s.Admin.Do(http.MethodPut, at+"/members/"+user, rig.Fields{"role": "approver"}, nil)
		s.Admin.Do(http.MethodPut, at+"/team", rig.Fields{"role": "approver"}, nil)
		s.Admin.Do(http.MethodPut, runner, rig.Fields{}, nil)
		signInLink := s.Admin.NewSignInURL()
		s.fill(t)

		for _, step := range []struct {
			method, path string
			body         any
			refused      bool
		}{
			{http.MethodDelete, at + "/links/" + link, nil, false},
			{http.MethodDelete, at + "/members/" + user, nil, false},
			{http.MethodDelete, at + "/team", nil, false},
			{http.MethodPut, at + "/team", rig.Fields{"role": "viewer"}, true},
			{http.MethodDelete, runner, nil, false},
			{http.MethodPut, runner, rig.Fields{}, true},
			{http.MethodDelete, "/tokens/" + agent.ID, nil, false},
			{http.MethodPatch, "/users/" + user, rig.Fields{"admin": false}, false},
			{http.MethodPatch, "/users/" + user, rig.Fields{"disabled": true}, false},
			{http.MethodPatch, "/users/" + user, rig.Fields{"disabled": false}, true},
		} {
			if _, err := s.Admin.Try(step.method, step.path, step.body, nil); (err != nil) != step.refused {
				t.Errorf("%s %s %v: %v", step.method, step.path, step.body, err)
			}
		}
		if status, _ := rig.NewClient(t, s.URL, personal.Token).Try(http.MethodGet, "/sessions", nil, nil); status != http.StatusUnauthorized {
			t.Errorf("a disabled person's token got %d", status)
		}

		// A link is spent before its browser is stored, so a refusal would lose it.
		s.SignIn(signInLink)
	})
}
