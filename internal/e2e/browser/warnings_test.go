package browser

import (
	"testing"
	"time"
)

const (
	enterCache = "# Clear the cache\n\n1. Enter the folder\n   ```sh\n   cd cache\n   ```\n"
	faultyPlan = enterCache + "2. Remove the logs\n   ```sh\n   rm -f ./*.log\n   ```\n3. Note it\n   ```sh\n   echo <b>\n   ```\n"
)

func (p *tab) seesWarnings(codes string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("#decision [data-code]")].filter((w) => w.checkVisibility()).map((w) => w.dataset.code).join(" ") === ` + literal(codes))
}

func TestWarningsStandAboveEachDecisionThatTheyBearOn(t *testing.T) {
	p, admin, id := reviewOnRunbook(t, faultyPlan)
	p.seesWarnings("shell_state placeholder syntax")
	p.sees("3 warnings", "<b> looks like a blank")
	p.await(`document.querySelector(".warnings").getBoundingClientRect().bottom <= document.querySelector(".verdicts").getBoundingClientRect().top`)
	p.await(`[...document.querySelectorAll("#plan .fence[data-from]")].map((f) => f.dataset.runs ?? f.dataset.idle).join() ===
		"Runs in step 1,Runs in step 2,Runs only if step 3 parses"`)
	// They leave the text its share of the screen.
	p.setViewport(360, 640)
	p.await(`plan.clientHeight - 16 >= 0.55 * innerHeight`)
	p.setViewport(1280, 800)
	p.await(`plan.clientHeight - 20 >= 0.65 * innerHeight`)
	p.audit("a review with warnings")
	p.photograph("warnings-review")

	p.click("Approve and Exit")
	p.sees("Execute step 1 of 3?")
	p.seesWarnings("")
	admin.Respond(admin.AwaitQuestion(id, "confirm_step"), fields{"action": "skip"})
	p.sees("Execute step 2 of 3?")
	p.seesWarnings("shell_state")
	p.photograph("warnings-step")

	p.fromMenu("Record")
	p.sees("Warning. Step 2:")
}

func TestAnEditShowsItsOwnWarningsUnasked(t *testing.T) {
	p, _, _ := reviewOnRunbook(t, faultyPlan)
	p.click("Edit plan")
	p.write("The plan, in Markdown", enterCache)
	p.seesWarnings("")
	p.write("The plan, in Markdown", enterCache+"2. Greet\n   ```sh\n   $ echo hello\n   ```\n")
	p.seesWarnings("prompt shell_state")
	p.photograph("warnings-edit")
	p.click("2 warnings")
	p.write("The plan, in Markdown", faultyPlan+"4. Rest\n")
	p.sees("3 warnings")
	p.seesWarnings("")

	p.open(read[string](p, `location.href`))
	p.seesWarnings("shell_state placeholder syntax")
	p.await(`document.querySelector(".of-edit .warnings") !== null`)
}

func TestAnEditCannotBeApprovedBeforeItsWarningsAreSeen(t *testing.T) {
	p, _, _ := reviewOnRunbook(t, enterCache)
	p.click("Edit plan")
	p.write("The plan, in Markdown", enterCache+"2. Rest\n")
	p.hurry()
	p.run(`const fetchNow = fetch; window.fetch = (...request) => new Promise((go) => { window.answer = go }).then(() => fetchNow(request[0], {...request[1], signal: null}))`)
	p.write("The plan, in Markdown", faultyPlan)
	p.await(`window.answer !== undefined`)
	p.passTime(time.Minute)
	const ready = `!document.querySelector(".verdicts .primary").ariaDisabled`
	if read[bool](p, ready) {
		t.Error("Approve is ready while the edit is being checked")
	}
	p.run(`answer()`)
	p.seesWarnings("shell_state placeholder syntax")
	p.passTime(800 * time.Millisecond)
	if read[bool](p, ready) {
		t.Error("Approve is ready just after the warnings came")
	}
	p.passTime(time.Second)
	p.await(ready)
}
