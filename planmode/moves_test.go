package planmode_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"planroom/planmode"
)

// TestMain makes the random sessions the same on every run. To try others:
//
//	go test ./planmode -run Promise -rapid.seed 0 -rapid.checks 5000
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// move is one random command, and what came of it.
type move struct {
	who     string
	command planmode.Command
	// response is set for a well-formed response, whoever sent it.
	response *planmode.Response

	before planmode.State
	// frozen is before as JSON, taken while it was still the present.
	frozen []byte
	out    planmode.Outcome
	err    error
}

// decision returns the response, if a person who may decide has just had it logged.
func (m move) decision() (planmode.Response, bool) {
	allowed := m.who == "owner" || m.who == "editor" || m.who == "approver"
	if !allowed || m.response == nil || m.err != nil {
		return planmode.Response{}, false
	}
	_, waited := m.before.Waiting(m.response.ToolCallID)
	return *m.response, waited
}

// A checker follows one session. It reports whether the move put its promise to the test.
type checker func(t *rapid.T, w *world, m move) (tested bool)

// checkPromise plays random sessions past a new checker each.
func checkPromise(t *testing.T, newChecker func() checker) {
	t.Parallel()
	tested := 0
	rapid.Check(t, func(t *rapid.T) {
		p, check := player{T: t, w: newWorld()}, newChecker()
		for range 130 {
			m := p.next()
			m.before, m.frozen = p.w.state, must(json.Marshal(p.w.state))
			m.out, m.err = p.w.do(m.who, m.command)
			t.Logf("%s: %T %s: %v", m.who, m.command, must(json.Marshal(m.command)), m.err)
			if m.err != nil && planmode.CodeOf(m.err) == "" {
				t.Fatalf("neither done nor refused: %v", m.err)
			}
			if check(t, p.w, m) {
				tested++
			}
		}
	})
	t.Logf("%d moves put the promise to the test", tested)
	if tested < 30 {
		t.Error("that is too few to show anything")
	}
}

// player draws moves. Most take the session forward, or it would never get far.
type player struct {
	*rapid.T
	w *world
	// made holds the calls so far, and played every move.
	made   []planmode.MakeCall
	played []move
}

// pick is close to uniform, where rapid would favour the first few.
func pick[T any](p *player, from ...T) T {
	n := 0
	for range 6 {
		n *= 2
		if rapid.Bool().Draw(p.T, "bit") {
			n++
		}
	}
	return from[n%len(from)]
}

func (p *player) next() move {
	switch pick(p, "", "", "", "", "", "", "", "", "", "", "", "", "", "restart", "second", "year") {
	case "restart":
		p.w.restart()
	case "second":
		p.w.now = p.w.now.Add(1000001 * time.Microsecond)
	case "year":
		p.w.now = p.w.now.AddDate(1, 0, 0)
	}
	m := pick(p, p.forward, p.forward, p.forward, p.forward, p.forward, p.forward, p.wild, p.wild, p.again, p.discuss, p.evidence, p.goBack)()
	if pick(p, true, false, false, false, false, false, false, false) {
		m.who = p.anyone()
	}
	p.played = append(p.played, m)
	return m
}

func (p *player) agent() string { return fmt.Sprint("agent@", p.w.state.Claim.Generation) }

func (p *player) anyone() string {
	return pick(p, "owner", "editor", "approver", "viewer", "stranger", "agent", "agent@1", p.agent())
}

func (p *player) forward() move {
	s := p.w.state
	_, running := s.Plan.Running()
	switch {
	case s.Undo.Waits() && pick(p, true, true, false):
		return p.goBack()
	case len(s.Pending) > 0:
		return p.answer(pick(p, s.Pending...).ToolCallID)
	case s.PlanMode:
		return p.call(planmode.CallExitPlanMode)
	case running && pick(p, true, false, false):
		return p.evidence()
	case running:
		return p.call(pick(p, planmode.CallApproveTool, planmode.CallFinishStep, planmode.CallFinishStep))
	case s.Plan.Unfinished():
		return p.call(planmode.CallNextStep)
	default:
		return p.call(planmode.CallEnterPlanMode)
	}
}

// again repeats an earlier move, as a slow network would.
func (p *player) again() move {
	if len(p.played) == 0 {
		return p.wild()
	}
	return p.played[len(p.played)-1-pick(p, 0, 0, 1, 2, 5, 20)%len(p.played)]
}

func (p *player) wild() move {
	id := fmt.Sprint("c", len(p.made)-pick(p, 1, 1, 1, 2, 4, 0))
	key := pick(p, "k1", "k2", "k3")
	switch pick(p, "call", "call", "call", "answer", "answer", "garble", "other", "other", "report") {
	case "call":
		return p.call(pick(p, planmode.CallEnterPlanMode, planmode.CallExitPlanMode, planmode.CallNextStep,
			planmode.CallFinishStep, planmode.CallAskUser, planmode.CallApproveTool))
	case "answer":
		return p.answer(id)
	case "report":
		return p.report(id)
	case "garble":
		m := p.answer(id)
		payload := pick(p, `{"approved":"true"}`, `{"approved":null}`, `{}`, `{"approved":false,"approved":true}`,
			`{"action":"run"}`, `{"approved":true,"execution":"fast"}`, `{"approved":true,"action":"execute"}`)
		return move{who: m.who, command: respond(m.command.(planmode.Respond).Name, id, payload)}
	}
	return pick(p,
		move{who: "owner", command: planmode.SendMessage{ID: key, Text: "Hello", PlanMode: pick(p, true, false)}},
		move{who: "owner", command: planmode.Pause{}},
		move{who: "owner", command: planmode.RevokeAllowance{ToolCallID: id}},
		move{who: "owner", command: planmode.Cancel{}},
		move{who: "owner", command: planmode.Interrupt{Step: p.step()}},
		move{who: "agent", command: planmode.Expire{}},
		move{who: "agent", command: planmode.Claim{RunnerID: "laptop", Lease: p.w.state.Claim.Lease + 1}},
		move{who: p.agent(), command: planmode.Withdraw{ToolCallID: id}},
		move{who: p.agent(), command: planmode.PostActivity{ID: key, Items: []planmode.ActivityItem{
			{Name: pick(p, "step_output", "assistant_message", "turn_ended"), Payload: json.RawMessage(`{ "text": "<ok>" }`)},
		}}},
	)
}

// discuss mostly comments on the present text, knowing whether it runs.
func (p *player) discuss() move {
	plan := p.w.state.Plan
	if plan == nil {
		return p.wild()
	}
	key, running := pick(p, "", fmt.Sprint("d", len(p.played))), pick(p, true, true, false)
	text := fmt.Sprintf("Remark %d.", len(p.played))
	var command planmode.Command
	if plan.Comments == nil || pick(p, true, false) {
		c := planmode.AddComment{ID: key, PlanNumber: plan.Number, Revision: plan.Revision - pick(p, 0, 0, 0, 0, 1), Running: running, Text: text}
		if step := pick(p, plan.Steps...); pick(p, true, false) {
			c.Step = step.Number
		} else {
			c.Source, c.Quote = step.Source, pick(p, "", step.Title)
		}
		command = c
	} else {
		id := pick(p, plan.Comments...).ID
		command = pick[planmode.Command](p,
			planmode.ReplyToComment{CommentID: id, ID: key, Running: running, Text: text},
			planmode.ResolveComment{CommentID: id, ID: key, Running: running, Reopen: pick(p, true, false)},
		)
	}
	return move{who: pick(p, "owner", "editor", "approver"), command: command}
}

// evidence mostly reports the latest attempt at the current step.
func (p *player) evidence() move {
	step, ok := p.w.state.Plan.Current()
	switch {
	case !ok || !p.w.state.Can(planmode.CanAccept):
		return p.declare()
	case step.Status == planmode.StepFailed && pick(p, true, false):
		return move{who: pick(p, "owner", "approver"), command: planmode.Accept{Target: planmode.Target{Step: p.step()}}}
	}
	c := changes(step.ID, step.Attempt+pick(p, 0, 0, 0, -1, 1), pick(p, nil, []string{"a.go"}, []string{"a.go", "b.go"})...)
	c.Untracked = pick(p, "", "", "", "git is not installed")
	c.Check = pick(p, nil, &planmode.Check{Command: "make", Status: planmode.CheckPassed}, &planmode.Check{Command: "make", Status: planmode.CheckFailed})
	return move{who: p.agent(), command: c}
}

func (p *player) declare() move {
	return move{who: p.agent(), command: planmode.Declare{
		Workspace: planmode.Workspace{Folder: "/shop"},
		Can:       []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept, planmode.CanUndo, planmode.CanRedo},
	}}
}

// goBack mostly asks to undo or redo the latest step that ran, or answers such an undo.
func (p *player) goBack() move {
	s := p.w.state
	step, _ := s.LastRan()
	target := planmode.Target{Step: step.Number - pick(p, 0, 0, 0, 0, 0, 1)}
	switch {
	case !s.Can(planmode.CanUndo):
		return p.declare()
	case s.Undo.Waits() && pick(p, true, true, true, false):
		return move{who: p.agent(), command: s.Undo.Report(pick(p,
			planmode.UndoProgress{Status: planmode.UndoBegun}, planmode.UndoProgress{Status: planmode.UndoDone},
			planmode.UndoProgress{Status: planmode.UndoDone}, planmode.UndoProgress{Status: planmode.UndoRefused, Reason: "It was edited."},
		))}
	case pick(p, true, false, false):
		return move{who: pick(p, "owner", "editor"), command: planmode.Redo{Target: target, Feedback: "Again"}}
	}
	return move{who: pick(p, "owner", "approver"), command: planmode.UndoStep{Target: target}}
}

// report claims a verdict from the terminal, on a call or on a plan that nobody was shown.
func (p *player) report(id string) move {
	c := planmode.ReportExternal{ToolCallID: id, Approved: pick(p, new(true), new(true), new(false), nil), LeftPlanMode: pick(p, true, false, false)}
	if pick(p, true, false, false) {
		c.ToolCallID, c.Plan = fmt.Sprint("x", len(p.played)), p.plan()
	}
	return move{who: p.agent(), command: c}
}

// step is mostly the number of the current step.
func (p *player) step() int {
	step, _ := p.w.state.Plan.Current()
	return step.Number + pick(p, 0, 0, 0, 0, 0, 0, 0, -1)
}

// plan draws from so few titles that revisions keep meeting completed steps.
func (p *player) plan() string {
	var text strings.Builder
	for i := range pick(p, 1, 3, 4, 5) {
		fmt.Fprintf(&text, "%d. %s -- %s\n", i+1, pick(p, "Read", "READ", "Total", "Export"), pick(p, "ls", "rm"))
	}
	return text.String()
}

func (p *player) call(name planmode.CallName) move {
	var arguments any = struct{}{}
	switch name {
	case planmode.CallEnterPlanMode:
		arguments = planmode.EnterArguments{Reason: "It is risky"}
	case planmode.CallExitPlanMode:
		arguments = planmode.ExitArguments{Plan: p.plan()}
	case planmode.CallFinishStep:
		status := pick(p, planmode.StepCompleted, planmode.StepCompleted, planmode.StepFailed)
		arguments = planmode.FinishArguments{Step: p.step(), Status: status}
	case planmode.CallAskUser:
		arguments = planmode.AskArguments{Question: "Why?"}
	case planmode.CallApproveTool:
		arguments = planmode.ToolArguments{Tool: "shell", Input: json.RawMessage(pick(p, `"ls"`, `{"command":"ls"}`, `{"command":"ls"}`, `{"command":"rm"}`))}
	}
	c := call(string(name), fmt.Sprint("c", len(p.made)), string(must(json.Marshal(arguments))))
	c.ExpiresIn = pick(p, nil, nil, nil, new(0.5))
	p.made = append(p.made, c)
	return move{who: p.agent(), command: c}
}

// answer returns a well-formed response, of the call's kind if there is such a call.
func (p *player) answer(id string) move {
	r := planmode.Response{Ref: planmode.Ref{SessionID: sessionID, ToolCallID: id}}
	event, yes := planmode.EventApproveTool, pick(p, true, true, true, false)
	switch p.w.history.Calls[id].Name {
	case planmode.CallEnterPlanMode:
		event, r.Approved = planmode.EventEnterPlanMode, &yes
	case planmode.CallExitPlanMode:
		event, r.Approved = planmode.EventExitPlanMode, &yes
		if yes {
			r.Execution, r.Plan = pick(p, planmode.Manual, planmode.Auto), pick(p, nil, nil, new(p.plan()))
		}
	case planmode.CallNextStep:
		event = planmode.EventConfirmStep
		r.Action = pick[planmode.Action](p, "execute", "execute", "execute", "execute_auto", "skip", "revise", "revise", "cancel")
		if r.Action == planmode.ActionRevise {
			r.Feedback = "Think again"
		}
	case planmode.CallAskUser:
		event, r.Answers = planmode.EventAskUser, []string{pick(p, "Because", "No reason")}
	default:
		r.Approved = &yes
		if w, _ := p.w.state.Waiting(id); yes && bytes.Contains(w.Event.Payload, []byte(`"scope"`)) {
			r.Allow = pick(p, planmode.AllowCommand, "")
		}
	}
	return move{who: pick(p, "owner", "editor", "approver"), command: must(planmode.NewRespond(event, r)), response: &r}
}
