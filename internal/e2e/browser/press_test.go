package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// situation is a page that asks for a decision, and what a prompt agent does once one is made.
type situation struct {
	arrange func(*room)
	// rival decides as someone else, and receipt is what the page then says of that.
	rival   func(*room, *rig.Client)
	receipt string
}

// press is one control of a situation.
type press struct {
	situation
	// first are clicked beforehand, to bring the control into view.
	first   []string
	control string
	// stores is in the log after the press, which stores nothing if this is empty.
	stores string
}

func answers(event string, answer fields) func(*room, *rig.Client) {
	return func(r *room, c *rig.Client) { c.Respond(c.AwaitQuestion(r.session.ID, event), answer) }
}

func posts(route string) func(*room, *rig.Client) {
	return func(r *room, c *rig.Client) { c.Do(http.MethodPost, "/sessions/"+r.session.ID+route, nil, nil) }
}

func asked(name string, arguments fields) func(*room) {
	return func(r *room) {
		r.enter(false)
		r.ask(name, arguments)
	}
}

func everyPress() []press {
	running := func(r *room) {
		r.approved("auto")
		r.ask("next_step", nil)
		r.sees("Running step 1")
	}
	var (
		review = situation{
			func(r *room) { r.review(threeSteps) },
			answers("exit_plan_mode", fields{"approved": true}), "approved the plan",
		}
		step = situation{func(r *room) {
			r.approved("manual")
			r.ask("next_step", nil)
			r.sees("Execute step 1")
		}, answers("confirm_step", fields{"action": "execute"}), "started step 1"}
		failure = situation{func(r *room) {
			running(r)
			r.ask("finish_step", fields{"step": 1, "status": "failed"})
			r.ask("next_step", nil)
			r.sees("What should happen next?")
		}, answers("confirm_step", fields{"action": "skip"}), "skipped step 1"}
		run   = situation{running, posts("/pause"), "paused Auto Execute"}
		enter = situation{
			asked("enter_plan_mode", fields{"reason": "This deletes files."}),
			answers("enter_plan_mode", fields{"approved": true}), "agreed to Plan Mode",
		}
		question = situation{
			asked("ask_user", fields{"question": "Which server?", "options": []string{"Staging", "Production"}}),
			answers("ask_user", fields{"answers": []string{"Staging"}}), "answered",
		}
		choices = situation{
			asked("ask_user", fields{"question": "Which logs?", "options": []string{"Access", "Audit"}, "allow_multiple": true}),
			answers("ask_user", fields{"answers": []string{"Access"}}), "answered",
		}
		tool = situation{
			asked("approve_tool", fields{"tool": "bash", "input": fields{"command": "ls"}}),
			answers("approve_tool", fields{"approved": false}), "denied the tool",
		}
		working = situation{func(r *room) { r.enter(false) }, posts("/cancel"), "cancelled"}
	)
	// Each of these has a sheet or form over it, whose own buttons a rival's answer may leave in place.
	covered := func(s situation) situation { return situation{arrange: s.arrange} }
	return []press{
		{review, nil, "Approve and Exit", `"execution":"manual"`},
		{review, nil, "Keep Planning", `"approved":false`},
		{review, nil, "Cancel", ""},
		{covered(review), []string{"Cancel"}, "Cancel the plan", "turn_cancelled"},
		{covered(review), []string{"Cancel"}, "Keep the plan", ""},
		{review, []string{"Revise", "Feedback"}, "Send feedback", `"feedback":"Words"`},
		{covered(review), []string{"Revise"}, "Close", ""},
		{covered(review), []string{"Comment on a step", "Your comment"}, "Add comment", "comment_added"},
		{covered(review), []string{"Comment on a step"}, "Discard", ""},
		{step, nil, "Execute this step", `"action":"execute"`},
		{step, nil, "Execute this step and continue automatically", `"action":"execute_auto"`},
		{step, nil, "Cancel", ""},
		{covered(step), []string{"Cancel"}, "Cancel the plan", `"action":"cancel"`},
		{failure, nil, "Retry", `"attempt":2`},
		{failure, nil, "Skip", `"action":"skip"`},
		{run, nil, "Pause", `"paused":true`},
		{run, nil, "Mark interrupted", `"interrupted":true`},
		{run, nil, "Cancel", ""},
		{enter, nil, "Enter Plan Mode", `"entered":true`},
		{enter, nil, "Continue without Plan Mode", `"entered":false`},
		{question, nil, "Production", `"answers":["Production"]`},
		{choices, []string{"Audit"}, "Send answer", `"answers":["Audit"]`},
		{tool, nil, "Allow", `"approved":true`},
		{tool, nil, "Deny", `"approved":false`},
		{working, nil, "Cancel", "turn_cancelled"},
	}
}

// goOn plays an agent that comes back at once with its next question, which is the
// worst case for a late press. It returns when the page shows that question.
func (r *room) goOn() {
	r.t.Helper()
	s := r.state()
	switch {
	case len(s.Pending) > 0:
	case s.Plan != nil && s.Plan.Status == "running":
		if step, ok := s.Plan.Running(); ok {
			r.ask("finish_step", fields{"step": step.Number, "status": "completed"})
		}
		r.ask("next_step", nil)
	case s.Plan != nil && s.Plan.Status == "revising":
		r.ask("exit_plan_mode", fields{"plan": threeSteps})
	default:
		r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "rm -r logs"}})
	}
	r.await(`decision.dataset.seq === %s`, fmt.Sprint(r.state().Seq))
}

func (r *room) state() (s wire.Session) {
	r.t.Helper()
	r.agent.Do(http.MethodGet, "/sessions/"+r.session.ID, nil, &s)
	return s
}

// logSince returns the names and payloads of the events after seq.
func (r *room) logSince(seq uint64) string {
	r.t.Helper()
	var log strings.Builder
	for _, event := range r.agent.Transcript(r.session.ID)[seq:] {
		fmt.Fprintln(&log, event.Name, literal(event.Payload))
	}
	return log.String()
}

// prepare opens a press's situation, and returns where its control is.
func (r *room) prepare(p press) point {
	r.t.Helper()
	p.arrange(r)
	r.await(`decision.dataset.seq === %s`, fmt.Sprint(r.state().Seq))
	for _, words := range p.first {
		r.click(words)
		if read[bool](r.tab, `document.activeElement.matches("textarea") && document.activeElement.ariaLabel === `+literal(words)) {
			r.run(`document.querySelector("#comment select").value = "1"`)
			r.typeIn("Words")
		}
	}
	return r.find(p.control)
}

// pressLate presses a point 300 ms from now, and again at 800 ms. Neither may have any effect.
func (r *room) pressLate(at point, what string) {
	r.t.Helper()
	const effects = `[location.pathname, ...[...document.querySelectorAll(".sheet:popover-open, .dock :checked")].map(e => e.id || e.value)].join()`
	seq, before := r.state().Seq, read[string](r.tab, effects)
	for _, wait := range []time.Duration{300 * time.Millisecond, 500 * time.Millisecond} {
		r.passTime(wait)
		r.pressAt(at)
		if log, after := r.logSince(seq), read[string](r.tab, effects); log != "" || after != before {
			r.t.Errorf("%s: a late press took the page from %q to %q, and stored:\n%s", what, before, after, log)
			return
		}
	}
}

// atBothWidths runs a test with a mouse at 1280 px, and with a finger at 360 px.
func atBothWidths(t *testing.T, test func(*testing.T, *room)) {
	t.Parallel()
	for name, screen := range map[string]chromedp.Action[chromedp.Void]{
		"1280": chromedp.EmulateViewport(1280, 800),
		"360":  chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t)
			r.do(screen)
			test(t, r)
		})
	}
}

func TestPromiseAPressCountsOnlyForTheQuestionThatThePersonWasLookingAt(t *testing.T) {
	atBothWidths(t, func(t *testing.T, r *room) {
		for _, p := range everyPress() {
			at, seq := r.prepare(p), r.state().Seq
			relax := r.hurry()
			r.pressAt(at)
			if log := r.logSince(seq); !strings.Contains(log, p.stores) || p.stores == "" && log != "" {
				t.Fatalf("%s should store %q, and stored:\n%s", p.control, p.stores, log)
			}
			if p.stores != "" {
				r.goOn()
			}
			r.pressLate(at, p.control+" again")
			relax()
		}
	})
}

func TestAPressJustAfterSomeoneElsesAnswerGetsOnlyAReceipt(t *testing.T) {
	atBothWidths(t, func(t *testing.T, r *room) {
		r.enter(false)
		id, colleague := r.newColleague("Colleague")
		for _, p := range everyPress() {
			if p.rival == nil {
				continue
			}
			arrange := p.arrange
			p.arrange = func(r *room) {
				arrange(r)
				r.admit(id, "approver")
			}
			at := r.prepare(p)
			relax := r.hurry()
			p.rival(r, colleague)
			r.goOn()
			r.await(`receipt.innerText.includes(%s) && receipt.contains(document.elementFromPoint(
				receipt.getBoundingClientRect().x + 20, receipt.getBoundingClientRect().y + 10))`, "Colleague "+p.receipt)
			r.pressLate(at, p.control+" after a colleague "+p.receipt)
			relax()
			// Or the text that was typed would be offered back on the next page too.
			r.run(`sessionStorage.clear()`)
		}
	})
}
