package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var longPlan = "# Move the archive\n\n## Context\n\nThe disk is nearly full.\n\n## Steps\n\n" +
	"### 1. Copy it\n\n```sh\ncp -a old new\n```\n\n### 2. בדיקת העותק\n\nמשווים את הקבצים עם `diff -r`.\n\n" +
	"### 3. 古い記録を消す\n\n確認が終わってから、古い記録を削除します。\n\n## Risks\n\n" +
	strings.Repeat("A file that is written during the copy may be missed.\n\n", 30) + "## Rollback\n\n```sh\nrm -r new\n```\n"

func (p *tab) focusIsOn(selector string) {
	p.t.Helper()
	p.await(`document.activeElement.matches(` + literal(selector) + `)`)
}

func TestALongPlanHasAnOutlineAndShowsItsSteps(t *testing.T) {
	r := newRoom(t)
	r.enter(true)
	r.ask("exit_plan_mode", fields{"plan": longPlan, "options": []fields{{"label": "Copy", "description": "Needs twice the space"}, {"label": "Move"}}})
	r.sees("Choose an approach")
	labels := read[string](r.tab, `[...document.querySelectorAll("#plan [data-step][data-label]")].map((step) =>
		getComputedStyle(step, "::before").content + getComputedStyle(step).direction).join()`)
	if want := `"Step 1"ltr,"Step 2"rtl,"Step 3"ltr`; labels != want {
		t.Errorf("the steps are marked %s, want %s", labels, want)
	}
	r.photograph("reading-top")
	r.click("Outline")
	r.audit("a long plan with its outline")
	r.click("Rollback")
	r.await(`(({ top }) => top > 0 && top < innerHeight)(document.querySelector("h2:target").getBoundingClientRect())`)
	r.run(`document.querySelector("#plan [data-step]").scrollIntoView()`)
	r.photograph("reading-steps")
}

func TestARunbookPlanSaysWhichCommandsRun(t *testing.T) {
	p, _, _ := reviewOnRunbook(t, "# Tidy\n\n1. Count the logs\n   ```sh\n   ls\n   ```\n2. Report\n\n## Rollback\n\n```sh\ntrue\n```\n")
	got := read[string](p, `[...document.querySelectorAll("#plan .fence[data-from]")].map((f) => getComputedStyle(f, "::before").content).join()`)
	if want := `"Runs in step 1","Does not run: not in a step"`; got != want {
		t.Errorf("the fences are marked %s, want %s", got, want)
	}
	p.photograph("reading-runbook")

	// A step's end does not draw the text again.
	p.click("Approve and Exit")
	p.click("Execute this step")
	p.await(`document.querySelector("#plan .fence").dataset.idle === "Step 1 is over" && !document.querySelector("[data-runs]")`)
	p.click("Revise remaining plan")
	p.await(`document.activeElement.value.startsWith("# Tidy\n\n1. Count the logs")`)
}

func TestShortcutsMoveAboutAndNeverDecide(t *testing.T) {
	r := newRoom(t)
	review := r.review(longPlan)
	r.sees("Approve and Exit")
	for _, move := range []struct{ key, to string }{
		{"j", `[data-step="1"]`}, {"j", `[data-step="2"]`}, {"k", `[data-step="1"]`},
		{"o", ".outline:popover-open a"}, {"d", "#decision"}, {kb.Enter, "#decision"}, {"m", "#message"},
	} {
		r.press(move.key)
		r.focusIsOn(move.to)
	}
	for _, key := range "jkod?" {
		r.press(string(key))
	}
	r.await(`document.activeElement.value === "jkod?"`)

	r.run(`document.getElementById("decision").focus()`)
	r.press("j", chromedp.ModifierAlt)
	r.focusIsOn("#decision")
	for _, key := range "abefghilnpqrstuvwxyz0123456789 " {
		r.press(string(key))
	}
	r.press("?")
	r.sees("Keyboard shortcuts", "Next step")
	r.audit("the list of shortcuts")
	r.photograph("shortcuts")
	r.run(`document.getElementById("keys-on").click()`)

	r.open(r.session.URL)
	r.link("live")
	r.run(`document.getElementById("decision").focus()`)
	r.press("j")
	r.press("?")
	r.await(`document.activeElement.id === "decision" && !document.querySelector(":popover-open")`)
	r.fromMenu("Keyboard shortcuts")
	r.sees("Use shortcuts in this browser")
	r.stillWaiting(review)
}
