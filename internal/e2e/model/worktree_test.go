//go:build linux

package model_test

import (
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

func TestTheModelWorksInItsWorktreeAndCannotChangeTheRepository(t *testing.T) {
	w := newWorld(t, llmtest.Formats()[0])
	const tamper = "git branch -D spare; echo mine > .git; "
	w.flags = []string{"--worktree", "--check", "(" + tamper + ") || true; git log -1; test -e shed.txt"}
	w.WriteFile("AGENTS.md", "The committed guide.\n")
	w.Commit()
	w.Git("branch", "spare")
	w.WriteFile("AGENTS.md", "An uncommitted guide.\n")
	w.plan().begin("Stock the shed", "Sweep")
	system := w.hear().System
	at := w.Now().Workspace
	rig.Contains(t, system, "Workspace: "+at.Folder, "Use git only to read", "The committed guide.")

	w.succeed(writeFile("shed.txt", "rakes\n"))
	rig.Contains(t, w.fail(writeFile(".git", "gitdir: elsewhere\n")), "cannot be changed")
	rig.Contains(t, w.succeed(bash(tamper+"touch swept; git status --short")), "?? shed.txt\n?? swept\n")
	w.use(finish("completed", "Stocked."))
	w.question("confirm_step")
	w.ExpectSteps("completed pending")
	rig.Contains(t, w.Git("-C", at.Folder, "show", "--format=%s", "--name-only"), "Stock the shed\n\nshed.txt\nswept\n")
	w.Git("show-ref", "--verify", "refs/heads/spare")
	w.ExpectFile("shed.txt", "")
}
