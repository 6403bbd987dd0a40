package acp_test

import (
	"syscall"
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

// detached is how some agents run a command: in a session of its own.
const detached = "setsid sh -c '" + lingering + "' & wait"

func TestTheLeaseEndsASuspendedRunnersAgentAndItsCommand(t *testing.T) {
	t.Parallel()
	m, link := rig.NewMachine(t), rig.NewProxy(t)
	server := m.Serve("--public-url", link.URL)
	link.SetTargets(server.Addr)
	link.ShortenLeases()
	w := &world{Machine: m, t: t, admin: server.Admin}
	m.Env = append(m.Env, "PLANROOM_TOKEN="+w.admin.NewAgent("runner").Token)
	w.host(qwen(reply{acptest.Propose(twoPlan)}, reply{acptest.Command(detached)}), "--server", link.URL).plan()
	w.Approve("auto")
	w.allow()
	child := w.AwaitPid("child")

	w.runner.Suspend(syscall.SIGSTOP)
	rig.AwaitEnd(t, child)
	rig.AwaitEnd(t, w.told(2, "default").PID)
	w.runner.Signal(syscall.SIGCONT)
	w.Question("confirm_step")
	rig.Equal(t, w.Now().Plan.Steps[0].Interrupted, true)
}

func TestAnAgentThatWaitsForAPersonIsSuspendedWithItsRunner(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Command("touch made")})).chat()
	w.Question("approve_tool")
	agent := w.told(1, "default").PID
	w.runner.Suspend(syscall.SIGSTOP)
	rig.Eventually(t, "the agent to be suspended", func() bool { return rig.Suspended(agent) })
	w.allow()
	w.runner.Signal(syscall.SIGCONT)
	rig.Equal(t, w.rest(), "")
	w.holds("made")
}

func TestAnAllowThatIsHeardAfterItsStepGrantsNothing(t *testing.T) {
	w := newWorld(t).host(qwen(reply{acptest.Propose(twoPlan)}, reply{acptest.Command("touch late")})).plan()
	w.Approve("auto")
	w.Question("approve_tool")
	w.runner.Suspend(syscall.SIGSTOP)
	w.allow()
	w.Post("interrupt", fields{"step": 1})
	w.runner.Signal(syscall.SIGCONT)
	w.Question("confirm_step")
	w.holds("")
}
