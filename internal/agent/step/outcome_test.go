package step

import (
	"strings"
	"testing"

	"planroom/planmode"
)

func TestHowAStepEnds(t *testing.T) {
	const completed, failed, unknown = planmode.StepCompleted, planmode.StepFailed, planmode.StepStatus("")
	for name, c := range map[string]struct {
		outcome Outcome
		status  planmode.StepStatus
		summary string
	}{
		"a reply":                     {Outcome{Reply: " Done.\n"}, completed, "Done."},
		"no reply":                    {Outcome{Reply: " \n"}, failed, "without saying"},
		"a failure":                   {Outcome{Reply: "I tried.\nSTEP FAILED: no disk"}, failed, "a failure. no disk"},
		"a failure in Markdown":       {Outcome{Reply: "> **STEP FAILED:** no disk"}, failed, "a failure. no disk"},
		"a failure over two lines":    {Outcome{Reply: "__STEP FAILED__\nno disk"}, failed, "a failure. no disk"},
		"a failure after its reason":  {Outcome{Reply: "No disk.\nSTEP FAILED"}, failed, "a failure. No disk."},
		"a mark in passing":           {Outcome{Reply: "I would say STEP FAILED if so."}, completed, "I would say"},
		"a question":                  {Outcome{Reply: "STEP NEEDS AN ANSWER: Which host?"}, failed, "needs an answer. Which host?"},
		"a denial":                    {Outcome{Reply: "Done.", Denial: Denial{What: "make"}}, failed, "not allowed to do this: make"},
		"a denial, though reported":   {Outcome{Reported: completed, Denial: Denial{What: "make"}}, failed, "not allowed"},
		"trouble":                     {Outcome{Reply: "Done.", Trouble: "It ran out of tokens."}, failed, "ran out of tokens"},
		"steered":                     {Outcome{Reply: "I was writing the file.", Steered: true}, unknown, ""},
		"steered, and done":           {Outcome{Reply: "All is well.\n- `STEP DONE`", Steered: true}, completed, "All is well."},
		"steered, and failed":         {Outcome{Reply: "STEP FAILED: no disk", Steered: true}, failed, "no disk"},
		"reported by an exit code":    {Outcome{Reported: completed}, completed, ""},
		"reported by a tool":          {Outcome{Reported: failed, Reply: "3 tests fail"}, failed, "3 tests fail"},
		"reported, and quoting a log": {Outcome{Reported: completed, Reply: "It printed\nSTEP FAILED, as it should."}, completed, "It printed"},
	} {
		if status, summary := c.outcome.judge(); status != c.status || !strings.Contains(summary, c.summary) {
			t.Errorf("%s: got %q with %q, want %q with %q", name, status, summary, c.status, c.summary)
		}
	}
}

func TestACheckCanOnlyFailAStep(t *testing.T) {
	const completed, failed = planmode.StepCompleted, planmode.StepFailed
	for _, c := range []struct {
		before, after    planmode.StepStatus
		failure, summary string
	}{
		{completed, completed, "", "Said."},
		{failed, failed, "", "Said."},
		{completed, failed, "Exit 1.", "Exit 1.\n\nThe step had been reported as done:\nSaid."},
		{failed, failed, "Exit 1.", "Exit 1.\n\nThe step itself failed too:\nSaid."},
	} {
		if status, summary := judgeCheck(c.before, "Said.", c.failure); status != c.after || summary != c.summary {
			t.Errorf("%+v: got %q with %q", c, status, summary)
		}
	}
}

func TestOnlyADenialWithAnotherWayIsLifted(t *testing.T) {
	var d Denial
	d.Add("rm -r build", true)
	if d.ToolSucceeded(); d.What != "" {
		t.Errorf("the agent took the other way, and %+v stands", d)
	}
	d.Add("make deploy", false)
	d.Add("make publish", true)
	if d.ToolSucceeded(); d.What != "make deploy" {
		t.Errorf("a plain denial became %+v", d)
	}
}
