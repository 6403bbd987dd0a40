package server

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"planroom/internal/account"
	"planroom/internal/metrics"
	"planroom/internal/store/bolt"
	"planroom/internal/store/monitor"
	"planroom/internal/wire"
	"planroom/server/route"
)

// FuzzBodies sends a body to every route of the API that takes one, from an
// agent and from a person, about a session whose plan is in review. Nothing may
// fail, a refusal may change nothing, and the session's page must still draw.
func FuzzBodies(f *testing.F) {
	for _, seed := range []string{
		`null`, "\ufeff{}", `{"text":"\ud800"}`,
		`{"id":"m","text":"1. Again","plan_mode":true}`,
		`{"id":"a","items":[{"name":"assistant_message","payload":{"text":"Hello"}},{"name":"tool_started","payload":{"name":"bash","input":{}}}]}`,
		`{"name":"ask_user","tool_call_id":"q","arguments":{"question":"Which?","options":["A","B"]},"expires_in":3600}`,
		`{"name":"exit_plan_mode_response","payload":{"session_id":"ID","tool_call_id":"review","approved":true,"revision":1,"plan":"1. Other"}}`,
		`{"id":"c","plan_number":1,"revision":1,"step":1,"text":"Why?"}`,
		`{"role":"viewer","label":"Link","expires_in":60}`,
		`{"kind":"agent","name":"Laptop"}`,
	} {
		f.Add(seed)
	}
	s, person, agent := newFuzzedServer(f)
	handler, wildcard := s.handler(f.Context()), regexp.MustCompile(`{\w+}`)

	f.Fuzz(func(t *testing.T, body string) {
		send := func(token, method, path, body string) *httptest.ResponseRecorder {
			request, w := httptest.NewRequest(method, "http://127.0.0.1"+path, strings.NewReader(body)), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+token)
			if handler.ServeHTTP(w, request); w.Code >= http.StatusInternalServerError {
				t.Fatalf("%s %s: %d %s", method, path, w.Code, w.Body)
			}
			return w
		}
		var session wire.Session
		if err := json.Unmarshal(send(agent, "POST", wire.Prefix+"/sessions", `{"plan_mode":true}`).Body.Bytes(), &session); err != nil {
			t.Fatal(err)
		}
		at := "/sessions/" + session.ID
		const review = `{"name":"exit_plan_mode","tool_call_id":"review","arguments":{"plan":"1. Build\n2. Test"}}`
		if w := send(agent, "POST", wire.Prefix+at+"/calls", review); w.Code != http.StatusOK {
			t.Fatalf("the plan was refused: %s", w.Body)
		}
		body = strings.ReplaceAll(body, `"ID"`, fmt.Sprintf("%q", session.ID))
		state := func() string { return send(person, "GET", wire.Prefix+at, "").Body.String() }

		for _, rt := range s.routes {
			if !takesBody(rt) {
				continue
			}
			method, pattern, _ := strings.Cut(rt.Pattern, " ")
			for _, token := range []string{agent, person} {
				before := state()
				w := send(token, method, wildcard.ReplaceAllString(pattern, session.ID), body)
				var refusal wire.Error
				if w.Code >= http.StatusBadRequest && (json.Unmarshal(w.Body.Bytes(), &refusal) != nil || refusal.Error.Message == "" || state() != before) {
					t.Fatalf("%s gave no cause, or changed the session: %d %s", rt.Pattern, w.Code, w.Body)
				}
			}
		}
		if w := send(person, "GET", at, ""); w.Code != http.StatusOK {
			t.Fatalf("the page answers %d", w.Code)
		}
	})
}

// takesBody leaves out the routes that would end the review for those after them.
func takesBody(rt route.Route) bool {
	method, path, _ := strings.Cut(rt.Pattern, " ")
	return method != http.MethodGet && method != http.MethodDelete && strings.HasPrefix(path, wire.Prefix) &&
		!strings.HasSuffix(path, "/cancel") && !strings.HasSuffix(path, "/archive")
}

// newFuzzedServer returns a server that never listens and never notifies, with two tokens.
func newFuzzedServer(f *testing.F) (s *Server, person, agent string) {
	must := func(err error) {
		f.Helper()
		if err != nil {
			f.Fatal(err)
		}
	}
	db, err := bolt.Open(f.TempDir())
	must(err)
	f.Cleanup(func() { _ = db.Close() })
	cfg := Config{
		PublicURL: &url.URL{Scheme: "http", Host: "127.0.0.1"}, LimitFactor: 1000,
		Logger: slog.New(slog.DiscardHandler), Metrics: metrics.New("test"),
	}
	cfg.Store = monitor.New(db, cfg.Metrics, cfg.Logger)
	cfg.Accounts = account.New(cfg.Store)
	admin, err := cfg.Accounts.ActingAdmin(f.Context())
	must(err)
	token := func(kind wire.TokenKind) string {
		made, err := cfg.Accounts.NewToken(f.Context(), admin.ID, kind, "Fuzzer")
		must(err)
		return made.Token
	}
	s, err = New(f.Context(), cfg)
	must(err)
	return s, token(wire.PersonalToken), token(wire.AgentToken)
}
