package pages_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"planroom/internal/example"
	"planroom/planmode"
)

func TestButtonsAnswerCallsWithoutScripts(t *testing.T) {
	enter := fields{"reason": "Large"}
	plan := fields{"plan": twoSteps}
	approaches := fields{"plan": twoSteps, "options": []fields{{"label": "Fast"}, {"label": "Safe"}}}
	tool := fields{"tool": "sh", "input": fields{"command": "ls"}}
	one := fields{"question": "Which?", "options": []string{"A", "B"}}
	many := fields{"question": "Which?", "options": []string{"A", "B"}, "allow_multiple": true}
	s := newSite(t)
	for _, tc := range []struct {
		call      planmode.CallName
		arguments fields
		button    string
		changed   url.Values
		want      string
	}{
		{planmode.CallEnterPlanMode, enter, "Enter Plan Mode", nil, `"entered":true`},
		{planmode.CallEnterPlanMode, enter, "Continue without Plan Mode", nil, `"entered":false`},
		{planmode.CallExitPlanMode, plan, "Approve and Exit", nil, `"execution":"manual"`},
		{planmode.CallExitPlanMode, plan, "Approve and Exit", url.Values{"execution": {"auto"}}, `"execution":"auto"`},
		{planmode.CallExitPlanMode, plan, "Approve and Exit", url.Values{"plan": {"1. A\n2. B"}}, `"plan":"1. A\n2. B"`},
		{planmode.CallExitPlanMode, approaches, "Approve and Exit", url.Values{"option": {"Safe"}}, `"selected_option":"Safe"`},
		{planmode.CallExitPlanMode, plan, "Keep Planning", url.Values{"plan": {"1. A"}}, `+1. A","edited":true`},
		{planmode.CallExitPlanMode, plan, "Send feedback", url.Values{"text": {"Test\nfirst"}}, `"feedback":"Test\nfirst"`},
		{planmode.CallExitPlanMode, plan, "Send as Revise", url.Values{"text": {"Shorter"}}, `"feedback":"Shorter"`},
		{planmode.CallExitPlanMode, plan, "Cancel the plan", nil, `"state":"cancelled"`},
		{planmode.CallApproveTool, tool, "Allow", nil, `{"approved":true}`},
		{planmode.CallApproveTool, tool, "Deny", url.Values{"text": {"No"}}, `{"approved":false,"feedback":"No"}`},
		{planmode.CallAskUser, one, "B", url.Values{"text": {"unsent"}}, `"answers":["B"]`},
		{planmode.CallAskUser, many, "Send answer", url.Values{"answer": {"A", "B"}, "text": {"C"}}, `"answers":["A","B","C"]`},
	} {
		id := s.start("", tc.call == planmode.CallExitPlanMode)
		call := s.call(id, tc.call, tc.arguments)
		s.openSession(id).press(tc.button, tc.changed)
		if got := string(must(json.Marshal(call()))); !strings.Contains(got, tc.want) {
			t.Errorf("%s %v: the call is %s, want %s in it", tc.button, tc.changed, got, tc.want)
		}
	}
}

func TestARunIsSteeredWithoutScripts(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	for _, tc := range []struct {
		asked  bool
		button string
		want   string
	}{
		{false, "Approve and Exit", "running manual pending pending"},
		{true, "Execute this step and continue automatically", "running auto running pending"},
		{false, "Pause", "running manual running pending"},
		{false, "Stop this step", "running manual failed pending"},
		{true, "Retry", "running manual running pending"},
		{false, "Stop this step", "running manual failed pending"},
		{true, "Skip", "running manual skipped pending"},
		{true, "Execute this step", "running manual skipped running"},
		{false, "Cancel the plan", "cancelled manual skipped cancelled"},
	} {
		if tc.asked {
			s.call(id, planmode.CallNextStep, fields{})
		}
		s.openSession(id).press(tc.button, nil)
		p := s.state(id).Plan
		if got := strings.Join([]string{string(p.Status), string(p.Execution), string(p.Steps[0].Status), string(p.Steps[1].Status)}, " "); got != tc.want {
			t.Fatalf("after %s: %s, want %s", tc.button, got, tc.want)
		}
	}
}

func TestAnUntouchedEditorMakesNoRevision(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	const plan = "\n1. Lone\rreturn\r\n2. Null \x00 byte\n"
	call := s.call(id, planmode.CallExitPlanMode, fields{"plan": plan})
	s.openSession(id).press("Approve and Exit", nil)
	if got := call().Result.Plan; got != plan {
		t.Errorf("approved %q, want %q", got, plan)
	}
}

func TestAStalePageDecidesNothingAndKeepsItsText(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	stale := s.openSession(id)
	s.openSession(id).press("Keep Planning", nil)
	second := s.call(id, planmode.CallExitPlanMode, fields{"plan": "1. Something else"})

	w := stale.submit("Approve and Exit", url.Values{"plan": {"my <edits>"}})
	if body := w.Body.String(); w.Code != http.StatusConflict || !strings.Contains(body, "decided this already") || !strings.Contains(body, "my &lt;edits&gt;") {
		t.Errorf("got %d %s", w.Code, body)
	}
	if got := second().State; got != planmode.CallPending {
		t.Errorf("the second revision is %s", got)
	}
}

func TestAMalformedFormIsNeverADecision(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	call := s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	for _, bad := range []string{"", "choice=true", "choice=ready", "choice=revise&text=+", "choice=yes&plan=", "choice=yes&plan=%ff", "choice=yes&execution=now"} {
		form := must(url.ParseQuery("event=exit_plan_mode&call=" + call().ToolCallID + "&" + bad))
		w := s.request(http.MethodPost, "/sessions/"+id+"/respond", form, "application/json")
		if w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), `"code":"invalid"`) || call().State != planmode.CallPending {
			t.Fatalf("%q: %d %s; the call is %s", bad, w.Code, w.Body, call().State)
		}
	}
}

func TestTheExampleIsRevisedByMessage(t *testing.T) {
	s := newSite(t)
	s.runbook()
	id := s.open("/").press("Run the example", nil)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": example.Plan()})
	s.openSession(id).press("Approve and Exit", nil)
	step := s.call(id, planmode.CallNextStep, fields{})

	page := s.openSession(id)
	page.press("Use the ready revision", nil)
	page.press("Use the ready revision", nil) // as after a lost reply
	if got := s.messages(id); !slices.Equal(got, []string{example.Plan(), example.Revised()}) || step().Result.Action != planmode.ActionRevise {
		t.Fatalf("%d messages; the step's result is %+v", len(got), step().Result)
	}

	s.call(id, planmode.CallExitPlanMode, fields{"plan": example.Revised()})
	if page = s.openSession(id); page.shows("Use the ready revision") {
		t.Error("the ready revision is offered again")
	}
	page.press("Submit revision", url.Values{"text": {twoSteps}})
	if got := s.messages(id); got[len(got)-1] != twoSteps {
		t.Errorf("the last message is %q", got[len(got)-1])
	}
}

func TestASessionStartsFromAPlan(t *testing.T) {
	s := newSite(t)
	if w := s.open("/").submit("Start session", url.Values{"text": {"my plan"}}); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), "my plan") {
		t.Errorf("with no runner: %d %s", w.Code, w.Body)
	}
	runner := s.runbook()
	id := s.open("/").press("Start session", url.Values{"text": {twoSteps}})
	s.openSession(id).press("Send", url.Values{"text": {"And\nmore"}})
	if state := s.state(id); state.Title != "Ship" || !state.PlanMode || state.Runner.ID != runner.ID {
		t.Errorf("state = %+v", state)
	}
	if got := s.messages(id); !slices.Equal(got, []string{twoSteps, "And\nmore"}) {
		t.Errorf("messages = %q", got)
	}
}

func TestALateMessageDoesNotCancelAnApprovedPlan(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	planning := s.openSession(id)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	s.openSession(id).press("Approve and Exit", nil)
	planning.press("Send", url.Values{"text": {"One more thing"}})
	if got := s.state(id).Plan.Status; got != planmode.PlanRunning {
		t.Errorf("the plan is %s", got)
	}
}
