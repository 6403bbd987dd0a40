package pages_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"planroom/internal/example"
	"planroom/internal/session"
	"planroom/planmode"
)

// revisions returns a session in which the agent has put up each plan in turn, and nobody has read any.
func (s *site) revisions(plans ...string) string {
	id := s.start("", true)
	for _, plan := range plans {
		s.replace(id, plan)
	}
	return id
}

// replace has someone else send the plan in review back, and the agent submit the next.
func (s *site) replace(id, plan string) {
	state := s.state(id)
	if w, ok := state.WaitingFor(planmode.CallExitPlanMode); ok {
		other := session.Caller{Actor: planmode.Actor{ID: "other", Name: "Other", Kind: planmode.Person}, UserID: state.OwnerID}
		back := planmode.Response{Ref: planmode.Ref{SessionID: id, ToolCallID: w.ToolCallID}, Approved: new(false)}
		must(s.sessions.Do(s.t.Context(), other, id, must(planmode.NewRespond(planmode.EventExitPlanMode, back))))
	}
	s.call(id, planmode.CallExitPlanMode, fields{"plan": plan})
}

func TestOpeningTheSessionKeepsWhatWasReadBefore(t *testing.T) {
	s := newSite(t)
	id := s.revisions("1. One")
	s.openSession(id)
	s.replace(id, "1. Two")
	s.open("/sessions/" + id + "?after=1") // a page fetching itself
	s.replace(id, "1. Three")
	s.openSession(id)
	for range 2 {
		if page := s.open("/sessions/" + id + "/changes"); !page.shows("from revision 1 to 3") || !page.shows("you last read") {
			t.Fatal(text(page.root))
		}
	}
	unread := s.open("/sessions/" + s.revisions("1. One", "1. Two", "1. Three") + "/changes")
	if !unread.shows("from revision 2 to 3") || unread.shows("you last read") {
		t.Error(text(unread.root))
	}
}

func TestAChangeThatDoesNotRenderIsShownAsWritten(t *testing.T) {
	s := newSite(t)
	page := s.open("/sessions/" + s.revisions("1. *One*", "1. _One_") + "/changes")
	if !page.shows("Both read the same") || !page.shows("1 changed") {
		t.Error(text(page.root))
	}
}

func TestAnAddressThatNamesNoRevisionSaysSo(t *testing.T) {
	s := newSite(t)
	id := s.revisions(twoSteps)
	for path, want := range map[string]string{
		id + "/changes?from=7":          "no revision 7",
		id + "/changes?to=last":         "to must be a whole number",
		id + "/revisions?plan=2":        "no plan 2",
		s.revisions() + "/changes?to=1": "no plan yet",
	} {
		if w := s.request(http.MethodGet, "/sessions/"+path, nil, "text/html"); w.Code/100 != 4 || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: %d %s", path, w.Code, w.Body)
		}
	}
}

func TestAPreviewStoresNothing(t *testing.T) {
	s := newSite(t)
	id := s.revisions(twoSteps)
	call, seq := s.state(id).Pending[0].ToolCallID, s.state(id).Seq
	preview := func(plan, want string) {
		t.Helper()
		form := url.Values{"preview": {"plan"}, "plan": {plan}, "call": {call}, "revision": {"1"}}
		if w := s.request(http.MethodPost, "/sessions/"+id+"/preview", form, "text/html"); w.Code != http.StatusOK || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%d, and no %q in %s", w.Code, want, w.Body)
		}
	}
	preview(twoSteps+"3. Rest", "1 added")
	preview(strings.Repeat("1. Step\n", 501), "the limit is 500")
	if s.state(id).Seq != seq {
		t.Error("the log has grown")
	}
	s.replace(id, "1. Other")
	preview(twoSteps, "would be refused")
}

func TestAStaleRewriteIsRefusedAndKept(t *testing.T) {
	for name, replace := range map[string]func(s *site, id string){
		"replaced this revision already": func(s *site, id string) {
			s.openSession(id).press("Submit revision", url.Values{"text": {twoSteps}})
		},
		"is the one in review": func(s *site, id string) {
			owner := s.state(id).OwnerID
			caller := session.Caller{Actor: planmode.Actor{ID: owner, Name: "Owner", Kind: planmode.Person}, UserID: owner}
			must(s.sessions.Do(t.Context(), caller, id, planmode.RequireSecondApprover{Required: true}))
			s.openSession(id).press("Approve and Exit", url.Values{"plan": {twoSteps}})
		},
	} {
		s := newSite(t)
		s.runbook()
		id := s.open("/").press("Run the example", nil)
		s.call(id, planmode.CallExitPlanMode, fields{"plan": example.Plan()})
		stale := s.openSession(id)
		replace(s, id)
		w := stale.submit("Submit revision", url.Values{"text": {"1. Mine"}})
		if body := w.Body.String(); w.Code != http.StatusConflict || !strings.Contains(body, name) || !strings.Contains(body, "1. Mine") || slices.Contains(s.messages(id), "1. Mine") {
			t.Errorf("%s: %d %s", name, w.Code, body)
		}
	}
}

func TestHistoryShowsTheCommentsThatSentARevisionBack(t *testing.T) {
	s := newSite(t)
	id := s.revisions("1. Export the `orders`")
	owner := s.state(id).OwnerID
	reviewer := session.Caller{Actor: planmode.Actor{ID: owner, Name: "Reviewer", Kind: planmode.Person}, UserID: owner}
	for _, text := range []string{"Never mind.", "As CSV?"} {
		must(s.sessions.Do(t.Context(), reviewer, id, planmode.AddComment{PlanNumber: 1, Revision: 1, Step: 1, Text: text}))
	}
	must(s.sessions.Do(t.Context(), reviewer, id, planmode.ResolveComment{CommentID: s.state(id).Plan.Comments[0].ID}))
	s.replace(id, "1. Export a CSV")
	page := s.open("/sessions/" + id + "/revisions")
	for n := range page.root.Descendants() {
		if slices.Contains(n.Attr, html.Attribute{Key: "id", Val: "revisions"}) {
			page.root = n // the conversation beside it has every comment
		}
	}
	if !page.shows("Export the orders") || !page.shows("As CSV?") || page.shows("Never mind.") {
		t.Error(text(page.root))
	}
}

func TestHistoryFindsEachRevisionOfEachPlan(t *testing.T) {
	s := newSite(t)
	id := s.start("", true)
	person := session.Caller{Actor: planmode.Actor{ID: s.state(id).OwnerID, Name: "Owner", Kind: planmode.Person}, UserID: s.state(id).OwnerID}
	counts := []int{3, 1, 23, 2}
	for plan, count := range counts {
		must(s.sessions.Do(t.Context(), person, id, planmode.Cancel{}, planmode.SendMessage{Text: "Anew", PlanMode: true}))
		for revision := range count {
			s.replace(id, fmt.Sprintf("1. Text %d/%d.", plan+1, revision+1))
		}
	}
	path := "/sessions/" + id + "/revisions?plan="
	for plan, count := range counts {
		for _, revision := range []int{1, count} {
			if page := s.open(fmt.Sprintf("%s%d&revision=%d", path, plan+1, revision)); !page.shows(fmt.Sprintf("Text %d/%d.", plan+1, revision)) {
				t.Errorf("revision %d of plan %d shows %s", revision, plan+1, text(page.root))
			}
		}
		if w := s.request(http.MethodGet, fmt.Sprintf("%s%d&revision=%d", path, plan+1, count+1), nil, "text/html"); w.Code != http.StatusNotFound {
			t.Errorf("a revision past plan %d's last has status %d", plan+1, w.Code)
		}
	}
	if page := s.open(path + "3"); !page.shows("Changes from 3") || page.shows("Revision 3") || !page.shows("Older revisions") {
		t.Errorf("the first page shows %s", text(page.root))
	}
	if page := s.open(path + "3&until=3"); !page.shows("Revision 3") || page.shows("Older revisions") {
		t.Errorf("the second page shows %s", text(page.root))
	}
}
