package browser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// keyNamed returns the key for a character, or for one of kb's constants.
func keyNamed(name string) *kb.Key { return kb.Keys[[]rune(name)[0]] }

// press presses and releases one key.
func (p *tab) press(name string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.pressKey(keyNamed(name), modifiers...)
}

// pressKey sends a key's two events. chromedp.KeyEvent would type its character even when the page has prevented that.
func (p *tab) pressKey(key *kb.Key, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	event := input.DispatchKeyEventParams{Type: "keyDown", Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows}
	for _, modifier := range modifiers {
		event.Modifiers |= int64(modifier)
	}
	call(p, input.DispatchKeyEvent, event)
	event.Type, event.Text = "keyUp", ""
	call(p, input.DispatchKeyEvent, event)
}

// write replaces the text of the field with the given label, and leaves the focus in it.
func (p *tab) write(label, text string) {
	p.t.Helper()
	p.click(label)
	p.run(`document.activeElement.select()`)
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

// typeIn puts text where the caret is, with no key events.
func (p *tab) typeIn(text string) {
	p.t.Helper()
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

// fill sets a field's value by script, with no events at all.
func (p *tab) fill(selector, text string) {
	p.t.Helper()
	p.run(`document.querySelector(` + literal(selector) + `).value = ` + literal(text))
}

func (p *tab) focusIsOn(selector string) {
	p.t.Helper()
	p.await(`document.activeElement.matches(` + literal(selector) + `)`)
}
