package browser

import (
	_ "embed"
	"fmt"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed testdata/place.js
var placeScript string

// keystroke is a key, and the modifiers that are held for it.
type keystroke struct {
	key       *kb.Key
	modifiers chromedp.Modifier
}

// everyKeystroke returns each key of a full keyboard, and each combination that the page's scripts look for.
func everyKeystroke() []keystroke {
	names := []string{
		kb.Enter, kb.Tab, kb.Escape, kb.Backspace, kb.Delete, kb.Insert, kb.Home, kb.End, kb.PageUp, kb.PageDown,
		kb.ArrowUp, kb.ArrowDown, kb.ArrowLeft, kb.ArrowRight,
		kb.F1, kb.F2, kb.F3, kb.F4, kb.F5, kb.F6, kb.F7, kb.F8, kb.F9, kb.F10, kb.F11, kb.F12,
		kb.PrintScreen, kb.ScrollLock, kb.Pause, kb.NumLock, kb.CapsLock, kb.ContextMenu, kb.Shift, kb.Control, kb.Alt, kb.Meta,
	}
	var strokes []keystroke
	for character := ' '; character <= '~'; character++ {
		stroke := keystroke{key: kb.Keys[character]}
		if stroke.key.Shift {
			stroke.modifiers = chromedp.ModifierShift
		}
		strokes = append(strokes, stroke)
	}
	for _, name := range names {
		strokes = append(strokes, keystroke{key: keyNamed(name)})
	}
	for _, modifier := range []chromedp.Modifier{chromedp.ModifierShift, chromedp.ModifierAlt, chromedp.ModifierCtrl, chromedp.ModifierMeta} {
		strokes = append(strokes, keystroke{keyNamed(kb.Enter), modifier})
	}
	return append(strokes,
		keystroke{keyNamed(kb.Tab), chromedp.ModifierShift},
		// On a layout without Latin letters, a shortcut goes by its key's position.
		keystroke{key: &kb.Key{Key: "в", Code: "KeyD", Text: "в", Windows: 'D'}},
	)
}

// approvesNothing presses every key where arrange leaves the keyboard, which must match the selector focus.
// Each key starts from that place with the controls ready, or one key's effect could hide the next one's.
func (r *room) approvesNothing(focus string, arrange func()) {
	r.t.Helper()
	approval := regexp.MustCompile(`"(approved|entered)":true|"action":"execute`)
	var seq uint64
	begin := func() {
		arrange()
		seq = r.state().Seq
		r.await(`decision.dataset.seq === %s && document.querySelector(".card .primary")`, fmt.Sprint(seq))
		r.focusIsOn(focus)
		r.run("window.comeBack = (" + placeScript + ")()")
	}
	check := func(pressed []string) {
		r.rest()
		if log := r.logSince(seq); approval.MatchString(log) {
			r.t.Fatalf("on %s, one of the keys %q approved:\n%s", focus, pressed, log)
		}
	}

	var pressed []string
	for _, stroke := range everyKeystroke() {
		if pressed == nil {
			begin()
		}
		r.pressKey(stroke.key, stroke.modifiers)
		pressed = append(pressed, stroke.key.Key)
		// A key may send a message or close a sheet. The place is then arranged afresh.
		if back, _ := evaluate[bool](r.tab, `comeBack()`); !back {
			check(pressed)
			pressed = nil
		}
	}
	check(pressed)
}

func TestNoSingleKeyApproves(t *testing.T) {
	t.Parallel()
	// waiting leaves a plan and a command to approve, on a page that was open when they came.
	waiting := func(r *room) (review, tool string) {
		r.run(`try { sessionStorage.clear() } catch {}`)
		return r.review(threeSteps), r.askForTool("rm -r logs")
	}
	writing := func(opener, label string) func(*room) {
		return func(r *room) {
			waiting(r)
			if opener != "" {
				r.click(opener)
			}
			r.write(label, "Words")
		}
	}
	for name, place := range map[string]struct {
		focus   string
		arrange func(*room)
	}{
		"on a page that has just loaded": {"body", func(r *room) {
			waiting(r)
			r.open(r.session.URL)
		}},
		"where a link to the review lands": {"[data-asks=exit_plan_mode]", func(r *room) {
			review, _ := waiting(r)
			r.open(r.session.URL + "?call=" + review)
		}},
		"where a link to the command lands": {"[data-asks=approve_tool]", func(r *room) {
			_, tool := waiting(r)
			r.open(r.session.URL + "?call=" + tool)
		}},
		"once the next revision has come": {"#decision", func(r *room) {
			r.review(threeSteps)
			r.click("Keep Planning")
			r.sees("Waiting for the next revision")
			r.goOn()
		}},
		"once the first step has come": {"#decision", func(r *room) {
			r.review(threeSteps)
			r.click("Approve and Exit")
			r.sees("approved the plan")
			r.goOn()
		}},
		"on a choice of execution": {"[type=radio]", func(r *room) {
			waiting(r)
			r.click("Auto Execute")
		}},
		"in the check's field": {"[name=check]", func(r *room) {
			r.reviewTracked()
			r.addCheck("make check")
		}},
		"in the composer":       {"#message", writing("", "Message")},
		"in the plan's editor":  {".source", writing("Edit plan", "The plan, in Markdown")},
		"in the feedback":       {".sheet textarea", writing("Revise", "Feedback")},
		"in a comment":          {"#comment-text", writing("Comment on a step", "Your comment")},
		"in the command's note": {"[data-asks=approve_tool] *", writing("", "Note to the agent")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t)
			r.approvesNothing(place.focus, func() { place.arrange(r) })
		})
	}
}
