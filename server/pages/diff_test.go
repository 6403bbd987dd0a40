package pages_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"planroom/planmode"
)

// rewriteLine plays an attempt at the first step that fails, after changing the first line of a file.
func (s *site) rewriteLine(id, before, after string) {
	step := s.state(id).Plan.Steps[0]
	version := func(text string) planmode.Version { return planmode.Version{Mode: planmode.ModeFile, ID: text[:1]} }
	must(s.sessions.Do(s.t.Context(), s.agent, id, planmode.ReportEvidence{
		ID: s.key(), PlanNumber: 1, StepID: step.ID, Attempt: step.Attempt,
		Files: []planmode.FileChange{{
			ChangedFile: planmode.ChangedFile{Path: "odd\r\nname", Status: planmode.FileModified, Additions: 1, Deletions: 1},
			Edits: []planmode.Edit{{
				From: version(before), To: version(after),
				Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: []string{"-" + before + "\n", "+" + after + "\n"}}},
			}},
		}},
	}))
	s.call(id, planmode.CallFinishStep, fields{"step": 1, "status": "failed"})
	s.call(id, planmode.CallNextStep, fields{})
}

// formOnChangedLine returns a session whose first step wrote a line, and a page with a form under that line.
func (s *site) formOnChangedLine(line string) (string, tab) {
	id := s.start("Ship", true)
	s.call(id, planmode.CallExitPlanMode, fields{"plan": twoSteps})
	s.openSession(id).press("Approve and Exit", url.Values{"execution": {"auto"}})
	s.call(id, planmode.CallNextStep, fields{})
	s.rewriteLine(id, "old", line)
	files := "/sessions/" + id + "/files"
	for n := range s.open(files + "?step=1").root.Descendants() {
		if get(n, "aria-label") == "Comment on added line 1" {
			query, _, _ := strings.Cut(get(n, "href"), "#")
			return id, s.open(files + query)
		}
	}
	s.t.Fatal("the added line has no link")
	return "", tab{}
}

func TestASecondPressAddsNoSecondCommentOnALine(t *testing.T) {
	s := newSite(t)
	// No form could carry this line, or its file's name, as it is.
	id, page := s.formOnChangedLine(" a\rb" + strings.Repeat("é", planmode.MaxQuote))
	for range 2 {
		page.press("Add comment", url.Values{"text": {"Why?"}})
	}
	page = s.open("/sessions/" + id + "/files?step=1")
	for range 2 {
		page.press("Reply", url.Values{"text": {"Well?"}})
	}
	s.open("/sessions/"+id+"/files?step=1").press("Reply", url.Values{"text": {"Well?"}})
	comments := s.state(id).Plan.Comments
	if len(comments) != 1 || len(comments[0].Replies) != 2 || comments[0].Anchor.Diff.Path != "odd\r\nname" || !page.shows("On line 1") {
		t.Errorf("want one thread under its line, with a reply from each of two pages; got %+v", comments)
	}
}

func TestACommentOnALineThatARetryRewroteIsRefusedAndKept(t *testing.T) {
	s := newSite(t)
	id, page := s.formOnChangedLine("first")
	s.openSession(id).press("Retry", nil)
	s.rewriteLine(id, "first", "second")
	w := page.submit("Add comment", url.Values{"text": {"About the first"}})
	if body := w.Body.String(); w.Code != http.StatusConflict || !strings.Contains(body, "no longer does") || !strings.Contains(body, "About the first") {
		t.Errorf("%d %s", w.Code, body)
	}
}

func TestAnAddressThatNamesNoDiffSaysSo(t *testing.T) {
	s := newSite(t)
	id, _ := s.formOnChangedLine("new")
	for query, want := range map[string]string{"plan=2": "no such plan", "step=3": "no such step", "file=x": "does not have that file", "from=x": "from"} {
		if w := s.request(http.MethodGet, "/sessions/"+id+"/files?"+query, nil, "text/html"); w.Code/100 != 4 || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: %d %s", query, w.Code, w.Body)
		}
	}
}
