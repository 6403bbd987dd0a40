//go:build unix

package ops

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
)

func TestOutageIsSaidAndRiddenOut(t *testing.T) {
	t.Parallel()
	for name, takeAway := range map[string]func(*redistest.Server){
		"killed": (*redistest.Server).Kill,
		// The flush is kept out of the log on disk, so that the restart restores the data.
		"flushed": func(redis *redistest.Server) {
			redis.Do("CONFIG", "SET", "appendonly", "no")
			redis.Do("FLUSHDB")
		},
		// It still accepts connections, and answers nothing.
		"frozen": func(redis *redistest.Server) { redis.Do("CLIENT", "PAUSE", 600_000, "ALL") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis, m := redistest.Start(t), rig.NewMachine(t)
			server := m.Serve("--redis", redis.URL, "--metrics-token", metricsToken)
			v := server.SignIn(server.SignInURL())
			agent, unspent := server.Admin.NewAgent("Script"), server.Admin.NewSignInURL()
			w := startWork(t, server.Admin, server.URL)

			takeAway(redis)
			// The first request is made before the server can know.
			v.Get(server.URL+"/api/v1/me").Expect(http.StatusServiceUnavailable, `"unavailable"`)
			v.Get(server.URL+"/readyz").Expect(http.StatusServiceUnavailable, "cannot reach its store")
			v.Get(server.URL + "/healthz").Expect(http.StatusOK)
			server.Metrics(metricsToken).Expect(http.StatusOK, "planroom_store_up 0\n")
			expectHealth(t, m, server, 1, "cannot reach its store")
			expectRefusals(t, v, server, agent, w.question)
			for _, address := range []string{server.URL, server.URL + "/sessions/" + w.running, server.URL + "/sign-in", unspent} {
				got := v.Get(address)
				got.Expect(http.StatusServiceUnavailable, "cannot reach its store", "not been signed out")
				if got.Header.Get("Refresh") == "" || got.Header.Get("Set-Cookie") != "" {
					t.Errorf("%s has the headers %v", address, got.Header)
				}
			}
			w.review.Await(`Waiting for the server`)
			w.runner.Await(`Waiting for the server`)

			redis.Restart()
			server.AwaitMetric(metricsToken, "planroom_store_up 1")
			expectHealth(t, m, server, 0, "ready")
			v.Get(server.URL).Expect(http.StatusOK, "Gated")
			v.Get(unspent).Expect(http.StatusOK, "Welcome")
			w.finish(server.Admin)
		})
	}
}

func expectRefusals(t *testing.T, v rig.Visitor, server *rig.Server, agent *rig.Client, q rig.Question) {
	t.Helper()
	session := "/sessions/" + q.SessionID
	if status, err := server.Admin.Try(http.MethodPost, session+"/responses", q.Response(rig.Fields{"approved": false}), nil); status != http.StatusServiceUnavailable {
		t.Errorf("a decision got %d: %v", status, err)
	}
	for _, path := range []string{"/me", "/sessions", session, session + "/ws", session + "/calls/" + q.ToolCallID + "?wait=60"} {
		if status, err := agent.Try(http.MethodGet, path, nil, nil); status != http.StatusServiceUnavailable {
			t.Errorf("%s got %d: %v", path, status, err)
		}
	}
	got := v.Post(server.URL+session+"/cancel", url.Values{})
	if got.Expect(http.StatusServiceUnavailable, "may not have been saved"); got.Header.Get("Refresh") != "" {
		t.Error("the answer to a form reloads itself")
	}
}

func expectHealth(t *testing.T, m *rig.Machine, server *rig.Server, status int, text string) {
	t.Helper()
	p := m.Start("health", "--listen", server.Addr)
	if got := p.Wait(); got != status || !strings.Contains(p.Stdout()+p.Stderr(), text) {
		t.Errorf("health gave %d and %q, want %d and %q", got, p.Stdout()+p.Stderr(), status, text)
	}
}
