package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"planroom/internal/wire"
)

// noControls holds on a page whose reader can change nothing in the session.
const noControls = `!document.querySelector("main form :is(button, textarea, input)")`

func TestSharingWorksWithoutScripts(t *testing.T) {
	r := newRoom(t)
	ana, _ := r.newUser("Ana")
	r.newUser("Ben")
	review := r.review(threeSteps)
	r.reopenWithoutScripts()

	r.click("Share")
	r.await(`document.querySelector("#add")`)
	r.run(`document.querySelector("#add [name=user]").value = ` + literal(ana))
	r.click("Add")
	r.sees("Remove")
	r.run(`document.querySelector("#make-link [name=role]").value = "approver"`)
	r.click("Make link")
	r.sees("Your link is ready", "opens on this computer only")
	link := read[string](r.tab, `document.getElementById("new-link").value`)
	r.photograph("share")

	r.agent.Do(http.MethodPost, "/runners", fields{"key": "shop", "name": "laptop: ~/shop", "kind": "runbook", "agent": "Runbook"}, nil)
	r.open(r.proxy.URL + "/runners")
	r.click("Share with the team")
	r.sees("Take back")
	r.photograph("runners")

	r.open(r.session.URL)
	r.click("Sign out")
	r.sees("Sign-in link")
	r.open(link)
	r.photograph("join")
	r.write("Your name", "Gil")
	r.click("Join")
	r.sees("Approve and Exit")
	r.photograph("guest")
	r.click("Approve and Exit")
	r.result(review, fields{"exited": true})
	r.sees("Gil (guest)")
}

func TestAGuestIsNotOfferedAnApprovalThatNeedsAnAccount(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	var link fields
	r.server.Admin.Do(http.MethodPost, "/sessions/"+r.session.ID+"/links", fields{"role": "approver"}, &link)
	guest := r.browser.newDevice(r.proxy.URL)
	guest.open(link["url"].(string))
	guest.write("Your name", "Gil")
	guest.click("Join")
	guest.sees("Approve and Exit", "Auto Execute")

	r.server.Admin.Do(http.MethodPut, "/sessions/"+r.session.ID+"/second-approver", nil, nil)
	guest.sees("Needs a second approver", "Keep Planning")
	guest.photograph("guest-second-approver")
	guest.seesNo("Approve and Exit")
	guest.seesNo("Auto Execute")

	answers("exit_plan_mode", fields{"approved": true, "execution": "auto"})(r, r.colleague("Colleague"))
	r.ask("next_step", nil)
	r.building()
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

	r.server.Admin.Do(http.MethodPut, "/sessions/"+r.session.ID+"/second-approver", nil, nil)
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

func TestALongStatusLeavesRoomForTheTitleOnAPhone(t *testing.T) {
	r := newRoom(t)
	r.session = r.agent.NewSession(wire.NewSession{Title: "Rotate the access logs", PlanMode: true})
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.server.Admin.Do(http.MethodPut, "/sessions/"+r.session.ID+"/second-approver", nil, nil)
	r.setViewport(360, 740, chromedp.EmulateMobile)
	r.open(r.session.URL)
	r.sees("Second approval due")
	if cut := read[int](r.tab, `(title => title.scrollWidth - title.clientWidth)(document.querySelector(".masthead h1"))`); cut > 0 {
		t.Errorf("%d px of the title are cut off", cut)
	}
	r.photograph("long-status")
}

func TestAnOpenPageFollowsItsRole(t *testing.T) {
	r := newRoom(t)
	ana, signIn := r.newUser("Ana")
	review := r.review(threeSteps)
	r.server.Admin.Do(http.MethodPut, "/sessions/"+r.session.ID+"/second-approver", nil, nil)
	r.watch.excuse("403", "404", "WebSocket connection to")

	member := "/sessions/" + r.session.ID + "/members/" + ana
	r.server.Admin.Do(http.MethodPut, member, fields{"role": "editor"}, nil)
	r.open("about:blank")
	r.signIn(signIn)
	r.open(r.session.URL)
	r.link("live")
	r.server.Admin.Do(http.MethodPut, member, fields{"role": "viewer"}, nil)
	r.sees("Deciding needs the approver role")
	r.await(noControls)

	r.server.Admin.Do(http.MethodPut, member, fields{"role": "editor"}, nil)
	r.click("Edit plan")
	r.write("The plan, in Markdown", "\n4. Check the result\n")
	r.click("Approve and Exit")
	r.sees("This is your edit")
	r.stillWaiting(review)

	r.server.Admin.Do(http.MethodDelete, member, nil, nil)
	r.link("closed")
	r.sees("no longer shared with you")
	r.seesNo("Waiting on")
	r.seesNo("Keep Planning")
}
