package browser

import (
	"strings"
	"testing"
)

var longPlan = "# Move the archive\n\n## Context\n\nThe disk is nearly full.\n\n## Steps\n\n" +
	"### 1. Copy it\n\n```sh\ncp -a old new\n```\n\n### 2. בדיקת העותק\n\nמשווים את הקבצים עם `diff -r`.\n\n" +
	"### 3. 古い記録を消す\n\n確認が終わってから、古い記録を削除します。\n\n## Risks\n\n" +
	strings.Repeat("A file that is written during the copy may be missed.\n\n", 30) + "## Rollback\n\n```sh\nrm -r new\n```\n"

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
