package views_test

import (
	"encoding/json"
	"strings"
	"testing"

	"planroom/planmode"
	"planroom/views"
)

func TestOutputGoesToTheAttemptThatPrintedIt(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.approve(planmode.Auto)
	s.post(planmode.EventStepOutput, fields{"text": "first "})
	s.post(planmode.EventStepOutput, fields{"text": "try"})
	s.finish(1, "failed", "")
	s.answer(fields{"action": "execute"})
	s.post(planmode.EventStepOutput, fields{"text": "second try"})
	s.finish(1, "completed", "")
	s.post(planmode.EventStepOutput, fields{"text": "released"})

	page := s.main(planmode.Viewer)
	build := words(byID(t, page, "step-"+s.state.Plan.Steps[0].ID))
	if !strings.Contains(build, "second try") || strings.Contains(build, "first") || strings.Contains(build, "released") {
		t.Errorf("step 1 shows %q", build)
	}
	wantWords(t, byID(t, page, "step-"+s.state.Plan.Steps[1].ID), "released")
	wantWords(t, byID(t, page, "entries"), "first try")
}

func TestLongOutputKeepsItsEndAndLinksToTheRest(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.approve(planmode.Auto)
	for _, letter := range []string{"q", "x", "z"} {
		s.post(planmode.EventStepOutput, fields{"text": strings.Repeat(letter, 100<<10)})
	}
	view := s.view(planmode.Viewer)
	view.Log = view.Log.Tail()
	got := words(byID(t, parse(t, views.Regions(view)), "steps"))
	if strings.Contains(got, "qq") || !strings.Contains(got, "zz") || !strings.Contains(got, "Earlier output") {
		t.Errorf("the steps show %.200q", got)
	}
}

func TestAToolIsOneLineEvenIfItsIDIsReused(t *testing.T) {
	s := newStory(t, planmode.Create{})
	for _, command := range []string{"ls", "pwd"} {
		s.post(planmode.EventToolStarted, fields{"id": "1", "tool": "sh", "input": fields{"command": command}})
		s.post(planmode.EventToolCompleted, fields{"id": "1", "output": "from " + command})
	}
	entries := views.ReadLog(s.events, planmode.State{}).Entries
	if len(entries) != 2 || entries[0].Tool.Output != "from ls" || entries[1].Tool.Output != "from pwd" {
		t.Errorf("entries = %+v", entries)
	}
}

func TestDeepToolInputDoesNotSwellThePage(t *testing.T) {
	input := json.RawMessage(strings.Repeat("[", 2000) + strings.Repeat("]", 2000))
	s := newStory(t, planmode.Create{})
	s.call(planmode.CallApproveTool, fields{"tool": "sh", "input": input})
	var page strings.Builder
	if err := views.Regions(s.view(planmode.Owner)).Render(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	if page.Len() > 50*len(input) {
		t.Errorf("%d bytes of input make %d of page", len(input), page.Len())
	}
}
