package browser

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// hurry stops time from passing by itself whenever the test waits, until the
// function that it returns is called. Controls that change meanwhile stay inert.
func (p *tab) hurry() (relax func()) {
	p.t.Helper()
	p.rest()
	p.hasty = true
	return func() { p.hasty = false }
}

func (p *tab) passTime(d time.Duration) {
	p.t.Helper()
	p.run(fmt.Sprintf("passTime(%d)", d.Milliseconds()))
}

// find returns the middle of a control that is ready for a press.
func (p *tab) find(words string) point {
	p.t.Helper()
	var at *point
	rig.Eventually(p.t, fmt.Sprintf("%q to be ready", words), func() bool {
		at, _ = p.aim(words)
		return at != nil
	})
	// Aiming would otherwise stop a press that lands on something else.
	p.run(`removeEventListener("click", window.checkClick, {capture: true})`)
	return *at
}

// pressAt presses whatever is at a point: with a finger if the device has a touch screen, or else with the mouse.
func (p *tab) pressAt(at point) {
	p.t.Helper()
	p.run(`window.pressed = false; addEventListener("click", () => { window.pressed = true }, {capture: true, once: true})`)
	if read[bool](p, `navigator.maxTouchPoints > 0`) {
		p.touchAt(at)
	} else {
		p.do(chromedp.MouseClickXY(at.X, at.Y))
	}
	p.await(`window.pressed !== false`)
}

// mouse presses or releases the left button, at a time of the test's choosing unless that is zero.
func (p *tab) mouse(kind input.DispatchMouseEventType, at point, when time.Time) {
	p.t.Helper()
	event := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 1}
	if !when.IsZero() {
		event.Timestamp = input.TimeSinceEpoch(float64(when.UnixMicro()) / 1e6)
	}
	call(p, input.DispatchMouseEvent, event)
}

// inert reports whether the button with these words tells assistive technology that it is not ready.
func (p *tab) inert(words string) bool {
	p.t.Helper()
	return read[bool](p, `[...document.querySelectorAll("button")]
		.find(b => b.checkVisibility() && b.innerText.startsWith(`+literal(words)+`)).ariaDisabled === "true"`)
}

// cancelPlan presses Cancel, and confirms it.
func (p *tab) cancelPlan() {
	p.t.Helper()
	p.pick("Cancel")
	p.click("Cancel the plan")
}

// uncover opens the sheet of further choices, if the control with these words is hidden in it, as on a phone.
func (p *tab) uncover(words string) {
	p.t.Helper()
	const among = `[...document.querySelectorAll(%q)].some(e => e.textContent.trim() === %s && e.checkVisibility() === %t)`
	shown := fmt.Sprintf(among, "a, button", literal(words), true)
	p.await(shown + " || " + fmt.Sprintf(among, ".further :is(a, button)", literal(words), false))
	if !read[bool](p, shown) {
		p.click("More choices")
	}
}

// pick is click for a control that may be among the further choices.
func (p *tab) pick(words string) {
	p.t.Helper()
	p.uncover(words)
	p.click(words)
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

func (r *room) commentElsewhere(text string) {
	r.t.Helper()
	r.server.Admin.Do(http.MethodPost, "/sessions/"+r.session.ID+"/comments", fields{"plan_number": 1, "revision": 1, "step": 1, "text": text}, nil)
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

// pressLate presses a point 300 ms from now, and again at 800 ms. Neither may have any effect.
func (r *room) pressLate(at point, what string) {
	r.t.Helper()
	const effects = `[location.pathname, ...[...document.querySelectorAll(".sheet:popover-open, .dock :checked")].map(e => e.id || e.value)].join()`
	r.rest()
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
