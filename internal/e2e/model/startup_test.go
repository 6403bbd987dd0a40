//go:build linux

package model_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestAWrongKeyOrNameIsOnlyWarnedOfAtStartUp(t *testing.T) {
	w := newWorld(t, llmtest.Anthropic)
	w.flags = []string{"--model", "anthropic/absent"}
	w.boot()
	w.runner.Await(`Warning: the provider has no such model.*check --model anthropic/absent`)
	w.runner.Kill()

	// This endpoint answers only once the runner is ready.
	const key = "sk-wrong-and-echoed"
	started := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		select {
		case <-started:
			http.Error(rw, `{"error":{"message":"Incorrect key: `+key+`"}}`, http.StatusUnauthorized)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(slow.Close)
	w.Env = append(w.Env, "ANTHROPIC_BASE_URL="+slow.URL, "ANTHROPIC_API_KEY="+key)
	w.startRunner()
	close(started)
	w.runner.Await(`Warning: .*did not accept the API key; check ANTHROPIC_API_KEY`)
	rig.Lacks(t, w.runner.Stdout()+w.runner.Stderr(), key)
}
