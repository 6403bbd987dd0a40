package browser

import "testing"

func TestGuideToAFirstPlan(t *testing.T) {
	browser, g := launch(t), follow(t, "first-plan.md")
	g.builds()
	server := g.machine().Start()
	g.prints(server)
	p := g.signIn(browser, deskWidth, printedLink(server))

	g.press(p, "Run the example")
	p.sees(g.bold("Manual Confirm"))
	p.link("live")
	g.shows("review", p.screen())
	g.press(p, "Approve and Exit", "Execute this step")
	p.sees("Step 1 changed 1 file. Check passed.")
	g.press(p, "Execute this step")
	p.sees(g.says("Step 2 changed 3 files, 2 not in the plan. Check passed."), "Execute step 3 of 4?")
	// The README's picture is of the same page at both sizes.
	atDesk := p.screenFrom("li.step", 10)
	p.resize(phoneWidth)
	g.savePicture("strayed", atDesk, p.screenFrom("li.step:nth-child(2)", -1))
	p.resize(deskWidth)

	g.press(p, "Files changed")
	p.sees("Watering can")
	g.shows("diff", p.screen())
	g.press(p, "Undo this step")
	p.sees("revenue-last-year.csv", "Undo step 2")
	g.shows("undo", p.screen())
	g.press(p, "Undo step 2")
	p.sees("Execute step 2 of 4?")

	g.press(p, "Revise remaining plan", "Use the ready revision", "Auto Execute", "Approve and Exit")
	p.seesSteps("completed", "completed", "completed", "completed", "completed")
	p.sees("Download patch", "Pull-request text")
	p.await(`document.getElementById("sessions").innerText.includes("Done")`)
	g.shows("done", p.screen())
}
