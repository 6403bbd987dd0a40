package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/planmode"
)

func TestPromptsCarryTheirFacts(t *testing.T) {
	p, err := newPrompts()
	if err != nil {
		t.Fatal(err)
	}
	plan := &planmode.Plan{Status: planmode.PlanRunning, Text: "# <Plan> & {{.OS}}\n\n1. One\n2. Two", Steps: []planmode.Step{
		{Number: 1, Title: "One", Status: planmode.StepCompleted, Summary: "added a.go"},
		{Number: 2, Title: "Two", Body: "Run the tests", Status: planmode.StepFailed, Summary: "3 tests fail", Attempt: 2},
	}}
	order := &planmode.Result{Step: &plan.Steps[1], Failure: "no disk", Feedback: "Mind a.go:3"}
	const progress = "1. [completed] One\n   Result: added a.go\n2. [failed] Two\n   Result: 3 tests fail"
	for _, c := range []struct {
		name  string
		facts facts
		has   []string
		lacks string
	}{
		{"system", facts{Guide: "Use tabs"}, []string{"Use tabs", "enter_plan_mode", "Plan Mode is off"}, "Investigate first"},
		{"system", facts{Planning: true, PlanFile: "/p.md"}, []string{"Investigate first", "/p.md", "no sandbox"}, "enter_plan_mode"},
		{"system", facts{Planning: true, PlanPrompt: "{{Mine}}", Guide: "Use tabs"}, []string{"{{Mine}}", "Use tabs"}, "Investigate first"},
		{"system", facts{PlanPrompt: "Mine"}, []string{"coding agent"}, "Mine"},
		{"step", facts{Plan: plan, Order: order}, []string{progress, "step 2", "Run the tests", "attempt 2", "no disk", "Mind a.go:3"}, "approach"},
		{"revise", facts{Plan: plan, Feedback: "Mock it"}, []string{progress, "Mock it"}, "finish_step"},
		{"rejected", facts{Plan: plan, Result: &planmode.Result{Feedback: "Mock it"}}, []string{progress, "Mock it"}, "Keep Planning"},
		{"rejected", facts{Plan: plan, Result: &planmode.Result{}}, []string{"Do not resubmit"}, "approved"},
		{"approved", facts{Result: &planmode.Result{Plan: plan.Text, SelectedOption: "Fast"}}, []string{plan.Text, "Fast"}, "comment"},
		{"summarised", facts{Summary: "So far", Plan: plan, Order: order}, []string{"So far", plan.Text, progress, "step 2"}, "sent back"},
		{"summarised", facts{Summary: "So far"}, []string{"So far"}, "word for word"},
	} {
		text, err := p.render(c.name, c.facts)
		if err != nil || strings.Contains(text, c.lacks) {
			t.Errorf("%s has error %v, or mentions %q:\n%s", c.name, err, c.lacks, text)
		}
		for _, want := range c.has {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", c.name, want, text)
			}
		}
	}
}

func TestTheGuideIsReadAsPeopleSaveIt(t *testing.T) {
	for saved, want := range map[string]string{
		"a\nb":                           "a\nb",
		"\ufeffa\r\nb":                   "a\nb",
		"\xff\xfea\x00\r\x00\n\x00b\x00": "a\nb",
		"\n\n":                           "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, guideName), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := readGuide(dir); err != nil || got != want {
			t.Errorf("%q was read as %q, with error %v", saved, got, err)
		}
	}
}

func TestTheGuideStaysInsideTheWorkspace(t *testing.T) {
	dir, secret := t.TempDir(), filepath.Join(t.TempDir(), "secret")
	if got, err := readGuide(dir); err != nil || got != "" {
		t.Errorf("with no guide: %q, %v", got, err)
	}
	if err := os.WriteFile(secret, []byte("token"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(secret, filepath.Join(dir, guideName)); err != nil {
		t.Fatal(err)
	}
	if got, err := readGuide(dir); err == nil || !strings.Contains(err.Error(), guideName) {
		t.Errorf("a link out of the workspace gave %q, %v", got, err)
	}
}
