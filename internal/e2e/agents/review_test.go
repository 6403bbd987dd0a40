//go:build unix

package agents_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/textfile"
	"planroom/planmode"
)

// desk is a machine on which `planroom up` runs, and nothing else was set up.
type desk struct {
	*rig.Machine
	t  *testing.T
	up *rig.Server
}

func newDesk(t *testing.T) desk {
	t.Helper()
	t.Parallel()
	m := rig.NewMachine(t)
	return desk{Machine: m, t: t, up: m.Up()}
}

func (d desk) review(plan string, flags ...string) (*rig.Process, session) {
	d.t.Helper()
	p := d.Start(append([]string{"review", d.WriteFile("PLAN.md", plan)}, flags...)...)
	return p, sessionOf(d.t, p, d.up.Admin)
}

func sessionOf(t *testing.T, review *rig.Process, admin *rig.Client) session {
	t.Helper()
	return sessionAt(t, admin, review.Await(`Review it at http\S+/sessions/(\S+)\n`))
}

func expectExit(t *testing.T, p *rig.Process, code int, stdout string) {
	t.Helper()
	if got := p.Wait(); got != code || p.Stdout() != stdout {
		t.Errorf("exit status %d with %.300q on stdout, want %d with %.300q; stderr: %s", got, p.Stdout(), code, stdout, p.Stderr())
	}
}

func TestReviewExitsWithTheVerdict(t *testing.T) {
	d, plan := newDesk(t), planOf("echo ran >> runs")
	for _, c := range []struct {
		answer rig.Fields
		code   int
		stdout string
	}{
		{rig.Fields{"approved": true, "execution": "auto"}, 0, plan},
		{rig.Fields{"approved": true, "plan": "# Edited\n", "feedback": "Mind the gap."}, 0, "# Edited\n"},
		{rig.Fields{"approved": false, "feedback": "Add a test."}, 1, "Add a test.\n"},
		{rig.Fields{"approved": false}, 1, ""},
	} {
		p, s := d.review(plan)
		s.Answer("exit_plan_mode", c.answer)
		expectExit(t, p, c.code, c.stdout)
	}
	p, s := d.review(plan)
	s.Cancel()
	expectExit(t, p, 2, "")
	d.ExpectFile("runs", "")
}

func TestReviewReadsStandardInput(t *testing.T) {
	d := newDesk(t)
	p := d.StartWithInput("\ufeff# From Windows\r\n\r\n1. One\r\n2. Two\r\n", "review", "-")
	s := sessionOf(t, p, d.up.Admin).approve("manual")
	expectExit(t, p, 0, "# From Windows\n\n1. One\n2. Two\n")
	if got := s.Now().Title; got != "From Windows" {
		t.Errorf("the title is %q", got)
	}
}

func TestReviewWarnsOfAStepThatOnlyLooksLikeOne(t *testing.T) {
	d := newDesk(t)
	for heading, warned := range map[string]bool{"1.\u00a0Step 1": true, "\x1b[32m## Step 1": true, "## Step\u00a01": false} {
		p, _ := d.review(strings.Replace(planOf("", ""), "## Step 1", heading, 1))
		if strings.Contains(p.Stderr(), "Warning: line 3 of") != warned {
			t.Errorf("for the heading %q, stderr is %q", heading, p.Stderr())
		}
	}
}

func TestCtrlCWithdrawsAReview(t *testing.T) {
	d := newDesk(t)
	p, s := d.review(planOf(""))
	question := s.Question("exit_plan_mode")
	p.Interrupt()
	expectExit(t, p, 2, "")
	if call := d.up.Admin.AwaitResult(s.SessionID, question.ToolCallID); call.State != "cancelled" {
		t.Errorf("the review is %s", call.State)
	}
}

func TestReviewWaitsThroughARestart(t *testing.T) {
	d := newDesk(t)
	p, s := d.review(planOf(""))
	d.up.Kill()
	p.Await("Waiting for the server")
	d.up.Restart()
	s.approve("manual")
	expectExit(t, p, 0, planOf(""))
}

func TestReviewErrorsNameTheirCause(t *testing.T) {
	d := newDesk(t)
	plan := d.WriteFile("PLAN.md", planOf(""))
	refused := func(want string, args ...string) {
		t.Helper()
		p := d.Start(append([]string{"review"}, args...)...)
		expectExit(t, p, 2, "")
		rig.Contains(t, p.Stderr(), want)
	}
	refused("name one Markdown file")
	refused("unknown flag", plan, "--auto")
	refused("missing<U+001B>[2J.md: no such file", "missing\x1b[2J.md")
	refused("is a directory", ".")
	refused("the file is empty", d.WriteFile("empty.md", " \n"))
	refused("binary", d.WriteFile("binary.md", "\x00\x01\x02\x03\xff"))
	refused("too long", d.WriteFile("long.md", strings.Repeat("x", planmode.MaxPlan+1)))
	refused("501 steps", d.WriteFile("many.md", strings.Repeat("- [ ] Do it\n", planmode.MaxSteps+1)))
	refused("personal token", plan, "--token", rig.AdminToken)
	refused("does not know this token", plan, "--token", "unknown")
	refused("not a server's URL", plan, "--server", "localhost")

	var list struct{ Sessions []any }
	d.up.Admin.Do("GET", "/sessions", nil, &list)
	if len(list.Sessions) > 0 {
		t.Errorf("the refusals left sessions behind: %v", list.Sessions)
	}
	d.up.Interrupt()
	refused("start a server with `planroom up`", plan)
}

func TestReviewRunSucceedsOnlyIfThePlanCompletes(t *testing.T) {
	d := newDesk(t)
	plan := planOf(`echo ran >> runs; printf '\033[2Jwiped'`, "test -e fixed")
	p, s := d.review(plan, "--run")
	s.approve("auto")
	p.Await("Step 2 failed: exit status 1")
	d.WriteFile("fixed", "")
	s.Choose("execute")
	expectExit(t, p, 0, plan)
	rig.Contains(t, p.Stderr(), "<U+001B>[2Jwiped\nStep 1 changed 1 file.\nStep 1 completed.")
	d.ExpectFile("runs", "ran\n")

	p, s = d.review(planOf("false"), "--run")
	s.approve("auto").Choose("cancel")
	expectExit(t, p, 2, "")

	p, s = d.review(planOf("sleep 300"), "--run")
	s.approve("auto")
	p.Await("Step 1: ")
	s.Post("interrupt", rig.Fields{"step": 1})
	s.Choose("skip")
	p.Await(`Step 1 skipped\.`)
	expectExit(t, p, 0, planOf("sleep 300"))

	p, s = d.review(plan, "--run")
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Not on a Friday."})
	expectExit(t, p, 1, "Not on a Friday.\n")
	d.ExpectFile("runs", "ran\n")
}

func TestCtrlCCancelsARun(t *testing.T) {
	d := newDesk(t)
	p, s := d.review(planOf(lingering, "echo later >> runs"), "--run")
	s.approve("auto")
	awaitEnd := awaitChild(t, d.Machine)
	p.Interrupt()
	expectExit(t, p, 2, "")
	awaitEnd()
	if got := s.Now().Plan.Status; got != planmode.PlanCancelled {
		t.Errorf("the plan is %s", got)
	}
	d.ExpectFile("runs", "ran\n")
}

// PLANROOM_TEST_PLANS names a folder of plans to use instead of the fixtures.
// None of their commands is run.
func TestEveryPlanCanBeReviewedAndApproved(t *testing.T) {
	d := newDesk(t)
	folder, err := filepath.Abs(cmp.Or(os.Getenv("PLANROOM_TEST_PLANS"), "testdata/plans"))
	rig.Must(t, err)
	paths, err := filepath.Glob(filepath.Join(folder, "*.md"))
	if len(paths) == 0 {
		t.Fatalf("no plans in %s: %v", folder, err)
	}
	for _, path := range paths {
		if filepath.Base(path) == "README.md" {
			continue
		}
		data, err := os.ReadFile(path)
		rig.Must(t, err)
		want, err := textfile.Read(strings.NewReader(string(data)), planmode.MaxPlan)
		rig.Must(t, err)

		p := d.Start("review", path)
		s := sessionOf(t, p, d.up.Admin).approve("manual")
		expectExit(t, p, 0, strings.TrimSuffix(want, "\n")+"\n")
		state := s.Now()
		if len(state.Plan.Steps) == 0 || state.Title == "" {
			t.Errorf("%s has the title %q and %d steps", path, state.Title, len(state.Plan.Steps))
		}
		t.Logf("%s: %d steps, %q", filepath.Base(path), len(state.Plan.Steps), state.Title)
	}
}
