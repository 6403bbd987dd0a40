//go:build unix

package agents_test

import (
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// vague has sections, and nothing in them that could be taken for steps.
const vague = "# Tidy\n\n## Why\n\nIt is a mess.\n\n## How\n\nSweep, and then dust.\n\n## When\n\nSoon.\n"

func (s session) expectWarning(code planmode.WarningCode, step int) planmode.Warning {
	s.t.Helper()
	warnings := s.admin.Session(s.id).Plan.Warnings
	for _, w := range warnings {
		if w.Code == code && w.Step == step {
			return w
		}
	}
	s.t.Fatalf("no %s warning about step %d among %+v", code, step, warnings)
	return planmode.Warning{}
}

func TestReviewPrintsWarningsBeforeTheVerdict(t *testing.T) {
	d := newDesk(t)
	p, s := d.review(vague)
	warning := "Warning: " + s.expectWarning(planmode.WarnOneStep, 0).Message
	contains(t, p.Stderr(), warning)
	s.approve("manual")
	expectExit(t, p, 0, vague)
	if n := strings.Count(p.Stderr(), warning); n != 1 {
		t.Errorf("the warning was printed %d times", n)
	}

	p, s = d.review(planOf("", ""))
	s.answer("exit_plan_mode", rig.Fields{"approved": true, "plan": vague})
	expectExit(t, p, 0, vague)
	contains(t, p.Stderr(), warning)

	p, _ = d.review(planOf("cd cache", "rm -f ./*.log"), "--run")
	p.Await("Warning: Step 2: .*“cd cache”")
}

func TestAStepWithABlockThatCannotParseRunsNoLine(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo first >> runs\n```\n\n```bash\necho second >> runs\necho <host>"))
	s.question("exit_plan_mode")
	s.expectWarning(planmode.WarnPlaceholder, 1)
	s.expectWarning(planmode.WarnSyntax, 1)
	s.approve("auto").question("confirm_step")
	s.expect("failed")
	contains(t, s.firstStep().Summary, "nothing was run")
	expectRuns(t, w.Machine, "")
}

func TestAnShBlockThatNeedsBashRunsWholeOrNotAtAll(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo first >> runs\nnames=(a b)\necho last >> runs", "")).approve("auto")
	s.expectWarning(planmode.WarnSyntax, 1)
	rig.Eventually(t, "the step to end", func() bool { return s.firstStep().Ended.Seq != 0 })
	if s.firstStep().Status == planmode.StepCompleted { // where sh is bash
		expectRuns(t, w.Machine, "first\nlast\n")
	} else {
		expectRuns(t, w.Machine, "")
	}
}

func TestTheShellHasTheLastWordOnSyntax(t *testing.T) {
	w := newWorld(t)
	plan := planOf(
		"declare -A port=([api.internal]=80)\necho ${port[api.internal]} >> runs",
		"shopt -s extglob\necho @(runs) >> runs",
		"echo never >> runs\nls !(a)",
	)
	s := w.propose(strings.ReplaceAll(plan, "```sh", "```bash")).approve("auto")
	s.question("confirm_step")
	s.expect("completed completed failed")
	expectRuns(t, w.Machine, "80\nruns\n")
}

func TestAPlanOfOneStepDoesNotRunItsRollback(t *testing.T) {
	w := newWorld(t)
	s := w.propose("# Switch\n\n```sh\necho switched >> runs\n```\n\n## Rollback\n\n```sh\necho undone >> runs\n```\n")
	s.approve("auto").rest().expect("completed")
	expectRuns(t, w.Machine, "switched\n")
}

func TestARemarkDoesNotReplaceThePlan(t *testing.T) {
	w, plan := newWorld(t), planOf("echo planned >> runs")
	s := w.propose(plan)
	s.answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Please add a backup step:\n\n```sh\ncp a b\n```"})
	s.rest().post("messages", rig.Fields{"text": "Please add a backup step"})
	if n := strings.Count(s.rest().text("assistant_message"), "the plan is unchanged"); n != 2 {
		t.Errorf("Runbook explained itself %d times, want 2", n)
	}
	if got := w.admin.Session(s.id).Plan; got.Text != plan || got.Status != planmode.PlanRevising {
		t.Errorf("the plan is %s, with the text %q", got.Status, got.Text)
	}

	s.post("messages", rig.Fields{"text": planOf("echo revised >> runs")})
	s.approve("auto").rest()
	expectRuns(t, w.Machine, "revised\n")
}

func TestAManualStepTakesAYesAndAsksAgainIfUnsure(t *testing.T) {
	s := newWorld(t).propose(planOf("")).approve("auto")
	s.answer("ask_user", rig.Fields{"answers": []string{"Yes, tomorrow"}})
	contains(t, s.question("ask_user").Payload["question"].(string), "could not tell")
	s.expect("running")
	s.answer("ask_user", rig.Fields{"answers": []string{"Yes, done."}})
	s.rest().expect("completed")
}
