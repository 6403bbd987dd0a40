package views_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"planroom/planmode"
	"planroom/views"
)

const namingPlan = "# Time out\n\n1. Edit `options.go`\n   ```sh\n   make\n   ```\n"

func everything() planmode.Declare {
	return planmode.Declare{
		Workspace: planmode.Workspace{Folder: "/shop"}, Can: []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept},
	}
}

func onRunner(kind string) planmode.Create {
	return planmode.Create{Runner: &planmode.Runner{ID: "r", Kind: kind}}
}

func (s *story) propose(setup planmode.Declare, plan string) {
	s.do(planmode.Agent, setup)
	s.do(planmode.Person, planmode.SendMessage{Text: "Plan it", PlanMode: true})
	s.call(planmode.CallExitPlanMode, fields{"plan": plan})
}

// runTracked starts the first step of a plan in Auto, which pauses on drift.
func (s *story) runTracked(plan string) {
	s.propose(everything(), plan)
	s.answer(fields{"approved": true, "execution": "auto", "pause_on_drift": true})
	s.call(planmode.CallNextStep, fields{})
}

// report is about the latest attempt at step 1.
func (s *story) report(r planmode.ReportEvidence, added ...string) {
	step := s.state.Plan.Steps[0]
	r.ID, r.PlanNumber, r.StepID, r.Attempt = s.key(), 1, step.ID, step.Attempt
	for _, path := range added {
		r.Files = append(r.Files, planmode.FileChange{
			ChangedFile: planmode.ChangedFile{Path: path, Status: planmode.FileAdded},
			Edits:       []planmode.Edit{{To: planmode.Version{Mode: planmode.ModeFile}}},
		})
	}
	s.do(planmode.Agent, r)
}

func checked(status planmode.CheckStatus) planmode.ReportEvidence {
	return planmode.ReportEvidence{Check: &planmode.Check{Command: "make test", Status: status}}
}

func toned(n *html.Node, tone views.Tone) bool {
	return slices.Contains(strings.Fields(attr(n, "class")), string(tone))
}

func hasField(root *html.Node, name string) bool {
	for n := range root.Descendants() {
		if attr(n, "name") == name {
			return true
		}
	}
	return false
}

func TestOnlyAVerifiedRunEndsInGreen(t *testing.T) {
	for name, c := range map[string]struct {
		kind         string
		report       planmode.ReportEvidence
		file         string
		step, ending views.Tone
		says         []string
	}{
		"checked":   {"model", checked(planmode.CheckPassed), "options.go", views.Good, views.Good, []string{"changed 1 file.", "Check passed. make test", "Done. Steps completed: 1 of 1."}},
		"unchecked": {"model", planmode.ReportEvidence{}, "options.go", views.Quiet, views.Quiet, []string{"1 on the agent's word"}},
		"Runbook":   {"runbook", planmode.ReportEvidence{}, "options.go", views.Good, views.Good, []string{"Done. Steps completed: 1 of 1."}},
		"unplanned": {"model", checked(planmode.CheckPassed), "cookie.go", views.Good, views.Busy, []string{"1 file, not in the plan", "Done, with unplanned changes."}},
		"accepted":  {"model", checked(planmode.CheckFailed), "options.go", views.Busy, views.Bad, []string{"Done, but the last check failed.", "1 on a person's word"}},
		"overlapped": {
			"runbook", planmode.ReportEvidence{Doubts: planmode.Doubts{Overlapped: true}}, "options.go", views.Good, views.Busy,
			[]string{"Neither session's diff can be trusted", "git worktree", "Done, in a shared folder."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, onRunner(c.kind))
			s.runTracked(namingPlan)
			s.report(c.report, c.file)
			s.finish(1, "completed", "")
			if c.report.Check.Failed() {
				s.do(planmode.Person, planmode.Accept{Target: planmode.Target{Step: 1}})
			}
			s.post(planmode.EventTurnEnded, fields{})
			page := s.main(planmode.Viewer)
			wantWords(t, byID(t, page, "ending"), c.says...)
			if step := byID(t, page, "step-"+s.state.Plan.Steps[0].ID); !toned(step, c.step) {
				t.Errorf("the step is %q, want %s", attr(step, "class"), c.step)
			}
			if badge := byID(t, page, "status").FirstChild; !toned(badge, c.ending) {
				t.Errorf("%q is %q, want %s", words(badge), attr(badge, "class"), c.ending)
			}
		})
	}
}

func TestAStepIsNotTrackedUntilItsEvidenceComes(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.runTracked(namingPlan)
	s.do(planmode.Person, planmode.Interrupt{Step: 1})
	s.call(planmode.CallNextStep, fields{})
	found := byID(t, s.main(planmode.Viewer), "findings")
	if got := words(found); got != "Step 1 was not tracked: its agent has sent no diff." || !toned(found, views.Quiet) {
		t.Errorf("the card says %q, as %q", got, attr(found, "class"))
	}
	s.report(planmode.ReportEvidence{Doubts: planmode.Doubts{Late: true}}, "cookie.go")
	wantWords(t, byID(t, s.main(planmode.Viewer), "findings"), "Step 1 changed 1 file, not in the plan.", "may hold later edits")

	s.do(planmode.Person, planmode.Accept{Target: planmode.Target{Step: 1}})
	if got := words(s.main(planmode.Viewer)); strings.Contains(got, "before you retry") || !strings.Contains(got, "Done, with a failure accepted.") {
		t.Errorf("the page says %q", got)
	}
}

func TestACardNamesOnlyTheFirstFewFiles(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.runTracked(namingPlan + "2. Release\n")
	s.report(planmode.ReportEvidence{}, "a", "b", "c", "d", strings.Repeat("deep/", 800)+"e", "f", "g")
	s.finish(1, "completed", "")
	view := s.view(planmode.Viewer)
	view.LastChanges = s.past.Diffs[planmode.DiffKey(1, "", 0)].Files
	got := words(byID(t, parse(t, views.Regions(view)), "findings"))
	if !strings.HasSuffix(got, "deep/e (added). And 2 more.") || len(got) > 250 {
		t.Errorf("the card says %q", got)
	}
}

func TestOnlyRunbooksCommandsAreCalledWhatRan(t *testing.T) {
	for _, c := range []struct{ kind, plan, want string }{
		{"runbook", namingPlan, "What ran sh"},
		{"runbook", "1. Ring the bank\n\n   Ask for a limit.\n", "On a person's word"},
		{"model", namingPlan, "What was planned sh"},
	} {
		s := newStory(t, onRunner(c.kind))
		s.runTracked(c.plan)
		s.finish(1, "completed", "")
		if got := strings.ReplaceAll(words(byID(t, s.main(planmode.Viewer), "steps")), " ", ""); !strings.Contains(got, strings.ReplaceAll(c.want, " ", "")) {
			t.Errorf("on %s, no %q in %q", c.kind, c.want, got)
		}
	}
}

func TestAnAcceptanceIsOneLineAndTheReceipt(t *testing.T) {
	s := newStory(t, planmode.Create{})
	s.runTracked(namingPlan + "2. Release\n")
	s.report(checked(planmode.CheckFailed), "cookie.go")
	s.finish(1, "completed", "")
	s.person = "Colleague"
	s.do(planmode.Person, planmode.Accept{Target: planmode.Target{Step: 1}})
	page := s.main(planmode.Viewer)
	wantWords(t, byID(t, page, "receipt"), "Colleague accepted step 1 as done")
	wantWords(t, byID(t, page, "steps"), "It failed, and Colleague accepted it as done.")
	said := words(byID(t, page, "entries"))
	if strings.Count(said, "Colleague") != 1 || !strings.Contains(said, "Planroom paused Auto Execute, because step 1 changed files that the plan does not name.") {
		t.Errorf("the conversation is %q", said)
	}
}

func TestPeopleAreOfferedOnlyWhatTheAgentCanDo(t *testing.T) {
	released, homeFolder := planmode.Declare{Workspace: everything().Workspace}, everything()
	homeFolder.Untracked = "it is a home folder"
	for name, c := range map[string]struct {
		kind, plan           string
		setup                planmode.Declare
		role                 planmode.Role
		pause, check, accept bool
	}{
		"an editor":             {"model", namingPlan, everything(), planmode.Editor, true, true, true},
		"an approver":           {"model", namingPlan, everything(), planmode.Approver, true, false, true},
		"a viewer":              {"model", namingPlan, everything(), planmode.Viewer, false, false, false},
		"on Runbook":            {"runbook", namingPlan, everything(), planmode.Editor, false, true, true},
		"with no file named":    {"model", "1. Think\n", everything(), planmode.Editor, false, true, true},
		"with nothing tracked":  {"model", namingPlan, homeFolder, planmode.Editor, false, true, true},
		"with nothing declared": {"model", namingPlan, released, planmode.Editor, false, false, false},
	} {
		s := newStory(t, onRunner(c.kind))
		s.propose(c.setup, c.plan)
		review := byID(t, s.main(c.role), "decision")
		wantWords(t, review, c.setup.Untracked)
		s.answer(fields{"approved": true, "execution": "auto"})
		s.call(planmode.CallNextStep, fields{})
		s.finish(1, "failed", "")
		pause, check, accept := hasField(review, "pause_on_drift"), hasField(review, "check"), slices.Contains(buttons(t, s.main(c.role)), "Accept as done")
		if pause != c.pause || check != c.check || accept != c.accept {
			t.Errorf("%s: pause %v, check %v, accept %v", name, pause, check, accept)
		}
	}
}

func TestWhatARunnerReportsStaysText(t *testing.T) {
	const hostile = "https://x.example/\"'><marquee>\u202e"
	s := newStory(t, planmode.Create{})
	setup := everything()
	setup.Workspace = planmode.Workspace{Folder: hostile, Repository: hostile, Branch: hostile, Commit: "<i>\u202e"}
	setup.Check, setup.Untracked = hostile, hostile
	s.runTracked(namingPlan)
	s.do(planmode.Agent, setup)
	s.report(planmode.ReportEvidence{Check: &planmode.Check{Command: hostile, Status: planmode.CheckFailed}}, "<marquee>\u202e")
	s.finish(1, "completed", "")
	view := s.view(planmode.Owner)
	view.LastChanges = s.past.Diffs[planmode.DiffKey(1, "", 0)].Files
	page := parse(t, views.SessionView(views.SessionPage{Session: view}))
	for n := range page.Descendants() {
		if n.Type == html.ElementNode && (n.Data == "marquee" || n.Data == "i" || strings.Contains(attr(n, "href"), "x.example")) ||
			n.Type == html.TextNode && strings.Contains(n.Data, "\u202e") {
			t.Errorf("%q is not shown as text, inside <%s class=%q>", n.Data, n.Parent.Data, attr(n.Parent, "class"))
		}
	}
	for _, id := range []string{"about", "menu", "guards", "findings"} {
		wantWords(t, byID(t, page, id), "<marquee>")
	}
}

func TestARevisionDoesNotHideWhatAFailedAttemptLeft(t *testing.T) {
	s := newStory(t, onRunner("model"))
	s.runTracked(namingPlan)
	s.report(checked(planmode.CheckFailed), "stray.go")
	s.finish(1, "failed", "")
	s.answer(fields{"action": "revise", "feedback": "Try another way."})
	s.call(planmode.CallExitPlanMode, fields{"plan": "1. Mend `store.go`"})
	s.answer(fields{"approved": true})
	s.call(planmode.CallNextStep, fields{})
	wantWords(t, byID(t, s.main(planmode.Viewer), "decision"), "The run so far changed 1 file, not in the plan. Check failed.", "Execute step 1")
}
