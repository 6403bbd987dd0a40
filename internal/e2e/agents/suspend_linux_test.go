package agents_test

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
)

// gated is a step that waits for the file "go", and then has a second block. It
// sleeps in the background, since a shell that is caught in vfork never shows as stopped.
const gated = "echo ran >> runs; echo $$ > child; until [ -e go ]; do sleep 0.02 & wait; done; echo went >> runs\n" +
	"```\n\n```sh\necho second >> runs"

// suspendMidStep suspends a runner whose step is [gated], and returns once the
// step's command is suspended too, with nothing else left to hold it back.
func suspendMidStep(t *testing.T, m *rig.Machine, runner *rig.Process, signal syscall.Signal) (awaitEnd func()) {
	t.Helper()
	awaitEnd = awaitChild(t, m)
	pid, err := strconv.Atoi(strings.TrimSpace(m.Read("child")))
	rig.Must(t, err)
	runner.Suspend(signal)
	rig.Eventually(t, "the command to be suspended", func() bool { return rig.Suspended(pid) })
	m.WriteFile("go", "")
	return awaitEnd
}

func TestCtrlZSuspendsTheCommandAndFgContinuesIt(t *testing.T) {
	w := newWorld(t)
	w.runner.Interrupt()
	// As a shell starts a job. The kernel drops SIGTSTP for a group that no parent could continue.
	job := exec.Command(rig.Binary(t), "agent", "--server", w.link, "--token", w.token)
	job.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	w.runner = w.Run(job)
	w.runner.Await(rig.RunnerReady)

	s := w.propose(planOf(gated)).approve("auto")
	suspendMidStep(t, w.Machine, w.runner, syscall.SIGTSTP)
	w.ExpectFile("runs", "ran\n")
	w.runner.Signal(syscall.SIGCONT)
	s.rest().ExpectSteps("completed")
	w.ExpectFile("runs", "ran\nwent\nsecond\n")
}

func TestUpContinuesItsCommandAfterASuspension(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	up := m.Up()
	s := (&world{t: t, admin: up.Admin}).propose(planOf(gated)).approve("auto")
	suspendMidStep(t, m, up.Process, syscall.SIGSTOP)
	m.ExpectFile("runs", "ran\n")
	up.Signal(syscall.SIGCONT)
	s.rest().ExpectSteps("completed")
	m.ExpectFile("runs", "ran\nwent\nsecond\n")
}

func TestASuspendedRunThatWasCancelledNeverGoesOn(t *testing.T) {
	d := newDesk(t)
	p, s := d.review(planOf(gated), "--run")
	s.approve("auto")
	awaitEnd := suspendMidStep(t, d.Machine, p, syscall.SIGSTOP)
	s.Cancel()
	p.Signal(syscall.SIGCONT)
	expectExit(t, p, 2, "")
	awaitEnd()
	d.ExpectFile("runs", "ran\n")
}

// A new runner takes over at once, without waiting for the old one's lease.
func TestRetryNeverRunsBesideASuspendedRunnersCommand(t *testing.T) {
	w := newWorld(t)
	s, old := w.propose(planOf(gated)).approve("auto"), w.runner
	suspendMidStep(t, w.Machine, old, syscall.SIGSTOP)
	w.startRunner()
	s.Choose("execute")
	s.rest().ExpectSteps("completed")
	old.Signal(syscall.SIGCONT)
	expectExit(t, old, 2, old.Stdout())
	w.ExpectFile("runs", "ran\nran\nwent\nsecond\n")
}

func TestTheLeaseEndsASuspendedRunnersCommand(t *testing.T) {
	w, _ := withShortLease(t)
	s, awaitEnd := w.midStep()
	w.runner.Suspend(syscall.SIGSTOP)
	awaitEnd()
	w.runner.Signal(syscall.SIGCONT)
	w.expectInterrupted(s)
}
