package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"planroom/internal/session"
	"planroom/planmode"
)

func TestHomeWelcomesOnlyUntilTheFirstSession(t *testing.T) {
	s := newSite(t)
	if !s.open("/").shows("Run the example") {
		t.Error("a newcomer is not offered the example")
	}
	s.start("First", false)
	if home := s.open("/"); home.shows("Run the example") || !home.shows("First") || !s.open("/new").shows("Run the example") {
		t.Errorf("the example should have moved to /new, but home reads %q", text(home.root))
	}
}

func TestAFilterReachesPastTheFirstPage(t *testing.T) {
	s := newSite(t)
	must(s.sessions.Create(t.Context(), s.agent, session.Draft{Title: "The oldest", Terminal: "Rare & old"}))
	for i := range 80 {
		s.start(fmt.Sprintf("Filler %02d", i), false)
	}
	if s.open("/").shows("The oldest") {
		t.Fatal("the oldest session is on the first page, so this test shows nothing")
	}
	if page := s.open("/?agent=Rare+%26+old"); !page.shows("The oldest") || page.shows("Filler") {
		t.Errorf("the filter gives %q", text(page.root))
	}
	for _, address := range []string{"/?owner=nobody", "/?repository=none", "/?state=failed", "/?archived=true"} {
		if !s.open(address).shows("No session matches") {
			t.Errorf("%s lists something", address)
		}
	}

	var read string
	for address := "/?agent=Agent"; address != ""; {
		page := s.open(address)
		read, address = read+text(page.root), ""
		if page.shows("Show more") {
			address = get(page.find("a", "Show more"), "href")
		}
	}
	for i := range 80 {
		if n := strings.Count(read, fmt.Sprintf("Filler %02d", i)); n != 1 || strings.Contains(read, "The oldest") {
			t.Fatalf("the pages have filler %d on %d lines, and read %q", i, n, read)
		}
	}
}

func TestAFailureThatWaitsIsListedOnceAndFoundAmongTheFailed(t *testing.T) {
	s := newSite(t)
	id := s.start("Broken build", true)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	pending := s.state(id)
	verdict := planmode.Response{Ref: planmode.Ref{SessionID: id, ToolCallID: pending.Pending[0].ToolCallID}, Approved: new(true), Execution: planmode.Auto}
	owner := session.Caller{Actor: planmode.Actor{ID: pending.OwnerID, Kind: planmode.Person}, UserID: pending.OwnerID}
	must(s.sessions.Do(t.Context(), owner, id, must(planmode.NewRespond(planmode.EventExitPlanMode, verdict))))
	s.call(id, planmode.CallNextStep, fields{})
	s.call(id, planmode.CallFinishStep, fields{"step": 1, "status": "failed"})
	s.call(id, planmode.CallNextStep, fields{})

	for address, want := range map[string]int{"/": 1, "/?state=waiting": 1, "/?state=failed": 1, "/settings": 1, "/?state=running": 0, "/?state=recent": 0} {
		if page := text(s.open(address).root); strings.Count(page, "Step 1 failed") != want {
			t.Errorf("%s should call it failed %d times, and reads %q", address, want, page)
		}
	}
	s.token = must(s.accounts.NewToken(t.Context(), must(s.accounts.NewUser(t.Context(), "Other")).ID, "personal", "test")).Token
	if s.open("/?state=failed&owner=" + pending.OwnerID).shows("Broken build") {
		t.Error("a filter shows a session to someone who may not see it")
	}
}

func TestAFilterThatMakesNoSenseIsRefused(t *testing.T) {
	s := newSite(t)
	for _, query := range []string{"state=asleep", "cursor=!", "owner=%ff", "owner=%00", "agent=" + strings.Repeat("a", 201)} {
		if w := s.request(http.MethodGet, "/?"+query, nil, "text/html"); w.Code != http.StatusBadRequest {
			t.Errorf("%s: status %d", query, w.Code)
		}
	}
}
