//go:build unix

package agents_test

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestServerRestartIsRiddenOut(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo ran >> runs; until [ -e go ]; do sleep 0.02; done; echo unheard; touch finished", "echo later >> runs"))
	review := s.Question("exit_plan_mode")
	w.server.Restart()
	w.admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})

	// The step ends while there is no server to tell.
	rig.Eventually(t, "the step to start", func() bool { return w.Read("runs") != "" })
	w.server.Kill()
	w.WriteFile("go", "")
	rig.Eventually(t, "the step to end", func() bool { return w.Has("finished") })
	w.server.Restart()

	s.rest().ExpectSteps("completed completed")
	w.ExpectFile("runs", "ran\nlater\n")
	if got := s.text("step_output"); got != "unheard\n" {
		t.Errorf("the output is %q", got)
	}
}

func TestUpKeepsAWaitingReviewThroughCtrlC(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	up := m.Up()
	s := (&world{t: t, admin: up.Admin}).propose(planOf("echo ran >> runs"))
	review := s.Question("exit_plan_mode")
	before := up.Admin.Session(review.SessionID).UpdatedAt
	if code := up.Interrupt(); code != 0 {
		t.Errorf("Ctrl-C gave exit status %d", code)
	}
	up.Restart()
	rig.Eventually(t, "the runner to take the session up again", func() bool {
		claims := slices.DeleteFunc(up.Admin.Transcript(review.SessionID), func(e planmode.Event) bool { return e.Name != planmode.EventRunnerClaimed })
		return len(claims) == 2
	})
	if after := up.Admin.Session(review.SessionID).UpdatedAt; !after.Equal(before) {
		t.Errorf("the restart changed the session's time from %v to %v", before, after)
	}
	up.Admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})
	s.rest().ExpectSteps("completed")
	m.ExpectFile("runs", "ran\n")
}

// withShortLease returns a world whose runner reaches the server by a link that shortens its lease.
func withShortLease(t *testing.T) (*world, *rig.Proxy) {
	t.Helper()
	if testing.Short() {
		t.Skip("waits for a lease to run out")
	}
	t.Parallel()
	m, link := rig.NewMachine(t), rig.NewProxy(t)
	server := m.Serve("--public-url", link.URL)
	link.SetTargets(server.Addr)
	link.ShortenLeases()
	return join(t, m, server, link.URL), link
}

func TestRunnerThatCannotRenewEndsItsCommand(t *testing.T) {
	w, link := withShortLease(t)
	byHand := w.propose(planOf("")).approve("auto")
	question := byHand.Question("ask_user")
	s, awaitEnd := w.midStep()

	link.Cut()
	awaitEnd()
	link.Mend()
	w.expectInterrupted(s)

	// Waiting for a person needs no lease.
	w.admin.Respond(question, rig.Fields{"answers": []string{"Done"}})
	byHand.rest().ExpectSteps("completed")
}

// withBackup returns a world whose store can be copied, and later put back, so
// that its logs lose their ends.
func withBackup(t *testing.T) (w *world, backup func() (restore func())) {
	t.Helper()
	t.Parallel()
	m := rig.NewMachine(t)
	data, copied := filepath.Join(m.Root, "data"), filepath.Join(m.Root, "backup")
	server := m.Serve("--data", data)
	return join(t, m, server, server.URL), func() func() {
		expectExit(t, m.Start("export", copied, "--data", data), 0, "")
		return func() {
			server.Kill()
			rig.Must(t, os.RemoveAll(data))
			expectExit(t, m.Start("import", copied, "--data", data), 0, "")
			server.Restart()
		}
	}
}

func TestResetStopsARunningStepAndAsks(t *testing.T) {
	w, backup := withBackup(t)
	s := w.propose(planOf(lingering))
	s.Question("exit_plan_mode")
	restore := backup()
	s.approve("auto")
	awaitEnd := awaitChild(t, w.Machine)
	restore()

	awaitEnd()
	question := s.Question("ask_user")
	rig.Contains(t, question.Payload["question"].(string), "lost the end of this session's log")

	// The question holds the next runner too.
	w.runner.Kill()
	s.approve("auto")
	before := s.Now().Seq
	w.startRunner()
	rig.Eventually(t, "the new runner's claim", func() bool { return s.Now().Seq > before })
	w.admin.Respond(question, rig.Fields{"answers": []string{"No, stop"}})
	if state := w.admin.Session(s.rest().SessionID); !state.Turn.Cancelled {
		t.Errorf("the turn is %+v, want it cancelled", state.Turn)
	}
	w.ExpectFile("runs", "ran\n")
}

func TestResetBetweenTurnsRerunsNothingUnasked(t *testing.T) {
	w, backup := withBackup(t)
	s := w.propose(planOf("echo ran >> runs"))
	s.Question("exit_plan_mode")

	// The copy has the plan approved for Auto, and its step not yet begun.
	w.runner.Suspend(syscall.SIGSTOP)
	s.approve("auto")
	restore := backup()
	w.runner.Signal(syscall.SIGCONT)
	s.rest().ExpectSteps("completed")
	// If the runner had last heard of just the work that the copy has, its next poll would be held to the end.
	w.propose(planOf("")).Question("exit_plan_mode")
	restore()

	question := s.Question("ask_user")
	w.ExpectFile("runs", "ran\n")
	w.admin.Respond(question, rig.Fields{"answers": question.Payload["options"]})
	rig.Eventually(t, "the run to go on", func() bool {
		state := s.Now()
		return !state.Turn.Open() || len(state.Pending) > 0
	})
	if state := s.Now(); state.Turn.Cancelled {
		t.Error("continuing cancelled the plan")
	}
}
