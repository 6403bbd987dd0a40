package views_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"planroom/planmode"
	"planroom/views"
)

// buttons returns the labels of the buttons on a session's cards and bars.
func buttons(t *testing.T, main *html.Node) []string {
	var labels []string
	for _, id := range []string{"decision", "asks"} {
		for n := range byID(t, main, id).Descendants() {
			if n.Type == html.ElementNode && n.Data == "button" {
				labels = append(labels, words(n))
			}
		}
	}
	return labels
}

func TestEveryCallHasItsButtonsForApproversOnly(t *testing.T) {
	for name, wait := range map[string]func(*story){
		"enter":   func(s *story) { s.call(planmode.CallEnterPlanMode, fields{"reason": "Large"}) },
		"review":  (*story).review,
		"step":    func(s *story) { s.approve(planmode.Manual) },
		"failure": func(s *story) { s.approve(planmode.Auto); s.finish(1, "failed", "") },
		"question": func(s *story) {
			s.call(planmode.CallAskUser, fields{"question": "Which?", "options": []string{"A", "B"}})
		},
		"tool": func(s *story) { s.call(planmode.CallApproveTool, fields{"tool": "sh", "input": "ls"}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, planmode.Create{})
			wait(s)
			prompt, err := planmode.PayloadOf[planmode.Prompt](s.state.Pending[0].Event)
			if err != nil {
				t.Fatal(err)
			}
			page := s.main(planmode.Approver)
			wantWords(t, page, prompt.Question, "Waiting on you")
			for _, option := range prompt.Options {
				matches := func(label string) bool { return label == option || strings.HasPrefix(label, option+" revision 1") }
				if got := buttons(t, page); !slices.ContainsFunc(got, matches) {
					t.Errorf("an approver has no %q among %q", option, got)
				}
			}

			page = s.main(planmode.Viewer)
			wantWords(t, page, prompt.Question, "Waiting on an approver", "needs the approver role")
			if got := buttons(t, page); len(got) > 0 {
				t.Errorf("a viewer has the buttons %q", got)
			}
		})
	}
}

func TestOnlyEditorsWriteWhatRuns(t *testing.T) {
	s := newStory(t, planmode.Create{Runner: &planmode.Runner{ID: "r", Kind: planmode.KindRunbook, Agent: "Runbook"}})
	s.review()
	for role, want := range map[planmode.Role]bool{planmode.Viewer: false, planmode.Approver: false, planmode.Editor: true} {
		for _, control := range []string{"Edit plan", "Submit revision", "Send as Revise"} {
			if got := strings.Contains(words(s.main(role)), control); got != want {
				t.Errorf("%s has %q: %v, want %v", role, control, got, want)
			}
		}
	}
}

func TestOnlyApproversStopARun(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.approve(planmode.Auto)
	if got, want := buttons(t, s.main(planmode.Approver)), []string{"Pause", "Stop this step", "Cancel"}; !slices.Equal(got, want) {
		t.Errorf("an approver has %q, want %q", got, want)
	}
	if got := buttons(t, s.main(planmode.Viewer)); len(got) > 0 {
		t.Errorf("a viewer has %q", got)
	}
}

func TestEnterInAFieldCannotApprove(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.review()
	for n := range byID(t, s.main(planmode.Owner), "decision").Descendants() {
		if kind := attr(n, "type"); kind == "submit" || n.Data == "button" && kind == "" {
			if attr(n, "formmethod") != "dialog" {
				t.Errorf("the form's default button is %q", words(n))
			}
			return
		}
	}
	t.Fatal("the review has no buttons")
}

func TestStatesHaveWords(t *testing.T) {
	s := newStory(t, planmode.Create{})
	check := func(status string, rest ...string) {
		t.Helper()
		page := s.main(planmode.Owner)
		if got := words(byID(t, page, "status")); got != status {
			t.Errorf("status = %q, want %q", got, status)
		}
		wantWords(t, page, rest...)
	}
	check("Idle")
	s.do(planmode.Person, planmode.SendMessage{Text: "Hello"})
	check("Agent working")
	s.approve(planmode.Auto)
	check("Running step 1", "▶\ufe0e 1. Build Running", "○ 2. Release Pending", "Admin approved the plan in Auto Execute")
	s.finish(1, "failed", "exit status 2")
	check("Waiting on you", "✗ 1. Build Failed", "exit status 2")
	s.answer(fields{"action": "execute"})
	s.do(planmode.Person, planmode.Interrupt{Step: 1})
	check("Step 1 failed", "✗ 1. Build Stopped · attempt 2", "may have done part of its work")
	s.call(planmode.CallNextStep, fields{})
	s.answer(fields{"action": "skip"})
	s.call(planmode.CallNextStep, fields{})
	s.finish(2, "completed", "")
	s.post(planmode.EventTurnEnded, fields{})
	check("Done", "1. Build Skipped", "✓ 2. Release Completed", "Steps completed: 1 of 2, 1 on the agent's word.")
	s.review()
	s.do(planmode.Person, planmode.Cancel{})
	check("Cancelled", "Nothing further will run.")
}

func TestARewordedCompletedStepRaisesANotice(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.approve(planmode.Manual)
	s.answer(fields{"action": "execute"})
	s.finish(1, "completed", "")
	s.answer(fields{"action": "revise", "feedback": "Again"})
	s.call(planmode.CallExitPlanMode, fields{"plan": strings.Replace(twoSteps, "make", "make all", 1)})
	wantWords(t, byID(t, s.main(planmode.Owner), "steps"), "1. Build Completed", "the new text will not run")
}

func TestWhatPeopleAndAgentsWriteStaysText(t *testing.T) {
	const hostile = "\"'></textarea></title><marquee onstart=x>\u202e"
	plan := "# T\n\n1. One " + hostile + "\n\n   " + hostile + "\n2. Two\n"
	s := newStory(t, planmode.Create{Title: hostile, Runner: &planmode.Runner{ID: "r", Kind: planmode.KindRunbook, Agent: hostile}})
	s.person = hostile
	s.state.Title = hostile // as one that is taken from a message may be
	check := func() {
		t.Helper()
		line := views.SessionLine{ID: "s2", Title: hostile}
		page := parse(t, views.SessionView(views.SessionPage{
			Frame:   views.Frame{Title: hostile, User: hostile, List: views.SessionList{CurrentTitle: hostile, Waiting: []views.SessionLine{line}}},
			Session: s.view(planmode.Owner),
			Agent:   views.Agent{Name: hostile, Offline: true},
		}))
		for n := range page.Descendants() {
			if n.Type == html.ElementNode && (n.Data == "marquee" || attr(n, "onstart") != "") {
				t.Fatalf("text became markup inside <%s id=%q>", n.Parent.Data, attr(n.Parent, "id"))
			}
			if n.Type == html.TextNode && strings.Contains(n.Data, "\u202e") && n.Parent.Data != "textarea" {
				t.Fatalf("a direction override is not shown inside <%s>", n.Parent.Data)
			}
			if strings.Contains(attr(n, "title")+attr(n, "data-title"), "\u202e") {
				t.Fatalf("a direction override is in the title of <%s>", n.Data)
			}
		}
		wantWords(t, byID(t, page, "entries"), "<marquee onstart=x>")
	}

	s.do(planmode.Person, planmode.SendMessage{Text: hostile})
	s.post(planmode.EventAssistantMessage, fields{"text": hostile})
	s.post(planmode.EventToolCompleted, fields{"tool": hostile, "input": fields{hostile: hostile}, "output": hostile})
	s.post(planmode.EventToolStarted, fields{"tool": 7, "other": hostile})
	s.post(planmode.EventStepOutput, fields{"text": hostile})
	s.post(planmode.EventTurnEnded, fields{"error": hostile})
	s.call(planmode.CallApproveTool, fields{"tool": hostile, "input": fields{hostile: []string{hostile}}})
	s.call(planmode.CallAskUser, fields{"question": hostile, "options": []string{hostile}})
	s.call(planmode.CallAskUser, fields{"question": hostile, "options": []string{hostile}, "allow_multiple": true})
	s.call(planmode.CallEnterPlanMode, fields{"reason": hostile})
	check()
	s.answer(fields{"approved": true})
	s.answer(fields{"answers": []string{hostile}})
	s.call(planmode.CallExitPlanMode, fields{"plan": plan, "path": hostile, "options": []fields{{"label": hostile, "description": hostile}}})
	check()
	s.answer(fields{"approved": true, "selected_option": hostile, "feedback": hostile, "execution": "auto"})
	s.call(planmode.CallNextStep, fields{})
	s.post(planmode.EventStepOutput, fields{"text": hostile})
	s.finish(1, "failed", hostile)
	check()
}

func TestTheConversationSaysWhoSwitchedToAuto(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.approve(planmode.Manual)
	s.person = "Colleague"
	s.answer(fields{"action": "execute_auto"})
	for _, id := range []string{"entries", "receipt"} {
		wantWords(t, byID(t, s.main(planmode.Viewer), id), "Colleague started step 1, and switched the run to Auto Execute")
	}
}

func TestSkippingAnInterruptedStepIsNotMarkingIt(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.approve(planmode.Auto)
	s.do(planmode.Person, planmode.Interrupt{Step: 1})
	s.call(planmode.CallNextStep, fields{})
	s.person = "Colleague"
	s.answer(fields{"action": "skip"})
	page := s.main(planmode.Viewer)
	wantWords(t, page, "Admin stopped it", "Colleague skipped step 1", "may have done part of its work")
	for _, untrue := range []string{"Colleague marked", "before you retry it"} {
		if strings.Contains(words(page), untrue) {
			t.Errorf("the page says %q", untrue)
		}
	}
}

func TestOnlyEditorsRewriteARunbookPlanThatWasSentBack(t *testing.T) {
	for kind, rewrites := range map[string]bool{planmode.KindRunbook: true, planmode.KindModel: false} {
		s := newStory(t, planmode.Create{Runner: &planmode.Runner{ID: "r", Kind: kind}})
		s.review()
		s.answer(fields{"approved": false})
		for role, want := range map[planmode.Role]bool{planmode.Approver: false, planmode.Editor: rewrites} {
			if got := slices.Contains(buttons(t, s.main(role)), "Write the next revision"); got != want {
				t.Errorf("on %s, %s has the editor: %v, want %v", kind, role, got, want)
			}
		}
	}
}
