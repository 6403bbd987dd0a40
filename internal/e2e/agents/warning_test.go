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
	warnings := s.Now().Plan.Warnings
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
	rig.Contains(t, p.Stderr(), warning)
	s.approve("manual")
	expectExit(t, p, 0, vague)
	if n := strings.Count(p.Stderr(), warning); n != 1 {
		t.Errorf("the warning was printed %d times", n)
	}

	p, s = d.review(planOf("", ""))
	s.Answer("exit_plan_mode", rig.Fields{"approved": true, "plan": vague})
	expectExit(t, p, 0, vague)
	rig.Contains(t, p.Stderr(), warning)

	p, _ = d.review(planOf("cd cache", "rm -f ./*.log"), "--run")
	p.Await("Warning: Step 2: .*“cd cache”")
}

func TestAStepWithABlockThatCannotParseRunsNoLine(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo first >> runs\n```\n\n```bash\necho second >> runs\necho <host>"))
	s.Question("exit_plan_mode")
	s.expectWarning(planmode.WarnPlaceholder, 1)
	s.expectWarning(planmode.WarnSyntax, 1)
	s.approve("auto").Question("confirm_step")
	s.ExpectSteps("failed")
	rig.Contains(t, s.firstStep().Summary, "nothing was run")
	w.ExpectFile("runs", "")
}

func TestAnShBlockThatNeedsBashRunsWholeOrNotAtAll(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo first >> runs\nnames=(a b)\necho last >> runs", "")).approve("auto")
	s.expectWarning(planmode.WarnSyntax, 1)
	rig.Eventually(t, "the step to end", func() bool { return s.firstStep().Ended.Seq != 0 })
	if s.firstStep().Status == planmode.StepCompleted { // where sh is bash
		w.ExpectFile("runs", "first\nlast\n")
	} else {
		w.ExpectFile("runs", "")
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
	s.Question("confirm_step")
	s.ExpectSteps("completed completed failed")
	w.ExpectFile("runs", "80\nruns\n")
}

func TestAPlanOfOneStepDoesNotRunItsRollback(t *testing.T) {
	w := newWorld(t)
	s := w.propose("# Switch\n\n```sh\necho switched >> runs\n```\n\n## Rollback\n\n```sh\necho undone >> runs\n```\n")
	s.approve("auto").rest().ExpectSteps("completed")
	w.ExpectFile("runs", "switched\n")
}

func TestARemarkDoesNotReplaceThePlan(t *testing.T) {
	w, plan := newWorld(t), planOf("echo planned >> runs")
	s := w.propose(plan)
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Please add a backup step:\n\n```sh\ncp a b\n```"})
	s.rest().Post("messages", rig.Fields{"text": "Please add a backup step"})
	if n := strings.Count(s.rest().text("assistant_message"), "the plan is unchanged"); n != 2 {
		t.Errorf("Runbook explained itself %d times, want 2", n)
	}
	if got := s.Now().Plan; got.Text != plan || got.Status != planmode.PlanRevising {
		t.Errorf("the plan is %s, with the text %q", got.Status, got.Text)
	}

	s.Post("messages", rig.Fields{"text": planOf("echo revised >> runs")})
	s.approve("auto").rest()
	w.ExpectFile("runs", "revised\n")
}

func TestAManualStepTakesAYesAndAsksAgainIfUnsure(t *testing.T) {
	s := newWorld(t).propose(planOf("")).approve("auto")
	s.Answer("ask_user", rig.Fields{"answers": []string{"Yes, tomorrow"}})
	rig.Contains(t, s.Question("ask_user").Payload["question"].(string), "could not tell")
	s.ExpectSteps("running")
	s.Answer("ask_user", rig.Fields{"answers": []string{"Yes, done."}})
	s.rest().ExpectSteps("completed")
}
