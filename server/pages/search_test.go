package pages_test

import (
	"net/url"
	"testing"

	"planroom/planmode"
)

func TestSearchOpensTheRevisionThatMatched(t *testing.T) {
	s := newSite(t)
	id := s.start("Retire", true)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": "1. Drop the\n   **old** cluster"})
	s.openSession(id).press("Keep Planning", nil)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": "1. Keep the cluster, old as it is"})
	opens := func(query, want string) {
		t.Helper()
		path := "/search?q=" + url.QueryEscape(query)
		eventually(t, query+" to be found", func() bool { return !s.open(path).shows("Nothing matches") })
		for n := range s.open(path).root.Descendants() {
			if get(n, "id") != "hits" {
				continue
			}
			for link := range n.Descendants() {
				if got := get(link, "href"); link.Data == "a" && got != "/sessions/"+id+want {
					t.Errorf("%s opens %s, want %s", query, got, want)
				}
			}
			return
		}
		t.Errorf("%s lists nothing", query)
	}
	opens("the old cluster", "")
	opens(`"the old cluster"`, "/revisions?plan=1&revision=1#revision-1")

	s.openSession(id).press("Cancel the plan", nil)
	opens("keep", "/record/1#text-2")
	s.openSession(id).press("Send", url.Values{"text": {"Again"}, "plan_mode": {"on"}})
	s.call(id, planmode.CallExitPlanMode, fields{"plan": "1. Something else"})
	opens("keep", "/revisions?plan=1&revision=2#revision-2")
}
