package browser

import "testing"

func TestGuideForATeam(t *testing.T) {
	browser, g := launch(t), follow(t, "team.md")
	host, laptop := g.machine(), g.machine()
	server := g.start(host)
	g.prints(server)
	sam := g.signIn(browser, deskWidth, printedLink(server))
	g.press(sam, "Settings")
	sam.write("Your name", "Sam")
	g.press(sam, "Save name", "People")
	sam.write("Their name", "Ana")
	g.press(sam, "Create invitation")
	ana := g.signIn(browser, phoneWidth, sam.shownSecret())

	login := g.start(laptop)
	g.prints(login)
	sam.open(login.Await(`Open (\S+)\s`))
	g.press(sam, "Connect")
	g.exits(login, 0)

	review := g.start(laptop)
	g.prints(review)
	page := review.Await(`Review it at (\S+)\s`)
	sam.open(page)
	g.press(sam, "Share", "Require a second approver")
	sam.sees("It cannot be turned off")
	sam.open(page)
	g.press(sam, "Request a review", "Ask")
	sam.sees("Ana can approve it")
	g.shows("team-asked", sam.screen())

	g.press(ana, "Inbox")
	ana.sees("Sam requested your review")
	inbox := ana.screen()
	g.press(ana, "Plan to review")
	ana.link("live")
	plan := ana.screen()
	g.press(ana, "Revise")
	ana.write("Feedback", "Tokens last a day. Wait that long before removing the old key.")
	g.press(ana, "Send feedback")
	g.exits(review, 1)
	g.prints(review)

	review = g.start(laptop)
	g.press(ana, "What changed")
	ana.sees("its last token has expired")
	ana.seesNo("What changed")
	g.shows("team-phone", inbox, plan, ana.screen())
	g.press(ana, "Review revision 2", "Approve and Exit")
	g.exits(review, 0)
	g.prints(review)

	g.prints(g.run(host))
}
