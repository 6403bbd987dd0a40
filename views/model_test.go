package views_test

import (
	"strings"
	"testing"

	"planroom/planmode"
	"planroom/views"
)

func modelStory(t *testing.T) *story {
	return newStory(t, planmode.Create{Runner: &planmode.Runner{ID: "r", Kind: planmode.KindModel, Agent: "openai/small"}})
}

func TestTokensAreSummed(t *testing.T) {
	s := modelStory(t)
	if got := words(byID(t, s.main(planmode.Viewer), "tokens")); got != "" {
		t.Errorf("before any reply the page says %q", got)
	}
	s.post(planmode.EventTokenUsage, fields{"input": 5, "output": 40, "cache_write": 1000})
	s.post(planmode.EventTokenUsage, fields{"input": 2, "output": 2, "cache_read": 1_000_000})
	wantWords(t, byID(t, s.main(planmode.Viewer), "tokens"), "1,001,007 in (1,000,000 cached), 42 out")
}

func TestOnlyAMessageInTheMiddleOfATurnIsQueued(t *testing.T) {
	s := modelStory(t)
	s.do(planmode.Person, planmode.SendMessage{Text: "first"})
	s.do(planmode.Person, planmode.SendMessage{Text: "second"})
	s.post(planmode.EventTurnEnded, fields{})
	s.do(planmode.Person, planmode.SendMessage{Text: "third"})
	for _, e := range views.ReadLog(s.events, planmode.State{}).Entries {
		if strings.Contains(e.Words, "queued") != (e.Text == "second") {
			t.Errorf("%q is marked %q", e.Text, e.Words)
		}
	}
}

func TestAStepHoldsTheToolsThatItUsed(t *testing.T) {
	s := modelStory(t)
	use := func(command string) {
		s.post(planmode.EventToolStarted, fields{"id": command, "tool": "bash", "input": fields{"command": command}})
		s.post(planmode.EventToolCompleted, fields{"id": command, "output": "from " + command})
	}
	use("before")
	s.approve(planmode.Manual)
	s.answer(fields{"action": "execute"})
	use("during")
	s.finish(1, "completed", "")
	use("after")

	page := s.main(planmode.Viewer)
	step, conversation := words(byID(t, page, "step-"+s.state.Plan.Steps[0].ID)), words(byID(t, page, "entries"))
	for command, inStep := range map[string]bool{"before": false, "during": true, "after": false} {
		if strings.Contains(step, "from "+command) != inStep || strings.Contains(conversation, "from "+command) == inStep {
			t.Errorf("%q is misplaced: the step shows %q, and the conversation %q", command, step, conversation)
		}
	}
}

func TestARequestShowsAllOfItsInput(t *testing.T) {
	s := modelStory(t)
	diff := "@@ -0,0 +1,9001 @@\n" + strings.Repeat("+filler\n", 9000) + "+last\u202eline\n"
	s.call(planmode.CallApproveTool, fields{"tool": "write_file", "input": fields{
		"diff": diff, "file_path": "a.txt", "reason": "<b>no sandbox</b>", "other": 7,
	}})
	card := words(byID(t, s.main(planmode.Owner), "asks"))
	if strings.Count(card, "+filler") != 9000 || strings.Contains(card, "\u202e") {
		t.Errorf("the card hides some of the diff: %.200q", card)
	}
	for _, want := range []string{"<b>no sandbox</b>", "a.txt", "+last", "other"} {
		if !strings.Contains(card, want) {
			t.Errorf("the card lacks %q", want)
		}
	}
}
