//go:build linux

package storage

import (
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

func TestMain(m *testing.M) { rig.Main(m) }

// run waits for a command, and returns what it printed on standard error.
func run(t *testing.T, m *rig.Machine, want int, args ...string) string {
	t.Helper()
	p := m.Start(args...)
	if status := p.Wait(); status != want || strings.Contains(p.Stderr(), "goroutine ") {
		t.Fatalf("%s ended with %d, want %d and no stack dump:\n%.600s", args[0], status, want, p.Stderr())
	}
	return p.Stderr()
}

// diagnose returns what doctor says of a server, from a machine that has nothing else set up.
func diagnose(t *testing.T, s *rig.Server, token string) string {
	p := rig.NewMachine(t).Start("doctor", "--server", s.URL, "--token", token)
	p.Wait()
	return p.Stdout()
}

// submit starts a session whose plan waits for review, and returns its id.
func submit(s *rig.Server, plan string) string {
	agent := s.Admin.NewAgent("Planner")
	id := agent.NewSession(wire.NewSession{PlanMode: true}).ID
	agent.Call(id, "exit_plan_mode", "review", rig.Fields{"plan": plan})
	return id
}
