package browser

import (
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
)

//go:embed testdata/aim.js
var aimScript string

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// aim returns where a click would reach a control, or nil.
func (p *tab) aim(words string) (*point, error) {
	p.t.Helper()
	p.rest()
	return evaluate[*point](p, "("+aimScript+")("+literal(words)+")")
}

func (p *tab) canClick(words string) bool {
	p.t.Helper()
	at, err := p.aim(words)
	if err != nil {
		p.t.Fatal(err)
	}
	return at != nil
}

// click clicks the control that has these words, or else begins with them.
func (p *tab) click(words string) {
	p.t.Helper()
	rig.Eventually(p.t, fmt.Sprintf("%q to take a click", words), func() bool {
		at, err := p.aim(words)
		if err != nil || at == nil {
			return false
		}
		p.do(chromedp.MouseClickXY(at.X, at.Y))
		return p.hit()
	})
}

// hit reports whether a click has reached the control that was last aimed at.
func (p *tab) hit() bool {
	missed, err := evaluate[bool](p, `window.clickMissed === true`)
	return err != nil || !missed
}

// clickLabelled clicks, by script, the last control with this aria-label.
func (p *tab) clickLabelled(label string) {
	p.t.Helper()
	const control = `[...document.querySelectorAll("[aria-label]")].findLast(control => control.ariaLabel === %s)`
	p.await(control, label)
	p.run(strings.Replace(control, "%s", literal(label), 1) + ".click()")
}

// tap is click with a finger, on a page that must fit its screen.
func (p *tab) tap(words string) {
	p.t.Helper()
	rig.Eventually(p.t, fmt.Sprintf("%q to take a tap", words), func() bool {
		at, err := p.aim(words)
		if err != nil || at == nil {
			return false
		}
		if width := read[int](p, `document.documentElement.scrollWidth`); width > 360 {
			p.t.Errorf("the page with %q is %d px wide", words, width)
		}
		p.run(`window.tapped = false;
			addEventListener("click", () => { window.tapped = true }, {capture: true, once: true})`)
		p.touchAt(*at)
		p.await(`window.tapped !== false`)
		return p.hit()
	})
}

func (p *tab) touchAt(at point) {
	p.t.Helper()
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}})
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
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

// pick is click for a control that may be among the further choices.
func (p *tab) pick(words string) {
	p.t.Helper()
	p.uncover(words)
	p.click(words)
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

// fromMenu picks an item of the session's menu.
func (p *tab) fromMenu(item string) {
	p.t.Helper()
	p.click("Session menu")
	p.click(item)
}

// cancelPlan presses Cancel, and confirms it.
func (p *tab) cancelPlan() {
	p.t.Helper()
	p.pick("Cancel")
	p.click("Cancel the plan")
}
