//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestAProgramWorksInItsSessionsWorktree(t *testing.T) {
	w := newWorld(t)
	w.Commit()
	w.host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Write("hello.txt", "hullo"), acptest.Say("Written.")},
	), "--worktree", "--worktree-setup", "true").plan()
	w.Approve("auto")
	w.allow()
	rig.Equal(t, w.rest(), "")
	rig.Lacks(t, w.told(1, "plan").Text, "<conversation>")
	rig.Contains(t, w.Git("show", w.Now().Workspace.Branch), "Write the greeting", "+hullo")
	rig.Equal(t, w.Read("hello.txt"), "")
}
