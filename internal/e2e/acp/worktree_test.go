//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
)

func TestAProgramWorksInItsSessionsWorktree(t *testing.T) {
	w := newWorld(t)
	w.Commit()
	w.host(qwen(
		reply{acptest.Propose(onePlan)},
		reply{acptest.Write("hello.txt", "hullo"), acptest.Say("Written.")},
	), "--worktree", "--worktree-setup", "true").plan()
	w.approve("auto")
	w.allow()
	equal(t, w.rest(), "")
	lacks(t, w.told(1, "plan").Text, "<conversation>")
	contains(t, w.Git("show", w.admin.Session(w.id).Workspace.Branch), "Write the greeting", "+hullo")
	equal(t, w.read("hello.txt"), "")
}
