package planmode_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"planroom/planmode"
)

// Each test keeps its own account of the session, from the commands that were
// accepted, and holds the rules to it.

func TestPromiseOnlyAPersonsDecisionStartsWork(t *testing.T) {
	checkPromise(t, func() checker {
		var approved, auto bool
		var reopened string // the id of a step that a person wants done again
		// inputs holds each tool request's input, and allowed those that a person has allowed for this revision.
		inputs, allowed := map[string]string{}, map[string]string{}
		return func(t *rapid.T, w *world, m move) bool {
			r, decided := m.decision()
			if !decided && slices.ContainsFunc(m.out.Events, isResponse) {
				t.Fatalf("a response that was malformed, late or not a person's was logged")
			}
			_, pauses := m.command.(planmode.Pause)
			switch {
			case decided && r.Execution != "":
				approved, auto = true, r.Execution == planmode.Auto
			case decided && r.Action == planmode.ActionExecuteAuto:
				auto = true
			case pauses && m.err == nil, undone(m):
				auto = false
			case stops(m) && m.before.Plan.Unfinished(), w.state.PlanMode, bypasses(m):
				approved, auto, reopened = false, false, ""
			}
			if c, ok := accepted[planmode.Redo](m); ok {
				if m.who != "owner" && m.who != "editor" {
					t.Fatalf("%s had a step done again", m.who)
				}
				reopened = m.before.Plan.Steps[c.Step-1].ID
			}
			if c, ok := accepted[planmode.MakeCall](m); ok {
				inputs[c.ToolCallID] = string(c.Arguments)
			}
			if c, ok := accepted[planmode.RevokeAllowance](m); ok {
				delete(allowed, c.ToolCallID)
			}
			if decided && r.Allow != "" {
				allowed[r.ToolCallID] = inputs[r.ToolCallID]
			}
			if w.state.Plan == nil || w.state.Plan.Status != planmode.PlanRunning {
				clear(allowed)
			}
			_, running := w.state.Plan.Running()
			for id, record := range m.out.Added.Calls {
				covered := running && slices.Contains(slices.Collect(maps.Values(allowed)), inputs[id])
				if record.Granted() && !covered && (!decided || r.ToolCallID != id || !*r.Approved) {
					t.Fatalf("%s was granted, and nobody said yes to it", id)
				}
			}
			if _, reports := m.command.(planmode.ReportExternal); reports {
				checkHearsay(t, m)
			}
			step, ok := started(m)
			if !ok {
				return false
			}
			confirmed := decided && strings.HasPrefix(string(r.Action), "execute") || step.ID == reopened
			reopened = ""
			retried := m.before.Plan.Steps[step.Number-1].Status != planmode.StepPending
			if !approved || (!confirmed && (!auto || retried)) {
				t.Fatalf("step %d started with approved=%t auto=%t retried=%t", step.Number, approved, auto, retried)
			}
			return true
		}
	})
}

// checkHearsay fails if an agent's report left anything that reads as a person's decision.
func checkHearsay(t *rapid.T, m move) {
	for id, record := range m.out.Added.Calls {
		if record.State == planmode.CallResolved || record.Result != nil {
			t.Fatalf("the agent's word resolved %s", id)
		}
	}
	for _, fact := range m.out.Added.Facts {
		if r := fact.Review; r.By.Kind == planmode.Person || r.State != planmode.ReviewExternal && r.State != planmode.ReviewCancelled {
			t.Fatalf("the agent's word was recorded as %+v", r)
		}
	}
}

func TestPromiseWhatWasReadIsWhatRuns(t *testing.T) {
	checkPromise(t, func() checker {
		var agreed []planmode.ParsedStep
		return func(t *rapid.T, _ *world, m move) bool {
			r, decided := m.decision()
			var shown planmode.Prompt
			if waiting, _ := m.before.Waiting(r.ToolCallID); decided {
				shown = decode[planmode.Prompt](waiting.Event.Payload)
			}
			if decided && r.Execution != "" {
				text := shown.Plan
				if r.Plan != nil {
					text = *r.Plan
				} else if !reflect.DeepEqual(shown.Steps, m.out.State.Plan.Steps) {
					t.Fatalf("the steps %v were shown, and %v approved", shown.Steps, m.out.State.Plan.Steps)
				}
				if got := m.out.Call.Result.Plan; got != text {
					t.Fatalf("%q was approved, and the agent got %q", text, got)
				}
				agreed = must(parse(text))
			}
			step, ok := started(m)
			if !ok {
				return false
			}
			// A step that completed keeps its title through a revision that changes only the case.
			if !slices.ContainsFunc(agreed, func(s planmode.ParsedStep) bool {
				return strings.EqualFold(s.Title, step.Title) && s.Body == step.Body && step.Source == planmode.Range{Start: s.Start, End: s.End}
			}) {
				t.Fatalf("%+v runs, and is not in the approved text", step)
			}
			if decided && (shown.Step.ID != step.ID || shown.Step.Body != step.Body) {
				t.Fatalf("%+v was confirmed, and %+v runs", shown.Step, step)
			}
			return true
		}
	})
}

func TestPromiseADecisionAppliesOnce(t *testing.T) {
	checkPromise(t, func() checker {
		winners, closed := map[string]move{}, map[string]planmode.Call{}
		return func(t *rapid.T, _ *world, m move) bool {
			for id, record := range m.out.Added.Calls {
				if before, ok := closed[id]; ok {
					t.Fatalf("%+v had ended, and became %+v", before, record.Call)
				}
				if record.State != planmode.CallPending {
					closed[id] = record.Call
				}
			}
			if r, decided := m.decision(); decided {
				winners[r.ToolCallID] = m
				return false
			}
			if m.response == nil || planmode.CodeOf(m.err) == planmode.CodeForbidden {
				return false
			}
			winner, ok := winners[m.response.ToolCallID]
			if !ok || planmode.CodeOf(m.err) == planmode.CodeWrongResponse {
				return false
			}
			if m.who == winner.who && reflect.DeepEqual(m.response, winner.response) {
				if m.err != nil || slices.ContainsFunc(m.out.Events, notExpiry) || !reflect.DeepEqual(m.out.Call, winner.out.Call) {
					t.Fatalf("the winner's retry gave %+v, %v", m.out, m.err)
				}
			} else if planmode.CodeOf(m.err) != planmode.CodeAlreadyDecided || !strings.Contains(m.err.Error(), winner.who) {
				t.Fatalf("%s had decided, and a rival was told: %v", winner.who, m.err)
			}
			return true
		}
	})
}

// The rules' share of this promise: whatever a reply tells of is in the events
// that go to the store, which count without gaps, and a retry adds none.
func TestPromiseAcknowledgedMeansStored(t *testing.T) {
	checkPromise(t, func() checker {
		seq, acknowledged := uint64(1), map[string]bool{}
		return func(t *rapid.T, w *world, m move) bool {
			if !bytes.Equal(must(json.Marshal(m.before)), m.frozen) {
				t.Fatalf("deciding changed the earlier state, before anything was stored")
			}
			for _, e := range m.out.Events {
				if seq++; e.Seq != seq {
					t.Fatalf("event %d came where %d was due", e.Seq, seq)
				}
			}
			if w.state.Seq != seq || (m.err != nil && len(m.out.Events) > 0) {
				t.Fatalf("the state is at %d and the log at %d, after %v", w.state.Seq, seq, m.err)
			}
			var key string
			switch c := m.command.(type) {
			case planmode.SendMessage:
				key = "message " + c.ID
			case planmode.PostActivity:
				key = "activity " + c.ID
			case planmode.MakeCall:
				key = "call " + c.ToolCallID
			}
			if c := m.out.Call; c.ToolCallID != "" && !reflect.DeepEqual(c, w.history.Calls[c.ToolCallID].Call) {
				t.Fatalf("the reply was %+v, and %+v is stored", c, w.history.Calls[c.ToolCallID])
			}
			if key == "" || m.err != nil {
				return false
			}
			if logged := slices.ContainsFunc(m.out.Events, notExpiry); logged == acknowledged[key] {
				t.Fatalf("%s: acknowledged before=%t, logged now=%t", key, acknowledged[key], logged)
			}
			acknowledged[key] = true
			return true
		}
	})
}

func TestPromiseAWaitingCallOutlivesEverything(t *testing.T) {
	checkPromise(t, func() checker {
		deadlines := map[string]time.Time{}
		attempts := map[string]uint64{} // of each tool request, the start of the step that made it
		return func(t *rapid.T, w *world, m move) bool {
			if m.err != nil {
				return false
			}
			r, decided := m.decision()
			tested := false
			running, _ := w.state.Plan.Running()
			for id, deadline := range deadlines {
				name := w.history.Calls[id].Name
				overtaken := beginsPlanning(m) && (name == planmode.CallEnterPlanMode || name == planmode.CallNextStep) ||
					bypasses(m) && name == planmode.CallExitPlanMode
				report, _ := m.command.(planmode.ReportExternal)
				due := !deadline.IsZero() && !w.now.Before(deadline)
				orphaned := attempts[id] != 0 && attempts[id] != running.Started.Seq
				covered := decided && r.Allow != "" && m.out.Added.Calls[id].Granted()
				ends := due || covered || overtaken || orphaned || stops(m) || (decided && r.ToolCallID == id) || goesBack(m) && name == planmode.CallNextStep || report.ToolCallID == id ||
					reflect.DeepEqual(m.command, planmode.Withdraw{ToolCallID: id})
				if _, waits := w.state.Waiting(id); waits == ends {
					t.Fatalf("%s: waiting=%t, and it had a reason to end=%t", id, waits, ends)
				}
				if ends {
					delete(deadlines, id)
				}
				tested = tested || !ends
			}
			if c, ok := m.command.(planmode.MakeCall); ok && m.out.Call.State == planmode.CallPending {
				if _, known := deadlines[c.ToolCallID]; !known {
					deadlines[c.ToolCallID] = time.Time{}
					if c.Name == planmode.CallApproveTool {
						attempts[c.ToolCallID] = running.Started.Seq
					}
					if c.ExpiresIn != nil {
						deadlines[c.ToolCallID] = w.now.Add(time.Duration(*c.ExpiresIn * float64(time.Second)))
					}
				}
			}
			return tested
		}
	})
}

func TestPromiseCompletedStepsStayCompletedUnlessAPersonGoesBack(t *testing.T) {
	checkPromise(t, func() checker {
		var done []planmode.Step
		var fresh bool // Plan Mode was entered for a new plan, which has not come yet
		return func(t *rapid.T, w *world, m move) bool {
			if r, _ := m.decision(); beginsPlanning(m) {
				fresh = r.Action != planmode.ActionRevise
			}
			plan, revised := w.state.Plan, w.state.Revisions > m.before.Revisions
			if revised && fresh {
				done, fresh = nil, false
			}
			if c, ok := m.command.(planmode.MakeCall); ok && c.Name == planmode.CallFinishStep && slices.ContainsFunc(m.out.Events, notExpiry) {
				if args := decode[planmode.FinishArguments](c.Arguments); args.Status == planmode.StepCompleted && !m.before.Plan.Steps[args.Step-1].Check.Failed() {
					done = append(done, m.before.Plan.Steps[args.Step-1])
				}
			}
			if c, ok := m.command.(planmode.Accept); ok && m.err == nil {
				done = append(done, m.before.Plan.Steps[c.Step-1])
			}
			if c, redone := accepted[planmode.Redo](m); redone {
				done = slices.DeleteFunc(done, func(s planmode.Step) bool { return s.ID == m.before.Plan.Steps[c.Step-1].ID })
			}
			if undone(m) {
				done = slices.DeleteFunc(done, func(s planmode.Step) bool { return s.ID == m.before.Undo.StepID })
			}
			if plan == nil {
				return false
			}
			completed := slices.DeleteFunc(slices.Clone(plan.Steps), func(s planmode.Step) bool { return s.Status != planmode.StepCompleted })
			if !slices.EqualFunc(completed, done, func(a, b planmode.Step) bool {
				return a.ID == b.ID && a.Title == b.Title && a.Body == b.Body && a.Attempt == b.Attempt
			}) {
				t.Fatalf("%+v were completed, and the plan has %+v", done, completed)
			}
			if !revised {
				return false
			}
			rest := must(parse(plan.Text))
			for _, step := range done {
				if i := slices.IndexFunc(rest, func(s planmode.ParsedStep) bool { return strings.EqualFold(s.Title, step.Title) }); i >= 0 {
					rest = slices.Delete(rest, i, i+1)
				}
			}
			if !slices.EqualFunc(plan.Steps[len(done):], rest, func(a planmode.Step, b planmode.ParsedStep) bool {
				return a.Status == planmode.StepPending && a.Source.Start == b.Start
			}) {
				t.Fatalf("%+v should be left to run, and the plan has %+v", rest, plan.Steps)
			}
			return len(done) > 0
		}
	})
}

// An open comment stays with its plan, and every decision about that plan carries it.
func TestPromiseNoOpenCommentIsDropped(t *testing.T) {
	checkPromise(t, func() checker {
		said, open := map[string][]string{}, map[string]bool{}
		return func(t *rapid.T, w *world, m move) bool {
			plan, id := w.state.Plan, m.out.Comment.ID
			if m.before.Plan != nil && plan.Number != m.before.Plan.Number {
				clear(open)
			}
			if id != "" && slices.ContainsFunc(m.out.Events, notExpiry) {
				if m.who != "owner" && m.who != "editor" && m.who != "approver" {
					t.Fatalf("%s changed a comment", m.who)
				}
				switch c := m.command.(type) {
				case planmode.AddComment:
					said[id], open[id] = []string{c.Text}, true
				case planmode.ReplyToComment:
					said[id], open[id] = append(said[id], c.Text), true
				case planmode.ResolveComment:
					open[id] = c.Reopen
				}
			}
			r, decided := m.decision()
			carries := decided && (m.out.Call.Name == planmode.CallExitPlanMode || r.Action == planmode.ActionRevise)
			tested := false
			for id, isOpen := range open {
				c, kept := plan.Comment(id)
				if isOpen != (kept && c.Open()) {
					t.Fatalf("%s should have open=%t, and the plan has %+v", id, isOpen, c)
				}
				if at := c.Anchor.Source; at.End > 0 && c.Selection && !strings.Contains(plan.Text[at.Start:at.End], c.About) {
					t.Fatalf("%+v has left its quote, in %q", c, plan.Text)
				}
				for _, text := range said[id] {
					// A repeated move can give two threads the same text.
					due := slices.ContainsFunc(slices.Collect(maps.Keys(open)), func(id string) bool { return open[id] && slices.Contains(said[id], text) })
					if carries && due != strings.Contains(m.out.Call.Result.Feedback, text) {
						t.Fatalf("%q has open=%t, and the agent got %q", text, isOpen, m.out.Call.Result.Feedback)
					}
				}
				tested = tested || carries && isOpen
			}
			return tested
		}
	})
}

// A step has a diff or a check only as its runner reported them, whatever it was finished with.
func TestPromiseEvidenceComesFromTheRunner(t *testing.T) {
	checkPromise(t, func() checker {
		type attempt struct {
			step   string
			number int
		}
		reports, takenBack := map[attempt]planmode.ReportEvidence{}, map[attempt]bool{}
		return func(t *rapid.T, w *world, m move) bool {
			if c, ok := m.command.(planmode.ReportEvidence); ok && slices.ContainsFunc(m.out.Events, notExpiry) {
				if !strings.HasPrefix(m.who, "agent") {
					t.Fatalf("%s reported evidence", m.who)
				}
				reports[attempt{c.StepID, c.Attempt}] = c
			}
			if undone(m) {
				for n := m.before.Undo.First; n <= m.before.Undo.Last; n++ {
					takenBack[attempt{m.before.Undo.StepID, n}] = true
				}
			}
			step, ended := w.state.Plan.LastEnded()
			if !ended {
				return false
			}
			whole := true
			for n := 1; n <= step.Attempt; n++ {
				report, sent := reports[attempt{step.ID, n}]
				if takenBack[attempt{step.ID, n}] && !sent {
					return false // which may still count as a doubt
				}
				whole = whole && (takenBack[attempt{step.ID, n}] || sent && report.Untracked == "")
			}
			if whole == strings.Contains(step.Findings(), "not tracked") {
				t.Fatalf("every attempt was tracked=%t, and people are told %q", whole, step.Findings())
			}
			if last := reports[attempt{step.ID, step.Attempt}]; !reflect.DeepEqual(step.Check, last.Check) {
				t.Fatalf("%+v was reported, and the step has %+v", last.Check, step.Check)
			}
			return true
		}
	})
}

func TestPromiseTheLogIsTheTruth(t *testing.T) {
	checkPromise(t, func() checker {
		moves := 0
		return func(t *rapid.T, w *world, _ move) bool {
			if moves++; moves%10 != 0 {
				return false
			}
			if err := w.checkRebuild(); err != nil {
				t.Fatal(err)
			}
			return true
		}
	})
}

// started returns the step that the move ordered the agent to run, or set running.
func started(m move) (planmode.Step, bool) {
	for _, record := range m.out.Added.Calls {
		if record.Result != nil && record.Result.Action == planmode.ActionExecute {
			return *record.Result.Step, true
		}
	}
	step, running := m.out.State.Plan.Running()
	before, _ := m.before.Plan.Running()
	return step, running && step.Started != before.Started
}

// accepted returns the move's command, if it is a C that was carried out.
func accepted[C planmode.Command](m move) (C, bool) {
	c, ok := m.command.(C)
	return c, ok && slices.ContainsFunc(m.out.Events, notExpiry)
}

// undone reports whether the move was a runner's accepted word that a step's files are back.
func undone(m move) bool {
	c, ok := accepted[planmode.ReportUndo](m)
	return ok && c.Status == planmode.UndoDone
}

// goesBack reports whether the move was an accepted Accept, Redo or UndoStep, each of which answers next_step.
func goesBack(m move) bool {
	switch m.command.(type) {
	case planmode.Accept, planmode.Redo, planmode.UndoStep:
		return m.err == nil
	}
	return false
}

// stops reports whether the move was an accepted Cancel, by either button.
func stops(m move) bool {
	r, decided := m.decision()
	_, cancels := m.command.(planmode.Cancel)
	return (cancels && m.err == nil) || (decided && r.Action == planmode.ActionCancel)
}

// bypasses reports whether the move recorded a plan that never reached review.
func bypasses(m move) bool {
	c, _ := m.command.(planmode.ReportExternal)
	return c.Plan != "" && slices.ContainsFunc(m.out.Events, notExpiry)
}

// beginsPlanning reports whether Plan Mode came on, if only for the length of the move.
func beginsPlanning(m move) bool { return !m.before.PlanMode && (m.out.State.PlanMode || bypasses(m)) }

func isResponse(e planmode.Event) bool { return strings.HasSuffix(e.Name, "_response") }

// notExpiry tells a command's own events from those of deadlines that it came upon.
func notExpiry(e planmode.Event) bool { return e.Actor.Kind != planmode.System }
