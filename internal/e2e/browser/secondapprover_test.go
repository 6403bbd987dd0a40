package browser

import (
	"net/http"
	"testing"
)

func TestAGuestIsNotOfferedAnApprovalThatNeedsAnAccount(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	link := r.guestLink("approver")
	guest := r.browser.newDevice(r.proxy.URL)
	guest.open(link)
	guest.write("Your name", "Gil")
	guest.click("Join")
	guest.sees("Approve and Exit", "Auto Execute")

	r.server.Admin.Do(http.MethodPut, r.path("/second-approver"), nil, nil)
	guest.sees("Needs a second approver", "Keep Planning")
	guest.photograph("guest-second-approver")
	guest.seesNo("Approve and Exit")
	guest.seesNo("Auto Execute")

	answers("exit_plan_mode", fields{"approved": true, "execution": "auto"})(r, r.colleague("Colleague"))
	r.ask("next_step", nil)
	r.askToBuild()
	r.sees("Allow for the rest of this plan")
	guest.sees("Deny")
	guest.seesNo("Allow for the rest of this plan")
}

func TestAnAuthorIsToldWhyTheyCannotApprove(t *testing.T) {
	const asStarter, asEditor = "You started the session or wrote to the agent", "This is your edit"
	r := newRoom(t)
	review := r.review(threeSteps)
	// With the same role, both pages are sent the same card.
	_, link := r.invite("Colleague", "owner")
	colleague := r.browser.newDevice(r.proxy.URL)
	colleague.signInByCookie(link)
	colleague.open(r.session.URL)
	colleague.link("live")
	barred := func(p *tab, why string) {
		t.Helper()
		p.sees(why, "Keep Planning")
		p.seesNo("Auto Execute")
		if p.canClick("Approve and Exit") {
			t.Errorf("a page that says %q offers to approve", why)
		}
	}

	r.server.Admin.Do(http.MethodPut, r.path("/second-approver"), nil, nil)
	barred(r.tab, asStarter)
	r.photograph("author")
	colleague.sees("Colleague can approve it", "Approve and Exit")
	colleague.seesNo(asStarter)
	colleague.photograph("second-approver")

	r.click("Edit plan")
	r.sees("puts your text up as a new revision")
	barred(r.tab, asStarter)
	r.write("The plan, in Markdown", "1. Do less")
	r.click("Approve and Exit revision 1: your edits go to review first")
	barred(r.tab, asEditor)
	r.stillWaiting(review)

	r.reopenWithoutScripts()
	barred(r.tab, asEditor)
	r.click("Edit plan")
	r.watch.excuse("403")
	r.click("Approve and Exit revision 2") // with nothing edited, which only the server can tell
	r.sees("You are an author of this revision")

	colleague.click("Review revision 2")
	colleague.click("Approve and Exit revision 2")
	r.result(review, fields{"exited": true, "plan": "1. Do less"})
}
