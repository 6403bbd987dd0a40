package browser

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// seesPlanMode waits for the composer's switch.
func (p *tab) seesPlanMode(on bool) {
	p.t.Helper()
	p.await(`document.getElementById("plan-mode").checked === %s`, on)
}

func TestShiftTabTogglesPlanModeInTheComposerOnly(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.write("Message", "Plan it first.")
	for _, on := range []bool{true, false} {
		r.press(kb.Tab, chromedp.ModifierShift)
		r.seesPlanMode(on)
		r.await(`document.activeElement === message`)
	}

	// Escape gives the key back to the browser, and outside the composer it stays there.
	r.press(kb.Escape)
	for range 2 {
		r.press(kb.Tab, chromedp.ModifierShift)
		r.await(`document.activeElement !== message`)
		r.seesPlanMode(false)
	}

	r.click("Message")
	r.press(kb.Tab, chromedp.ModifierShift)
	r.seesPlanMode(true)
	if r.agent.Session(r.session.ID).PlanMode {
		t.Error("the mode changed before a message was sent")
	}
	r.press(kb.Enter)
	r.await(`message.value === ""`)
	if !r.agent.Session(r.session.ID).PlanMode {
		t.Error("the message did not bring Plan Mode with it")
	}

	r.sees("Plan Mode is active")
	r.click("Plan Mode")
	r.sees("Plan Mode ends when you approve a plan, or cancel it.")
	if !r.agent.Session(r.session.ID).PlanMode {
		t.Error("the switch alone ended Plan Mode")
	}
}

func TestEnterSendsUnlessShiftedOrComposing(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.write("Message", "first line")
	r.press(kb.Enter, chromedp.ModifierShift)

	call(r.tab, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "にほん", SelectionStart: 3, SelectionEnd: 3})
	call(r.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", Code: "Enter"})
	call(r.tab, input.InsertText, input.InsertTextParams{Text: "日本"})
	r.await(`message.value === %s`, "first line\n日本")

	r.click("Send")
	r.await(`message.value === ""`)
	r.sees("日本")
	if n := r.count("user_message"); n != 2 {
		t.Errorf("the log has %d messages, want the opening one and one more", n)
	}
}
