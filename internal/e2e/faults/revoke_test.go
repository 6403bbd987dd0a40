package faults

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"planroom/hub"
	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

func TestDisablingAnAccountReachesAnotherReplica(t *testing.T) {
	t.Parallel()
	redisURL := "redis://" + redistest.Start(t).Addr
	here := serve(t, redisURL)
	there := rig.NewMachine(t).Serve("--redis", redisURL, "--metrics-token", rig.AdminToken)
	leaver, person := here.Admin.NewColleague("Leaver")
	person = person.At(there.URL)
	agent := person.NewAgent("Their agent")
	id := agent.NewSession(wire.NewSession{}).ID
	agent.Call(id, "ask_user", "q", rig.Fields{"question": "Which?"})

	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	var open sync.WaitGroup
	defer open.Wait()
	for path, c := range map[string]*rig.Client{"/inbox/ws": person, "/sessions/" + id + "/ws": agent} {
		conn := c.Watch(path)
		open.Go(func() {
			var err error
			for err == nil {
				_, _, err = conn.Read(ctx)
			}
			if websocket.CloseStatus(err) != hub.StatusDenied {
				t.Errorf("%s ended with %v", path, err)
			}
		})
	}
	open.Go(func() {
		if status, err := agent.Try("GET", "/sessions/"+id+"/calls/q?wait=60", nil, nil); status != http.StatusUnauthorized {
			t.Errorf("the long poll ended with %d, %v", status, err)
		}
	})
	there.AwaitMetric(rig.AdminToken, "planroom_long_polls 1")

	here.Admin.Do("PATCH", "/users/"+leaver, rig.Fields{"disabled": true}, nil)
	disabled := time.Now()
	for _, c := range []*rig.Client{person, agent} {
		if status, err := c.Try("GET", "/me", nil, nil); status != http.StatusUnauthorized {
			t.Errorf("the next request got %d, %v", status, err)
		}
	}
	open.Wait()
	t.Logf("all had ended after %v", time.Since(disabled))
	if time.Since(disabled) > rig.Patience/2 {
		t.Error("something ran its course, and was not ended")
	}
}

func TestClientsOfATrustedProxyAreLimitedApart(t *testing.T) {
	t.Parallel()
	s, guesses := rig.NewMachine(t).Serve("--trusted-proxy", "127.0.0.1"), 0
	guess := func(client string) int {
		guesses++
		return rig.NewVisitor(t).Get(s.URL+wire.Prefix+"/me",
			"Authorization", fmt.Sprint("Bearer guess", guesses),
			"X-Forwarded-For", fmt.Sprintf("2001:db8:%x::1, %s", guesses, client)).Status
	}
	rig.Eventually(t, "a guesser to be limited", func() bool { return guess("192.0.2.1") == http.StatusTooManyRequests })
	if status := guess("192.0.2.2"); status != http.StatusUnauthorized {
		t.Errorf("another client got %d", status)
	}
}

func TestRevokingTheBuiltInRunnerLeavesTheServerUp(t *testing.T) {
	t.Parallel()
	s := rig.NewMachine(t).Up()
	runner := s.Admin.AwaitRunner()
	var first wire.Identity
	s.Admin.Do("GET", "/me", nil, &first)
	heir, admin := s.Admin.NewColleague("Heir")
	s.Admin.Do("PATCH", "/users/"+heir, rig.Fields{"admin": true}, nil)

	admin.Do("PATCH", "/users/"+first.UserID, rig.Fields{"disabled": true}, nil)
	s.Await("the server goes on without it")
	admin.Do("GET", "/me", nil, nil)
	s.Restart()
	if admin.AwaitRunner() == runner {
		t.Error("the revoked runner came back")
	}
}
