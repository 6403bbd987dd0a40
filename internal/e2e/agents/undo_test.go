//go:build unix

package agents_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func (s session) undo(step int) planmode.Undo {
	s.t.Helper()
	undo := s.admin.Undo(s.SessionID, step)
	if undo.Status != planmode.UndoDone {
		s.t.Fatalf("the undo ended as %+v", undo.UndoProgress)
	}
	return undo
}

func (s session) cannotUndo(step int, why string, paths ...string) {
	s.t.Helper()
	undo := s.admin.Undo(s.SessionID, step)
	if undo.Status != planmode.UndoRefused || undo.Partial || !strings.Contains(undo.Reason, why) || !slices.Equal(undo.Paths, paths) {
		s.t.Fatalf("the undo ended as %+v, want a refusal about %q and %q", undo.UndoProgress, why, paths)
	}
}

// expectWork checks the workspace's top folder, given as name=content with spaces between.
func (w *world) expectWork(want string) {
	w.t.Helper()
	var got []string
	for _, name := range w.Files() {
		if name != ".git" {
			got = append(got, name+"="+strings.Join(strings.Fields(w.Read(name)), ","))
		}
	}
	if strings.Join(got, " ") != want {
		w.t.Fatalf("the workspace holds %q, want %q", got, want)
	}
}

func TestStepsAreUndoneBackwardsAndRunAgain(t *testing.T) {
	w := newWorld(t)
	w.WriteFile("a", "0\n")
	w.Commit()
	s := w.propose(planOf("echo 1 >> a", "echo 2 >> a; echo new > b")).approve("auto").rest()
	w.WriteFile("mine", "mine\n")

	replaced := s.undo(2).Kept
	w.expectWork("a=0,1 mine=mine")
	if kept, _ := os.ReadFile(filepath.Join(replaced, "b")); string(kept) != "new\n" {
		t.Errorf("%s has b as %q", replaced, kept)
	}
	s.Question("confirm_step")
	s.ExpectSteps("completed pending")
	diff := w.admin.Diff(s.SessionID, "")
	expectFiles(t, diff.Files, "a modified")
	expectFiles(t, diff.Outside, "mine added")
	expectFiles(t, w.admin.Diff(s.SessionID, "step=2&attempt=1").Files, "a modified, b added")

	s.undo(1)
	w.expectWork("a=0 mine=mine")
	s.Choose("execute_auto")
	s.rest().ExpectSteps("completed completed")
	w.expectWork("a=0,1,2 b=new mine=mine")
	expectFiles(t, w.admin.Diff(s.SessionID, "").Outside, "mine added")
}

func TestAnUndoTakesBackEveryAttemptAtAFailedStep(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo ran >> runs; false")).approve("auto")
	s.Choose("execute")
	s.Question("confirm_step")
	w.expectWork("runs=ran,ran")
	s.undo(1)
	w.expectWork("")
	s.ExpectSteps("pending")
}

func TestACancelledPlanOnlyGetsItsFilesBack(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf(lingering)).approve("auto")
	awaitChild(t, w.Machine)
	s.Cancel()
	// The runner may still be ending the step's commands, and has yet to take its diff.
	s.undo(1)
	w.expectWork("")
	if state := s.Now(); state.Plan.Status != planmode.PlanCancelled || state.Turn.Open() {
		t.Errorf("the plan is %s, in the turn %+v", state.Plan.Status, state.Turn)
	}
}

func TestAnUndoThatIsRefusedChangesNothing(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo 1 | tee a b", "true")).approve("manual")
	s.Choose("execute")
	s.Question("confirm_step")
	w.WriteFile("b", "mine\n")
	s.cannotUndo(1, "no longer as the step left them", "b")
	w.expectWork("a=1 b=mine")
	s.Question("confirm_step")
	s.ExpectSteps("completed pending")

	w.WriteFile("b", "1\n")
	s.undo(1)
	w.expectWork("")
}

func TestAStepWhoseDiffIsInDoubtIsNotUndone(t *testing.T) {
	for why, doubt := range map[string]func(*world, session){
		"taken late": func(w *world, _ session) { w.runner.Kill(); w.startRunner() },
		"Another session": func(w *world, s session) {
			w.propose(planOf("true")).approve("auto").rest()
			s.Post("interrupt", rig.Fields{"step": 1})
		},
		"no snapshots": func(w *world, s session) {
			s.Post("interrupt", rig.Fields{"step": 1})
			s.Question("confirm_step")
			rig.Must(t, os.RemoveAll(w.Home))
		},
	} {
		t.Run(why, func(t *testing.T) {
			w := newWorld(t)
			s := w.propose(planOf(lingering)).approve("auto")
			awaitChild(t, w.Machine)
			doubt(w, s)
			s.Question("confirm_step")
			s.cannotUndo(1, why)
			w.ExpectFile("runs", "ran\n")
		})
	}
}

func TestAnUndoWaitsForARunnerThatIsAway(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo 1 > a")).approve("auto").rest()
	w.runner.Kill()
	s.Post("steps/1/undo", rig.Fields{})
	w.startRunner()
	w.admin.AwaitUndo(s.SessionID)
	w.expectWork("")
	s.Question("confirm_step")
}

func TestAnUndoThatCancelOvertakesChangesNothing(t *testing.T) {
	w, pause := pausingGit(t)
	s := w.propose(planOf("echo 1 | tee a b c", "true")).approve("manual")
	s.Choose("execute")
	s.Question("confirm_step")
	resume := pause(1, func() { s.Post("steps/1/undo", rig.Fields{}) })
	s.Cancel()
	resume()
	// Only once the runner has dealt with the first request does it answer a second.
	w.WriteFile("a", "mine\n")
	s.cannotUndo(1, "no longer", "a")
	w.expectWork("a=mine b=1 c=1")
}

func TestAnUndoThatIsKilledIsFinishedByTheNextRunner(t *testing.T) {
	w, pause := pausingGit(t)
	s := w.propose(planOf("echo 1 | tee a b c", "true")).approve("manual")
	s.Choose("execute")
	s.Question("confirm_step")
	// The three blobs are read to check the undo, again when it begins, and then to write the files.
	resume := pause(8, func() { s.Post("steps/1/undo", rig.Fields{}) })
	w.runner.Kill()
	resume()
	w.expectWork("a=0 b=1 c=1")
	if undo := s.Now().Undo; undo.Status != planmode.UndoBegun {
		t.Fatalf("the undo is %s", undo.Status)
	}

	w.startRunner()
	s.Question("confirm_step")
	s.ExpectSteps("pending pending")
	w.expectWork("a=0 b=0 c=0")
	expectFiles(t, w.admin.Diff(s.SessionID, "").Outside, "")
}

// pausingGit returns a world with the files a, b and c. pause calls start, and holds
// up the runner when it then asks git for the nth blob.
func pausingGit(t *testing.T) (w *world, pause func(nth int, start func()) (resume func())) {
	t.Parallel()
	m := rig.NewMachine(t)
	signal := func(name string) string { return filepath.Join(m.Root, name) }
	rig.Must(t, os.Mkdir(signal("bin"), 0o700))
	rig.Must(t, os.WriteFile(signal("bin/git"), fmt.Appendf(nil, `#!/bin/sh
git='%s' root='%s'
case "$*" in *cat-file*) test -e "$root/nth";; *) false;; esac || exec "$git" "$@"
while read id; do
	echo >> "$root/asked"
	if [ "$(wc -l < "$root/asked")" -eq "$(cat "$root/nth")" ]; then mkfifo "$root/paused"; cat "$root/paused"; fi
	echo "$id" | "$git" "$@"
done`, rig.Need(t, "git"), m.Root), 0o700))
	m.Env = append(m.Env, "PATH="+signal("bin")+":/usr/bin:/bin")
	for _, name := range []string{"a", "b", "c"} {
		m.WriteFile(name, "0\n")
	}
	server := m.Serve()
	return join(t, m, server, server.URL), func(nth int, start func()) func() {
		rig.Must(t, os.WriteFile(signal("nth"), fmt.Append(nil, nth), 0o600))
		start()
		var paused *os.File
		rig.Eventually(t, "git to be asked", func() bool {
			paused, _ = os.OpenFile(signal("paused"), os.O_WRONLY, 0)
			return paused != nil
		})
		return func() { rig.Must(t, paused.Close()) }
	}
}

func TestAStepIsDoneAgainOnTopOfItsChanges(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo ran >> runs")).approve("auto").rest()
	s.Post("steps/1/redo", rig.Fields{})
	s.rest().ExpectSteps("completed")
	w.expectWork("runs=ran,ran")
	s.undo(1)
	w.expectWork("")
}

func TestARunThatHasExitedIsNotAskedToGoBack(t *testing.T) {
	w := newWorld(t)
	run := w.Start("review", "--run", "--server", w.link, "--token", w.token, w.WriteFile("plan.md", planOf("touch a")))
	s := sessionAt(t, w.admin, filepath.Base(run.Await(`/sessions/(\w+)`))).approve("auto")
	if code := run.Wait(); code != 0 {
		t.Fatalf("exit code %d: %s", code, run.Stderr())
	}
	for _, route := range []string{"undo", "redo"} {
		if status, _ := w.admin.Try(http.MethodPost, "/sessions/"+s.SessionID+"/steps/1/"+route, nil, nil); status != http.StatusConflict {
			t.Errorf("%s gives %d", route, status)
		}
	}
}
