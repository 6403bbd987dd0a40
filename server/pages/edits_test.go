package pages_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"planroom/planmode"
)

const editedSteps = "# Ship\n\n1. Build\n   ```sh\n   make all\n   ```\n2. Release\n"

// sendBack posts a form about the first revision, with the line ends that a browser gives it.
func (s *site) sendBack(id, call string, typed url.Values) *httptest.ResponseRecorder {
	form := url.Values{"event": {planmode.EventExitPlanMode}, "call": {call}, "revision": {"1"}}
	for name := range maps.Keys(typed) {
		form.Set(name, strings.ReplaceAll(typed.Get(name), "\n", "\r\n"))
	}
	return s.request(http.MethodPost, "/sessions/"+id+"/respond", form, "text/html")
}

// pasted starts a Runbook session with twoSteps in review.
func (s *site) pasted() (id string, call func() planmode.Call) {
	id = s.open("/new").press("Start session", url.Values{"text": {twoSteps}})
	return id, s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
}

func TestEditsGoBackWithThePlan(t *testing.T) {
	const diff = "-   make\n+   make all\n"
	s := newSite(t)
	for name, c := range map[string]struct {
		typed  url.Values
		edited bool
	}{
		"Revise":                   {url.Values{"choice": {"revise"}, "plan": {editedSteps}, "text": {"And be brief."}}, true},
		"Revise with no feedback":  {url.Values{"choice": {"revise"}, "plan": {editedSteps}, "text": {" "}}, true},
		"Keep Planning":            {url.Values{"choice": {"no"}, "plan": {editedSteps}}, true},
		"Revise, untouched":        {url.Values{"choice": {"revise"}, "plan": {twoSteps}, "text": {"Be brief."}}, false},
		"Keep Planning, untouched": {url.Values{"choice": {"no"}, "plan": {twoSteps}}, false},
	} {
		id := s.start("", true)
		call := s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
		for range 2 { // as after a lost reply
			if w := s.sendBack(id, call().ToolCallID, c.typed); w.Code != http.StatusSeeOther {
				t.Fatalf("%s: %d %s", name, w.Code, w.Body)
			}
		}
		got := call().Result
		if *got.Exited || !strings.HasPrefix(got.Feedback, strings.TrimSpace(c.typed.Get("text"))) || strings.Contains(got.Feedback, diff) != c.edited {
			t.Errorf("%s: the result is %+v", name, got)
		}
		for path, words := range map[string]string{"": "asked for a revision, with edits", "/record/1": "sent revision 1 back with edits"} {
			if page := s.open("/sessions/" + id + path); page.shows(words) != c.edited || page.shows("make all") != c.edited {
				t.Errorf("%s: %q has:\n%s", name, path, text(page.root))
			}
		}
	}
}

func TestAnUntouchedEditorIsNoFeedback(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	call := s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	w := s.sendBack(id, call().ToolCallID, url.Values{"choice": {"revise"}, "plan": {twoSteps}})
	if w.Code != http.StatusBadRequest || call().State != planmode.CallPending {
		t.Errorf("got %d, and the call is %s", w.Code, call().State)
	}
}

func TestEditsAreRunbooksNextRevision(t *testing.T) {
	s := newSite(t)
	s.runbook()
	for _, c := range []struct{ choice, text, feedback string }{
		{"no", "", ""}, {"revise", "", ""}, {"revise", twoSteps, ""}, {"revise", editedSteps, ""}, {"revise", "It missed the docs.", "It missed the docs."},
	} {
		id, call := s.pasted()
		w := s.sendBack(id, call().ToolCallID, url.Values{"choice": {c.choice}, "plan": {editedSteps}, "text": {c.text}})
		review := must(s.sessions.Facts(t.Context(), s.agent, id))[0].Review
		if got := s.messages(id); !slices.Equal(got, []string{twoSteps, editedSteps}) || review.Feedback != c.feedback {
			t.Errorf("%+v: got %d, the messages %q and %+v", c, w.Code, got, review)
		}
	}

	id, call := s.pasted()
	w := s.sendBack(id, call().ToolCallID, url.Values{"choice": {"revise"}, "plan": {editedSteps}, "text": {"# Another plan"}})
	if body := w.Body.String(); call().State != planmode.CallPending || !strings.Contains(body, "make all") || !strings.Contains(body, "# Another plan") {
		t.Errorf("with two revisions the call is %s, and the reply is %d %s", call().State, w.Code, body)
	}
}

func TestAPastedPlanIsCreditedToItsPerson(t *testing.T) {
	s := newSite(t)
	s.runbook()
	id, _ := s.pasted()
	s.openSession(id).press("Submit revision", url.Values{"text": {editedSteps}})
	s.call(id, planmode.CallExitPlanMode, fields{"plan": editedSteps})
	name := must(s.accounts.FirstAdmin(t.Context())).Name
	for path, texts := range map[string][]string{
		"":                             {name + " wrote revision 1", name + " wrote revision 2"},
		"/revisions":                   {"Written by " + name},
		"/changes":                     {"Revision 2 is by " + name},
		"/record/1":                    {name + " proposed revision 1", name + " proposed revision 2", "Written by " + name},
		"/record/1/download?format=md": {"Proposed: " + name, name + " proposed revision 2", "- By " + name},
	} {
		page := s.open("/sessions/" + id + path)
		for _, words := range texts {
			if !page.shows(words) || page.shows("by Agent") {
				t.Errorf("%q lacks %q, or credits the agent:\n%s", path, words, text(page.root))
			}
		}
	}
}
