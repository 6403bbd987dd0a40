package browser

import (
	"testing"

	"planroom/internal/e2e/rig"
)

// newcomer starts `planroom up`, and returns a tab that has used its link.
func newcomer(t *testing.T) (*chromium, *rig.Server, *tab) {
	t.Helper()
	browser := launch(t)
	server := rig.NewMachine(t).Up()
	p := browser.newTab(server.URL)
	p.signIn(server.SignInURL())
	return browser, server, p
}

// seesTheRevenue reads the example's result where a newcomer would.
func (p *tab) seesTheRevenue() {
	p.t.Helper()
	p.unfoldAll()
	p.sees("Garden,98.80", "Revenue is 324.05. Garden leads.")
}

func TestFirstFiveMinutes(t *testing.T) {
	browser, server, first := newcomer(t)
	second := browser.newTab(server.URL)
	second.open(server.URL)
	second.link("live")
	walkTheExample(first, second)
}

// walkTheExample acts in one tab and watches in both. They begin at the home page.
func walkTheExample(first, second *tab) {
	both := func(check func(*tab)) {
		check(first)
		check(second)
	}

	first.sees("Bring your own plan", "planroom review PLAN.md")
	first.click("Run the example")
	second.sees("Needs you")
	second.click("Report revenue by category")
	both(func(p *tab) {
		p.seesSteps("pending", "pending", "pending", "pending")
		p.sees("Approve and Exit")
		p.link("live")
		p.run(`window.neverReloaded = true`)
	})

	first.click("Manual Confirm")
	first.click("Approve and Exit revision 1")
	both(func(p *tab) {
		p.sees("approved the plan in Manual Confirm", "Execute this step")
		p.seesSteps("pending", "pending", "pending", "pending")
	})

	first.click("Execute this step")
	both(func(p *tab) { p.seesSteps("completed", "pending", "pending", "pending") })

	first.click("Execute this step")
	both(func(p *tab) { p.sees("Step 2 changed 3 files, 2 not in the plan", "revenue-last-year.csv") })
	first.photograph("example-strayed")
	first.undoStep("2")
	first.link("live")
	first.run(`window.neverReloaded = true`) // the undo has a page of its own
	both(func(p *tab) { p.sees("Step 2 was undone.", "Execute step 2 of 4?") })
	first.photograph("example-undone")

	first.click("Revise remaining plan")
	first.click("Use the ready revision")
	both(func(p *tab) {
		p.seesSteps("completed", "pending", "pending", "pending", "pending")
		p.sees("Revision 2", "Validate the orders")
	})

	first.click("Auto Execute")
	first.click("Approve and Exit revision 2")
	both(func(p *tab) {
		p.seesSteps("completed", "completed", "completed", "completed", "completed")
		p.turnTo("steps") // which only the one who decided has been taken to
		p.sees("The plan is complete.")
		p.photograph("example-done")
		p.seesTheRevenue()
		p.sees("All 10 orders are valid.", "scratch @ planroom/report-revenue-by-category", "Runbook committed")
		p.await(`document.body.innerText.split("is working in").length === 2`)
		p.await(`document.body.innerText.split("Read 10 orders.").length === 2`)
		p.await(`window.neverReloaded`)
	})
}

func TestRestartKeepsTheReviewTheSignInAndTheDraft(t *testing.T) {
	_, server, p := newcomer(t)
	p.watch.excuseOutage()
	p.click("Run the example")
	p.click("Auto Execute")
	p.link("live")
	p.write("Message", "half a thought")

	if status := server.Interrupt(); status != 0 {
		t.Errorf("Ctrl-C gave exit status %d", status)
	}
	p.link("reconnecting")
	server.Restart()
	p.link("live")

	p.click("Approve and Exit revision 1")
	p.seesSteps("completed", "completed", "completed", "completed")
	p.seesTheRevenue()
	p.await(`message.value === "half a thought"`)
}
