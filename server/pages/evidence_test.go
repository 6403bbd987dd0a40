package pages_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"planroom/planmode"
)

const namingPlan = "# Time out\n\n1. Edit `options.go`\n2. Release\n"

// reviewTracked puts a plan up in a new session, whose agent can do everything.
func (s *site) reviewTracked() string {
	id := s.start("", true)
	must(s.sessions.Do(s.t.Context(), s.agent, id, planmode.Declare{
		Workspace: planmode.Workspace{Folder: "/shop"}, Can: []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept},
	}))
	s.call(id, planmode.CallExitPlanMode, fields{"plan": namingPlan})
	return id
}

// failCheck ends the running step with a new file and a failed check, and asks what is next.
func (s *site) failCheck(id, path, command string) {
	plan := s.state(id).Plan
	step, _ := plan.Running()
	must(s.sessions.Do(s.t.Context(), s.agent, id, planmode.ReportEvidence{
		ID: s.key(), PlanNumber: plan.Number, StepID: step.ID, Attempt: step.Attempt,
		Check: &planmode.Check{Command: command, Status: planmode.CheckFailed, ExitCode: 2, Before: planmode.CheckPassed},
		Files: []planmode.FileChange{{
			ChangedFile: planmode.ChangedFile{Path: path, Status: planmode.FileAdded, Withheld: planmode.WithheldSecret},
			Edits:       []planmode.Edit{{To: planmode.Version{Mode: planmode.ModeFile}}},
		}},
		Outside: []planmode.ChangedFile{{Path: "notes.txt", Status: planmode.FileModified, Additions: 3}},
	}))
	s.call(id, planmode.CallFinishStep, fields{"step": step.Number, "status": "completed"})
	s.call(id, planmode.CallNextStep, fields{})
}

func (s *site) approveTracked(id, check string) {
	s.openSession(id).press("Approve and Exit", url.Values{"execution": {"auto"}, "check": {check}})
	s.call(id, planmode.CallNextStep, fields{})
}

func TestAnApprovalCarriesItsGuards(t *testing.T) {
	s := newSite(t)
	for name, c := range map[string]struct {
		button  string
		changed url.Values
		want    planmode.Guards
	}{
		"as drawn":     {"Approve and Exit", nil, planmode.Guards{PauseOnDrift: true}},
		"with a check": {"Approve and Exit", url.Values{"check": {"make\nmake test"}, "pause_on_drift": nil}, planmode.Guards{RequiredCheck: "make\nmake test"}},
		"sent back":    {"Keep Planning", url.Values{"check": {"make"}}, planmode.Guards{}},
	} {
		id := s.reviewTracked()
		s.openSession(id).press(c.button, c.changed)
		if got := s.state(id).Plan.Guards; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestACheckOutlastsARevisionUntilItIsRemoved(t *testing.T) {
	s := newSite(t)
	id := s.reviewTracked()
	s.approveTracked(id, "make test")
	for _, c := range []struct {
		changed url.Values
		want    string
	}{{nil, "make test"}, {url.Values{"check": {""}}, ""}} {
		s.failCheck(id, s.key(), "make test")
		s.openSession(id).press("Send feedback", url.Values{"text": {"Another way"}})
		s.call(id, planmode.CallExitPlanMode, fields{"plan": namingPlan})
		s.openSession(id).press("Approve and Exit", c.changed)
		if got := s.state(id).Plan.RequiredCheck; got != c.want {
			t.Errorf("the check is %q, want %q", got, c.want)
		}
		s.call(id, planmode.CallNextStep, fields{})
		s.openSession(id).press("Execute this step", nil)
	}
}

func TestAcceptCountsOnlyForTheFailureThatWasShown(t *testing.T) {
	s := newSite(t)
	id := s.reviewTracked()
	s.approveTracked(id, "make test")
	s.failCheck(id, "a", "make test")
	first := s.openSession(id)
	first.press("Retry", nil)
	s.failCheck(id, "b", "make test")
	first.refuses(id, "Accept as done", nil)

	// Another revision's step 1 also has a first attempt.
	s.openSession(id).press("Send feedback", url.Values{"text": {"Another way"}})
	s.call(id, planmode.CallExitPlanMode, fields{"plan": "1. Rewrite `options.go`\n2. Release\n"})
	s.approveTracked(id, "make test")
	s.failCheck(id, "c", "make test")
	first.refuses(id, "Accept as done", nil)

	page := s.openSession(id)
	page.press("Accept as done", nil)
	page.refuses(id, "Accept as done", nil)
	if step := s.state(id).Plan.Steps[0]; step.Status != planmode.StepCompleted || step.AcceptedBy.Kind != planmode.Person {
		t.Errorf("the step is %+v", step)
	}
}

func TestTheRecordsMarkdownHoldsTheEvidenceAsText(t *testing.T) {
	const path, command = "# [a](b)\n<img src=x>", "`make` <b>\n# all"
	s := newSite(t)
	id := s.reviewTracked()
	s.approveTracked(id, command)
	s.failCheck(id, path, command)
	s.openSession(id).press("Accept as done", nil)

	source := s.request(http.MethodGet, "/sessions/"+id+"/record/1/download?format=md", nil, "").Body.String()
	for _, want := range []string{
		"- The run changed 1 file, not in the plan. Check failed.", "- Folder: /shop", "- In Auto: Pauses on changes outside the plan",
		"- Required check: \\`make\\` \\<b\\> \\# all\n", "- Step 1, **Accepted**", "accepted step 1 as done", "Planroom paused Auto Execute after step 1",
		"“\\`make\\` \\<b\\> \\# all” failed with exit code 2. It passed before the step.",
		"- “\\# \\[a\\](b) \\<img src=x\\>”: added, content withheld (secret), **not in the plan**\n", "“notes.txt”: modified, +3",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("no %q in:\n%s", want, source)
		}
	}
}
