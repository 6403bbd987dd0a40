//go:build unix

package agents_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func expectFiles(t *testing.T, files []planmode.ChangedFile, want string) {
	t.Helper()
	if got := rig.Listed(files); got != want {
		t.Errorf("the files are %q, want %q", got, want)
	}
}

func TestEachStepAndThePlanHaveADiff(t *testing.T) {
	w := newWorld(t)
	rig.Contains(t, w.runner.Stdout(), "sent to the server")
	w.WriteFile("kept.txt", "one\n")
	w.Commit()
	w.Git("remote", "add", "origin", "https://user:hunter2@example.com/shop.git")
	s := w.propose(planOf("echo two >> kept.txt; echo KEY=hunter2 > .env; echo x > brief.txt", "echo three >> kept.txt; rm brief.txt"))
	s.Question("exit_plan_mode")
	w.WriteFile("mine.txt", "a private thought\n")
	s.approve("auto").rest()

	first := w.admin.Diff(s.SessionID, "step=1")
	expectFiles(t, first.Files, ".env added step secret, brief.txt added step, kept.txt modified step")
	expectFiles(t, first.Outside, "mine.txt added")
	expectFiles(t, w.admin.Diff(s.SessionID, "step=2").Files, "brief.txt deleted step, kept.txt modified step")
	expectFiles(t, w.admin.Diff(s.SessionID, "").Files, ".env added step secret, kept.txt modified step")
	state := s.Now()
	if got := state.Workspace; got.Branch != "main" || got.Repository != "https://example.com/shop.git" || got.Commit != strings.TrimSpace(w.Git("rev-parse", "HEAD")) {
		t.Errorf("the workspace is %+v", got)
	}

	patch := w.admin.Patch(s.SessionID, "")
	w.Git("checkout", "kept.txt")
	w.Git("apply", w.WriteFile("plan.patch", patch))
	rig.Contains(t, w.Read("kept.txt"), "one\ntwo\nthree\n")

	backup := w.Start("export", "--data", filepath.Join(w.Root, "data"), "-")
	if backup.Wait() != 0 || !strings.Contains(backup.Stdout(), "+three") || strings.Contains(backup.Stdout(), "private thought") || strings.Contains(backup.Stdout(), "+KEY") {
		t.Errorf("the server lacks the patch, or holds what was withheld: %s", backup.Stderr())
	}
}

func TestAnAttemptHasItsDiffHoweverItEnds(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*world, session)
		late bool
	}{
		"cancelled":   {end: func(_ *world, s session) { s.Post("cancel", rig.Fields{}) }},
		"interrupted": {end: func(_ *world, s session) { s.Post("interrupt", rig.Fields{"step": 1}) }},
		"killed":      {end: func(w *world, _ session) { w.runner.Kill(); w.startRunner() }, late: true},
		"killed, and cancelled meanwhile": {late: true, end: func(w *world, s session) {
			w.runner.Kill()
			s.Cancel()
			w.startRunner()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			s := w.propose(planOf(lingering)).approve("auto")
			awaitChild(t, w.Machine)
			c.end(w, s)
			diff := w.admin.AwaitDiff(s.SessionID, "step=1")
			if step := s.firstStep(); len(diff.Files) != 2 || diff.Late != c.late || step.Diff == nil || step.Diff.Files != 2 {
				t.Errorf("the diff is %+v, and the step %+v", diff, step)
			}
		})
	}
}

func TestWhatAPersonWritesAfterACrashIsNotSent(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf(lingering)).approve("auto")
	awaitChild(t, w.Machine)
	w.runner.Kill()
	rig.Must(t, os.Chtimes(w.WriteFile("diary.txt", "a private thought\n"), time.Time{}, time.Now().Add(time.Hour)))
	w.startRunner()
	expectFiles(t, w.admin.AwaitDiff(s.SessionID, "step=1").Files, "child added, diary.txt added late, runs added")
}

func TestACheckRunsAgainBeforeAStepIfPeopleChangedFiles(t *testing.T) {
	w := newWorld(t, "--check", "test ! -e broken")
	s := w.propose(planOf("true", "true")).approve("manual")
	s.Choose("execute")
	s.Question("confirm_step")
	w.WriteFile("broken", "")
	s.Choose("execute")
	s.Question("confirm_step")
	rig.Contains(t, s.Now().Plan.Steps[1].Findings(), "It failed before the step too.")
}

func TestACheckFailsItsStepUntilItPassesOrIsAccepted(t *testing.T) {
	w := newWorld(t, "--check", "echo looked >> by-check.log; test ! -e broken || { echo it is broken; exit 3; }")
	s := w.propose(planOf("touch broken", "true", "rm broken"))
	s.Answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "check": "echo the second check"})
	s.Question("confirm_step")
	step := s.firstStep()
	if c := step.Check; step.Status != planmode.StepFailed || c == nil || c.ExitCode != 3 || c.Before != planmode.CheckPassed {
		t.Fatalf("the step is %+v, with the check %+v", step, c)
	}
	rig.Contains(t, step.Summary, "it is broken")
	rig.Contains(t, s.text("step_output"), "the second check\nThe check passed")
	diff := w.admin.Diff(s.SessionID, "step=1")
	expectFiles(t, diff.Files, "broken added")
	expectFiles(t, diff.Outside, "by-check.log added")

	s.Post("steps/1/accept", rig.Fields{})
	rig.Eventually(t, "step 2 to fail", func() bool { return s.Now().Plan.Steps[1].Status == planmode.StepFailed })
	rig.Contains(t, s.Now().Plan.Steps[1].Findings(), "changed no files. Check failed. It failed before the step too.")
	s.Choose("skip")
	s.rest().ExpectSteps("completed skipped completed")
	if runs := strings.Count(w.Read("by-check.log"), "looked"); runs != 4 {
		t.Errorf("the check ran %d times, want once before the first step and once after each", runs)
	}
}

func TestACheckThatCannotEndOrStartHasFailed(t *testing.T) {
	for why, flags := range map[string][]string{
		"time limit":    {"--check", "sleep 300", "--check-timeout", "200ms"},
		"exit code 127": {"--check", "no-such-program"},
	} {
		t.Run(why, func(t *testing.T) {
			w := newWorld(t, flags...)
			s := w.propose(planOf("true")).approve("auto")
			s.Question("confirm_step")
			s.ExpectSteps("failed")
			rig.Contains(t, s.firstStep().Summary, why)
		})
	}
}

func TestCancelEndsACheck(t *testing.T) {
	w := newWorld(t, "--check", "test -e stepped || exit 0\n"+lingering)
	s := w.propose(planOf("touch stepped")).approve("auto")
	awaitEnd := awaitChild(t, w.Machine)
	s.Cancel()
	awaitEnd()
	expectFiles(t, w.admin.AwaitDiff(s.SessionID, "step=1").Files, "stepped added")
}

func TestAStepThatCannotBeTrackedRunsAndSaysWhy(t *testing.T) {
	for why, arrange := range map[string]func(*world){
		"--no-diff": func(w *world) { w.flags = []string{"--no-diff"} },
		"home":      func(w *world) { w.Env = append(w.Env, "HOME="+w.Work) },
		"git is not": func(w *world) {
			bin := filepath.Join(w.Root, "bin")
			rig.Must(w.t, os.Mkdir(bin, 0o700))
			for _, program := range []string{"sh", "sleep"} {
				rig.Must(w.t, os.Symlink(rig.Need(w.t, program), filepath.Join(bin, program)))
			}
			w.Env = append(w.Env, "PATH="+bin)
		},
	} {
		t.Run(why, func(t *testing.T) {
			w := newWorld(t)
			w.runner.Interrupt()
			arrange(w)
			w.startRunner()
			rig.Contains(t, w.runner.Stdout(), why)
			s := w.propose(planOf("echo ran >> runs")).approve("auto").rest()
			w.ExpectFile("runs", "ran\n")
			if step := s.firstStep(); step.Status != planmode.StepCompleted || step.Diff != nil || !strings.Contains(step.Untracked, why) {
				t.Errorf("the step is %+v", step)
			}
		})
	}
}

func TestStepsThatOverlapInOneFolderAreBothMarked(t *testing.T) {
	w := newWorld(t)
	slow := w.propose(planOf("touch waiting; until [ -e go ]; do sleep 0.05; done", "true")).approve("auto")
	rig.Eventually(t, "the first step", func() bool { return w.Has("waiting") })
	quick := w.propose(planOf("true")).approve("auto").rest()
	w.WriteFile("go", "")
	steps := w.admin.Session(slow.rest().SessionID).Plan.Steps
	if !quick.firstStep().Overlapped || !steps[0].Overlapped || steps[1].Overlapped {
		t.Errorf("the steps are %+v and %+v", quick.firstStep(), steps)
	}
}

func TestSnapshotsGoWithTheirSession(t *testing.T) {
	w := newWorld(t)
	idle, kept := w.propose(planOf("touch a")).approve("auto").rest(), w.propose(planOf("touch b")).approve("auto").rest()
	busy := w.propose(planOf("true")).approve("manual")
	busy.Question("confirm_step")
	stored := func(s session) bool {
		found, _ := filepath.Glob(filepath.Join(w.Home, "*", "planroom", "snapshots", s.SessionID))
		inLibrary, _ := filepath.Glob(filepath.Join(w.Home, "Library", "*", "planroom", "snapshots", s.SessionID))
		return len(found)+len(inLibrary) > 0
	}
	for _, s := range []session{idle, busy} {
		if !stored(s) {
			t.Fatal("a session has no snapshots")
		}
		w.admin.Do(http.MethodDelete, "/sessions/"+s.SessionID, nil, nil)
	}
	rig.Eventually(t, "the busy session's snapshots to go", func() bool { return !stored(busy) })
	w.runner.Interrupt()
	w.startRunner()
	rig.Eventually(t, "the idle session's snapshots to go", func() bool { return !stored(idle) })
	if !stored(kept) {
		t.Error("another session's went with them")
	}
}
