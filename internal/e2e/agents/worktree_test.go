//go:build unix

package agents_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// newWorktreeWorld has a runner with --worktree, on a repository that has one commit.
func newWorktreeWorld(t *testing.T, flags ...string) *world {
	t.Helper()
	t.Parallel()
	m := rig.NewMachine(t)
	rig.Must(t, os.Mkdir(filepath.Join(m.Work, "app"), 0o700))
	m.WriteFile("app/shared.txt", "one\n")
	m.Commit()
	server := m.Serve()
	return join(t, m, server, server.URL, append(flags, "--worktree")...)
}

func (s session) workspace() planmode.Workspace { return s.Now().Workspace }

// commits lists the subjects and files of the session's commits, oldest first.
func (w *world) commits(s session) string {
	w.t.Helper()
	return strings.Join(strings.Fields(w.Git("log", "--reverse", "--format=[%s]", "--name-only", "main.."+s.workspace().Branch)), " ")
}

func (w *world) expectCommits(s session, want string) {
	w.t.Helper()
	if got := w.commits(s); got != want {
		w.t.Errorf("the commits are %q, want %q", got, want)
	}
}

func (w *world) trailers(s session) string {
	return w.Git("log", "-1", "--format=%(trailers:only)", s.workspace().Branch)
}

// failure waits for a turn to end with an error that has the given words.
func (s session) failure(want string) {
	s.t.Helper()
	rig.Eventually(s.t, "the error "+want, func() bool {
		for _, e := range s.admin.Transcript(s.SessionID) {
			if e.Name == planmode.EventTurnEnded && strings.Contains(string(e.Payload), want) {
				return true
			}
		}
		return false
	})
}

func exists(path string) bool { _, err := os.Lstat(path); return err == nil }

func TestThreeSessionsAtOnceEndOnThreeCleanBranches(t *testing.T) {
	w := newWorktreeWorld(t, "--check", "test -f .git")
	w.WriteFile("staged.txt", "")
	w.Git("add", "staged.txt")
	w.WriteFile("app/shared.txt", "a person's edit\n")
	checkout := func() string {
		return w.Read(".git/index") + w.Read("app/shared.txt") +
			w.Git("--no-optional-locks", "status", "--porcelain=2", "--branch", "--ignored")
	}
	before := checkout()

	// No first step ends until all three have begun.
	const together = `touch %[1]s/began-%[2]d; echo %[2]d >> app/shared.txt; until [ "$(ls %[1]s | grep -c began)" = 3 ]; do sleep 0.05; done`
	var sessions []session
	for i := range 3 {
		sessions = append(sessions, w.propose(planOf(fmt.Sprintf(together, w.Root, i), "mv app/shared.txt moved.txt")))
	}
	for _, s := range sessions {
		s.approve("auto")
	}
	for i, s := range sessions {
		s.rest().ExpectSteps("completed completed")
		at, plan := s.workspace(), s.Now().Plan
		w.expectCommits(s, "[Part A] app/shared.txt [Part B] moved.txt")
		if got := w.Git("-C", at.Folder, "status", "--porcelain", "--branch"); got != "## planroom/a-test-plan-"+s.SessionID[:8]+"\n" {
			t.Errorf("the worktree's status is %q", got)
		}
		if !at.Worktree || at.Commit+"\n" != w.Git("rev-parse", at.Branch) || plan.Overlapped {
			t.Errorf("the workspace is %+v, and the plan's doubts %+v", at, plan.Doubts)
		}
		if got := w.Git("show", at.Branch+":moved.txt"); got != fmt.Sprintf("one\n%d\n", i) {
			t.Errorf("session %d's file holds %q", i, got)
		}
		rig.Contains(t, w.trailers(s), fmt.Sprintf("Plan-SHA256: %x\nPlan-Approved-By: %s\nPlan-URL: %s\nPlan-Step: 2\n",
			sha256.Sum256([]byte(plan.Text)), s.approver(), s.Now().URL))
	}
	if checkout() != before {
		t.Errorf("the checkout has changed:\n%s", w.Git("status"))
	}
}

func (s session) approver() string {
	for _, e := range s.admin.Transcript(s.SessionID) {
		if e.Name == planmode.ResponseName(planmode.EventExitPlanMode) {
			return e.Actor.Name
		}
	}
	s.t.Fatal("nobody has decided")
	return ""
}

func TestAnAcceptedStepARedoAndAnUndoEachHaveACommit(t *testing.T) {
	w := newWorktreeWorld(t, "--workspace", "app")
	s := w.propose(planOf("touch a; echo KEY=1 > .env; false", "echo more >> shared.txt", "true")).approve("manual")
	s.Choose("execute")
	s.Question("confirm_step")
	w.expectCommits(s, "")
	s.Post("steps/1/accept", rig.Fields{})
	s.Question("confirm_step")
	w.expectCommits(s, "[Part A] app/a")
	rig.Contains(t, w.trailers(s), "Step-Accepted-By: "+s.approver())

	s.Choose("execute")
	s.Question("confirm_step")
	rig.Contains(t, s.text("assistant_message"), "app/.env: it looks like a secret")
	s.Post("steps/2/redo", rig.Fields{})
	const redone = "[Part A] app/a [Part B] app/shared.txt [Part B] app/shared.txt"
	s.Question("confirm_step")
	w.expectCommits(s, redone)
	rig.Must(t, os.WriteFile(filepath.Join(s.workspace().Folder, "mine"), nil, 0o600))
	w.admin.Undo(s.SessionID, 2)
	s.Question("confirm_step")
	w.expectCommits(s, redone+" [Undo: Part B] app/shared.txt")
	rig.Contains(t, w.trailers(s), "Step-Undone-By: "+s.approver())
	if got := w.Git("diff", "--name-only", "main", s.workspace().Branch); got != "app/a\n" {
		t.Errorf("the branch still changes %q", got)
	}
}

func TestAWorktreeIsFoundAgainAndNeverTradedForTheCheckout(t *testing.T) {
	w := newWorktreeWorld(t)
	s := w.propose(planOf("echo ran >> runs; false", "echo ran >> runs")).approve("manual")
	gone := w.propose(planOf("echo ran >> runs")).approve("manual")
	s.Choose("execute")
	s.Question("confirm_step")
	gone.Question("confirm_step")
	w.Git("worktree", "remove", gone.workspace().Folder)
	gone.Choose("execute")
	gone.failure("has been removed")

	// Once it is cancelled, the session is on no list of work.
	w.runner.Kill()
	s.Post("steps/1/accept", rig.Fields{})
	s.Cancel()
	w.startRunner()
	rig.Eventually(t, "the accepted step's commit", func() bool { return w.commits(s) == "[Part A] runs" })

	w.runner.Interrupt()
	w.flags = nil
	w.startRunner()
	s.Post("messages", rig.Fields{"text": planOf("echo ran >> runs")})
	s.failure("start the runner with --worktree")
	inCheckout := w.propose(planOf("true")).approve("auto").rest()

	w.runner.Interrupt()
	rig.Must(t, os.RemoveAll(filepath.Dir(s.workspace().Folder)))
	w.flags = []string{"--worktree"}
	w.startRunner()
	for want, s := range map[string]session{"began in the checkout": inCheckout, "is not on the runner's machine": s} {
		s.Post("messages", rig.Fields{"text": planOf("echo ran >> runs")})
		s.failure(want)
	}
	w.ExpectFile("runs", "")
}

func TestACommitThatCannotBeMadeIsToldAndMadeUpFor(t *testing.T) {
	w := newWorktreeWorld(t)
	const lock = `"$(git rev-parse --git-dir)/index.lock"`
	s := w.propose(planOf("touch a "+lock, "touch b; rm "+lock)).approve("auto").rest()
	rig.Contains(t, s.text("assistant_message"), "Step 1 was not committed")
	rig.Contains(t, s.text("assistant_message"), "index.lock")
	w.expectCommits(s, "[Part B] a b")
	if s.workspace().Uncommitted {
		t.Error("the commit is still said to be missing")
	}
	if last := w.propose(planOf("touch a " + lock)).approve("auto").rest(); !last.workspace().Uncommitted {
		t.Error("the last step is not said to lack its commit")
	}
}

func TestNoStepTakesTheCreditForUnfinishedWorkUnannounced(t *testing.T) {
	w := newWorktreeWorld(t)
	s := w.propose(planOf("touch cancelled; false")).approve("auto")
	s.Choose("cancel")
	s.rest().Post("messages", rig.Fields{"text": planOf("touch a", "touch skipped; false", "touch c"), "plan_mode": true})
	s.approve("auto").Choose("skip")
	rig.Contains(t, s.rest().text("assistant_message"), "Step 3 was committed together with what an earlier step had left unfinished.")
	w.expectCommits(s, "[Part A] a [Part C] c skipped")
}

func TestASubfoldersPatchAppliesFromAnywhereInTheRepository(t *testing.T) {
	w := newWorktreeWorld(t, "--workspace", "app")
	s := w.propose(planOf("mv shared.txt moved.txt; echo new > 'a b'")).approve("auto").rest()
	patch := filepath.Join(w.Root, "changes.patch")
	rig.Must(t, os.WriteFile(patch, []byte(w.admin.Patch(s.SessionID, "")), 0o600))
	for _, dir := range []string{".", "app"} {
		w.Git("-C", dir, "apply", "--index", patch)
		if got := w.Git("diff", s.workspace().Branch); got != "" {
			t.Errorf("applied in %s, the patch leaves out:\n%s", dir, got)
		}
		w.Git("reset", "--hard")
	}
}

func TestAVerdictOnAReceivedPlanTriesAFailedSetUpAgain(t *testing.T) {
	w := newWorktreeWorld(t, "--worktree-setup", `echo ran >> setups; test "$(wc -l < setups)" -gt 1`)
	s := w.receive(w.admin.PlanElsewhere(planOf("touch a", "touch b")))
	s.failure("set-up failed")
	s.approve("auto").rest().ExpectSteps("completed completed")
	w.expectCommits(s, "[Part B] b")

	text := w.admin.Text("/sessions/" + s.SessionID + "/pull-request.md")
	rig.Contains(t, text, "Step 1 (Part A) ran in **an earlier session**")
	rig.Contains(t, text, "Steps completed with no check: 2\n")
}

func TestTheSetUpRunsUntilItPassesAndItsWritesAreNoSteps(t *testing.T) {
	w := newWorktreeWorld(t, "--worktree-setup", `echo ran >> setups; test "$(wc -l < setups)" -gt 1 || { echo no network; exit 3; }`)
	s := w.propose(planOf("touch a"))
	s.failure("set-up failed (exit status 3)")
	s.Post("messages", rig.Fields{"text": planOf("touch a")})
	s.Question("exit_plan_mode")
	w.runner.Kill()
	w.startRunner()
	s.approve("auto").rest()

	var shown []string
	for _, e := range w.admin.Transcript(s.SessionID) {
		if use, err := planmode.PayloadOf[planmode.ToolUse](e); err == nil && e.Name == planmode.EventToolCompleted {
			shown = append(shown, fmt.Sprint(use.Failed, " ", use.Output))
		}
	}
	if got := strings.Join(shown, ","); got != "true no network,false " {
		t.Errorf("people were shown %q", got)
	}
	diff := w.admin.Diff(s.SessionID, "")
	expectFiles(t, append(diff.Files, diff.Outside...), "a added")
	w.expectCommits(s, "[Part A] a")
}

func TestCancelEndsASetUp(t *testing.T) {
	w := newWorktreeWorld(t, "--worktree-setup", `cd "$HOME/../work"; `+lingering)
	s := w.propose(planOf("true"))
	awaitEnd := awaitChild(t, w.Machine)
	s.Cancel()
	awaitEnd()
}

func TestADeletedSessionLeavesItsBranchAndItsUncommittedWork(t *testing.T) {
	w := newWorktreeWorld(t)
	clean, dirty := w.propose(planOf("touch a")).approve("auto").rest(), w.propose(planOf("touch b; false")).approve("auto")
	dirty.Question("confirm_step")
	removed, kept := clean.workspace(), dirty.workspace()
	clean.delete()
	dirty.delete()
	w.runner.Await("is left for you to remove")
	w.runner.Interrupt()
	w.startRunner()
	rig.Eventually(t, "the clean worktree to go", func() bool { return !exists(removed.Folder) })
	if w.Git("show", removed.Branch+":a"); !exists(filepath.Join(kept.Folder, "b")) {
		t.Error("uncommitted work was removed")
	}
}

func TestWorktreeFlagsAreCheckedAtStartUp(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	for want, args := range map[string][]string{
		"is not in a git repository": {"up", "--listen", "127.0.0.1:0", "--worktree"},
		"add --worktree":             {"agent", "--worktree-setup", "true"},
		"needs a command":            {"agent", "--worktree", "--worktree-setup", " "},
	} {
		if p := m.Start(args...); p.Wait() != 2 || !strings.Contains(p.Stderr(), want) {
			t.Errorf("%q: %s", args, p.Stderr())
		}
	}
}
