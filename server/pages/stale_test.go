package pages_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"planroom/planmode"
)

// runPlan starts a new plan in a session, and takes it to its first step in Auto.
func (s *site) runPlan(id, plan string) {
	s.t.Helper()
	must(s.sessions.Do(s.t.Context(), s.agent, id, planmode.SendMessage{Text: "Plan this", PlanMode: true}))
	s.call(id, planmode.CallExitPlanMode, fields{"plan": plan})
	s.openSession(id).press("Approve and Exit", url.Values{"execution": {"auto"}})
	s.call(id, planmode.CallNextStep, fields{})
}

// refuses checks that a button is refused as out of date, and stores nothing.
func (b tab) refuses(id, label string, changed url.Values) {
	b.t.Helper()
	before := b.state(id).Seq
	if w := b.submit(label, changed); w.Code != http.StatusConflict || b.state(id).Seq != before {
		b.t.Errorf("%s: status %d, and %d events stored", label, w.Code, b.state(id).Seq-before)
	}
}

func TestAnOutOfDatePageCannotStopALaterPlan(t *testing.T) {
	s := newSite(t)
	id := s.start("", false)
	s.openSession(id).press("Send", url.Values{"text": {"Hello"}})
	noPlan := s.openSession(id)
	s.runPlan(id, twoSteps)
	firstPlan := s.openSession(id)
	newPlan := url.Values{"text": {"Start again"}, "plan_mode": {"on"}}
	noPlan.refuses(id, "Cancel", nil)
	noPlan.refuses(id, "Send", newPlan)

	s.runPlan(id, twoSteps)
	for _, label := range []string{"Cancel the plan", "Pause", "Stop this step"} {
		firstPlan.refuses(id, label, nil)
	}
	firstPlan.refuses(id, "Send", newPlan)
}

func TestAnOutOfDatePageCannotInterruptAnotherRevisionsStep(t *testing.T) {
	s := newSite(t)
	id := s.start("", false)
	s.runPlan(id, twoSteps)
	stale := s.openSession(id)
	stale.press("Stop this step", nil)
	s.call(id, planmode.CallNextStep, fields{})
	s.openSession(id).press("Send feedback", url.Values{"text": {"Another way"}})
	s.runPlan(id, "1. Download\n2. Release")
	stale.refuses(id, "Stop this step", nil)
}

func TestARunbookPlanThatWasSentBackIsRewrittenWithoutScripts(t *testing.T) {
	s := newSite(t)
	s.runbook()
	id := s.open("/").press("Start session", url.Values{"text": {twoSteps}})
	s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	s.openSession(id).press("Keep Planning", nil)

	const next = twoSteps + "3. Announce\n"
	page, edit := s.openSession(id), url.Values{"text": {next}}
	if body := page.submit("Preview", edit).Body.String(); !strings.Contains(body, "Announce") || strings.Contains(body, "would be refused") {
		t.Errorf("the preview is %s", body)
	}
	page.press("Submit revision", edit)
	if got := s.messages(id); got[len(got)-1] != next {
		t.Errorf("the last message is %q", got[len(got)-1])
	}

	s.call(id, planmode.CallExitPlanMode, fields{"plan": next})
	page.refuses(id, "Submit revision", edit)
	s.openSession(id).press("Keep Planning", nil)
	page.refuses(id, "Submit revision", edit)
	page = s.openSession(id)
	page.press("Cancel the plan", nil)
	page.refuses(id, "Submit revision", edit)
}
