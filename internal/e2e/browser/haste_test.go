package browser

import (
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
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
	p.click("Cancel")
	p.click("Cancel the plan")
}
