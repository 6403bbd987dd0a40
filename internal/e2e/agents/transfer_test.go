//go:build unix

package agents_test

import (
	"net/http"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// receive hands another session's plan to the runner that is online.
func (w *world) receive(from string) session {
	return sessionAt(w.t, w.admin, w.admin.NewSession(wire.NewSession{FromSession: from, RunnerID: w.admin.AwaitRunner()}).ID)
}

func TestAnotherRunbookFinishesThePlanOfOneWhoseTokenWasRevoked(t *testing.T) {
	t.Parallel()
	first, second := rig.NewMachine(t), rig.NewMachine(t)
	server := first.Serve()
	var token wire.Token
	server.Admin.Do(http.MethodPost, "/tokens", wire.NewToken{Kind: wire.AgentToken, Name: "first"}, &token)
	w := &world{Machine: first, t: t, server: server, admin: server.Admin, link: server.URL, token: token.Token}
	w.startRunner()
	old := w.propose(planOf("echo one >> runs", "echo two >> runs", "echo three >> runs"))
	old.Answer("exit_plan_mode", rig.Fields{"approved": true, "check": "echo checked >> checks"})
	old.Choose("execute")
	rig.Eventually(t, "the first step", func() bool { return old.firstStep().Status == "completed" })
	w.admin.Do(http.MethodDelete, "/tokens/"+token.ID, nil, nil)

	join(t, second, server, server.URL)
	s := w.receive(old.SessionID)
	s.ExpectSteps("completed pending pending")
	s.Answer("exit_plan_mode", rig.Fields{"approved": false})
	rig.Contains(t, s.rest().text("assistant_message"), "cannot rewrite one")
	s.Post("messages", rig.Fields{"text": planOf("echo one >> runs", "echo 2 >> runs", "echo 3 >> runs")})
	s.approve("auto").rest().ExpectSteps("completed completed completed")

	first.ExpectFile("runs", "one\n")
	second.ExpectFile("runs", "2\n3\n")
	rig.Contains(t, second.Read("checks"), "checked")
	if step := s.firstStep(); step.RanIn != old.SessionID || step.Diff != nil || step.Check != nil {
		t.Errorf("the first step is %+v", step)
	}
}

func TestRunbookRunsAPlanThatWasApprovedBeforeItCameOnline(t *testing.T) {
	w := newWorld(t)
	runner := w.admin.AwaitRunner()
	w.runner.Interrupt()
	from := w.admin.PlanElsewhere(planOf("echo one >> runs", "echo two >> runs"))
	s := sessionAt(t, w.admin, w.admin.NewSession(wire.NewSession{FromSession: from, RunnerID: runner}).ID)
	s.approve("auto")
	w.startRunner()
	rig.Contains(t, s.rest().text("assistant_message"), "The plan is complete.")
	w.ExpectFile("runs", "two\n")
}
