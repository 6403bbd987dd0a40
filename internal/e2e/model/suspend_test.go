//go:build linux

package model_test

import (
	"slices"
	"syscall"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestASandboxedCommandIsSuspendedWithItsRunner(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	w.plan().begin("Sweep")
	// The daemon has left the command's session and lost its parent, but not the sandbox.
	daemon := `(setsid sh -c 'echo ran >> runs; sleep 300 & wait' ` + w.mark() + ` &); sleep 300`
	w.use(bash(daemon), bash("echo slipped >> runs"))
	w.awaitLingering()

	w.runner.Suspend(syscall.SIGSTOP)
	rig.Eventually(t, "the daemon to be suspended", func() bool { return slices.ContainsFunc(rig.Marked(w.mark()), rig.Suspended) })
	w.Post("interrupt", rig.Fields{"step": 1})
	w.runner.Signal(syscall.SIGCONT)
	w.awaitNoCommand()
	w.question("confirm_step")
	w.ExpectFile("runs", "ran\n")
}
