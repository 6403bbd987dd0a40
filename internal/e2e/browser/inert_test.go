package browser

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"planroom/internal/wire"
)

// Every other test stops the page's clock. This one has the real one, and dates its presses instead.
func TestTheInertSecondPassesByItselfAndAPressKeepsItsOwnTime(t *testing.T) {
	r := newRoom(t)
	r.tab = r.browser.newRealTimeTab(r.proxy.URL)
	r.enter(false)
	r.askForTool("ls")
	at := r.find("Allow")
	pressAt := func(when time.Time) {
		r.mouse("mousePressed", at, when)
		r.mouse("mouseReleased", at, when)
		r.rest()
	}

	first := time.Now()
	pressAt(first)
	second := r.askForTool("rm -r logs")
	// The page hears of this press only now that Allow is ready again, as a busy phone might.
	pressAt(first.Add(800 * time.Millisecond))
	r.stillWaiting(second)

	pressAt(time.Time{})
	r.result(second, fields{"approved": true})
}

func TestAPressThatBeganBeforeAChangeDoesNotCount(t *testing.T) {
	r := newRoom(t)
	r.setViewport(1280, 800, chromedp.EmulateTouch)
	key := func(kind input.DispatchKeyEventType, key, text string, repeat bool) {
		call(r.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Key: key, Text: text, AutoRepeat: &repeat, WindowsVirtualKeyCode: int64(text[0]),
		})
	}
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		call(r.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
	}
	for name, c := range map[string]struct{ begin, end func(point) }{
		"mouse": {
			func(at point) { r.mouse("mousePressed", at, time.Time{}) },
			func(at point) { r.mouse("mouseReleased", at, time.Time{}) },
		},
		"finger": {
			func(at point) { touch("touchStart", &input.TouchPoint{X: at.X, Y: at.Y}) },
			func(point) { touch("touchEnd") },
		},
		"Space": {
			func(point) { r.tabTo("Approve and Exit"); key("keyDown", " ", " ", false) },
			func(point) { key("keyUp", " ", " ", false) },
		},
		"Space, pressed before Tab is let go": {
			func(point) {
				r.tabTo("Approve and Exit")
				key("keyDown", " ", " ", false)
				key("keyUp", "Tab", "\t", false)
			},
			func(point) { key("keyUp", " ", " ", false) },
		},
		"Enter, held": {
			func(point) {
				r.run(`decision.focus()`)
				key("keyDown", "Enter", "\r", false)
				r.run(`document.querySelector(".verdicts .primary").focus()`)
			},
			func(point) { key("keyDown", "Enter", "\r", true); key("keyUp", "Enter", "\r", false) },
		},
	} {
		id := r.review(threeSteps)
		at := r.find("Approve and Exit")
		c.begin(at)
		// The button stays where it is, but would now send this comment too.
		r.comment(r.server.Admin, 1, "Delete the rest too.")
		r.sees("1 open comment")
		c.end(at)
		r.rest()
		if r.count("exit_plan_mode_response") > 0 {
			t.Errorf("%s approved a plan that changed during the press", name)
			continue
		}
		r.click("Approve and Exit")
		r.result(id, fields{"exited": true})
	}
}

func TestAnInertControlShowsItAndKeepsTheKeyboardAndTheText(t *testing.T) {
	r := newRoom(t)
	r.enter(true)
	r.write("Message", "Carry on")
	relax := r.hurry()
	id := r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees("Send as Revise")
	r.press(kb.Enter)
	r.await(`message.value === "Carry on" && document.activeElement === message`)
	r.tabTo("Approve and Exit")
	r.press(kb.Enter)
	r.await(`document.activeElement.ariaDisabled === "true" && getComputedStyle(document.activeElement).opacity < 0.6`)
	r.stillWaiting(id)
	r.photograph("inert")

	relax()
	r.await(`getComputedStyle(document.activeElement).opacity === "1"`)
	r.press(kb.Enter)
	r.result(id, fields{"exited": true})
}

func TestWhateverRevealsOrMovesAControlMakesItInert(t *testing.T) {
	r := newRoom(t)
	r.onPhone()
	r.review(threeSteps)
	for _, c := range []struct {
		cause          string
		before, change func()
	}{
		{"a change of pane", func() { r.click("Conversation") }, func() { r.click("Plan") }},
		{"a sheet closing", func() { r.click("Revise") }, func() { r.press(kb.Escape) }},
		{"a page loading", func() {}, func() { r.open(r.session.URL) }},
		{"the screen shrinking", func() {}, func() { r.setViewport(360, 600, chromedp.EmulateMobile, chromedp.EmulateTouch) }},
		{"a return to the browser's tab", func() {}, func() {
			r.run(`for (const value of [true, false]) {
				Object.defineProperty(document, "hidden", {value, configurable: true});
				document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
			}`)
		}},
	} {
		r.sees("Compress them")
		c.before()
		relax := r.hurry()
		c.change()
		r.passTime(900 * time.Millisecond)
		if !r.inert("Approve and Exit") {
			t.Errorf("Approve and Exit is ready 900 ms after %s", c.cause)
		}
		r.passTime(100 * time.Millisecond)
		if r.inert("Approve and Exit") {
			t.Errorf("Approve and Exit is still inert a second after %s", c.cause)
		}
		relax()
	}
}

func TestPauseAndCancelStayReadyWhileARunRaces(t *testing.T) {
	atBothWidths(t, func(r *room) {
		r.approved("auto")
		r.sees("Pause")
		r.hurry()
		check := func(words string) {
			r.t.Helper()
			r.sees(words)
			r.passTime(0)
			if r.inert("Pause") || r.inert("Cancel") {
				r.t.Fatalf("Pause or Cancel went inert at %q", words)
			}
		}
		for step := 1; step <= 2; step++ {
			r.ask("next_step", nil)
			check(fmt.Sprint("Running step ", step))
			r.post("step_output", fields{"step": step, "text": strings.Repeat("a line\n", 40) + fmt.Sprint("end of ", step)})
			check(fmt.Sprint("end of ", step))
			r.ask("finish_step", fields{"step": step, "status": "completed"})
			check("Waiting for the agent")
		}
	})
}

func TestScrollingLeavesControlsReadyUnlessACardSlidesIntoPlace(t *testing.T) {
	r := newRoom(t)
	r.setViewport(1280, 600)
	r.approved("auto")
	var last string
	for i := range 5 {
		last = r.askForTool(fmt.Sprint("rm log-", i))
	}
	r.hurry()
	r.run(`asks.scrollTop = asks.scrollHeight`)
	r.passTime(0)
	if read[bool](r.tab, `asks.scrollTop === 0 || Boolean(document.querySelector("[aria-disabled]"))`) {
		t.Fatal("the cards do not scroll, or scrolling made one inert")
	}

	// Once the last card goes, the browser scrolls the one before it into its place.
	at := read[point](r.tab, `(({x, y}) => ({x: x + 9, y: y + 9}))([...asks.querySelectorAll(".primary")].pop().getBoundingClientRect())`)
	r.pressAt(at)
	r.result(last, fields{"approved": true})
	r.await(`asks.querySelectorAll(".card").length === 4`)
	r.pressLate(at, "Allow again")
}

func TestLinksToWhatWaitsDoNotTurnIntoSomethingElse(t *testing.T) {
	r := newRoom(t)
	r.onPhone()
	for _, title := range []string{"First", "Second", "Third"} {
		s := r.agent.NewSession(wire.NewSession{Title: title, PlanMode: true})
		r.agent.Call(s.ID, "exit_plan_mode", "review", fields{"plan": threeSteps})
	}

	r.approved("manual")
	r.ask("next_step", nil)
	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	r.sees("Running step 1")
	at := r.find("Next waiting:")
	relax := r.hurry()
	r.goOn()
	for _, x := range []float64{60, 300} {
		r.pressAt(point{x, at.Y})
	}
	r.await(`!document.querySelector(":popover-open") && document.body.innerText.includes("Execute step 2")`)
	relax()

	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	at = r.find("Next waiting:")
	here := r.session.URL
	r.hurry()
	r.pressAt(at)
	r.await(`location.href !== %s`, here)
	r.session.ID = read[string](r.tab, `location.pathname.split("/").pop()`)
	r.pressLate(at, "Next waiting again")
}

func TestDeletingASessionTakesTwoPressesThatWereMeant(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.open(r.session.URL + "/delete")
	at := r.find("Delete for good")
	r.hurry()
	r.open(r.session.URL + "/delete")
	r.pressLate(at, "Delete for good, on a new page")
}

func TestASecondPressOnRemoveSparesTheNextMember(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	for _, name := range []string{"First", "Second"} {
		r.invite(name, "viewer")
	}
	r.open(r.session.URL + "/share")
	at := r.find("Remove First")
	r.hurry()
	r.pressAt(at)
	r.await(`!document.querySelector('[aria-label="Remove First"]')`)
	r.pressLate(at, "Remove again")
}

func TestNoKeyDecidesFromBehindASheet(t *testing.T) {
	r := newRoom(t)
	id := r.review(threeSteps)
	r.sees("Approve and Exit")
	r.click("Cancel")
	r.sees("Cancel this plan?")
	r.passTime(time.Minute)
	r.run(`document.querySelector(".verdicts .primary").focus()`)
	r.press(kb.Enter)
	r.await(`document.activeElement.ariaDisabled === "true"`)
	r.stillWaiting(id)
}

func TestWithoutScriptsAControlIsInertAsItAppears(t *testing.T) {
	r := newRoom(t)
	id := r.review(threeSteps)
	r.reopenWithoutScripts()
	r.click("Cancel")
	// The animation is wound to a moment, since this page's time cannot be stopped.
	takesPresses := func(at int) bool {
		return read[bool](r.tab, fmt.Sprintf(`(() => {
			const button = document.querySelector("#cancel-plan .danger");
			button.style.animationName = "none";
			button.getAnimations();
			button.style.animationName = "";
			button.getAnimations().forEach(animation => { animation.currentTime = %d });
			return getComputedStyle(button).pointerEvents !== "none" })()`, at))
	}
	if takesPresses(800) || !takesPresses(1000) {
		t.Error("the confirmation should take no press at 800 ms, and take one after a second")
	}
	r.stillWaiting(id)
	r.click("Cancel the plan")
	r.sees("Nothing further will run.")
}
