package browser

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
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

func TestAnOpenPageFollowsItsRole(t *testing.T) {
	r := newRoom(t)
	ana, signIn := r.newUser("Ana")
	review := r.review(threeSteps)
	r.server.Admin.Do(http.MethodPut, r.path("/second-approver"), nil, nil)
	r.watch.excuse("403", "404", "WebSocket connection to")

	member := r.path("/members/" + ana)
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

func TestALinkIsCopiedOnceAndItsGuestIsToldOfItsEnd(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.click("Share")
	r.click("Make link")
	link := r.shownIn("new-link")
	r.do(chromedp.Reload())
	if again := r.shownIn("new-link"); again != link {
		t.Errorf("a reload turned %s into %s", link, again)
	}
	r.run(`document.addEventListener("copy", () => { window.copied = getSelection().toString() })`)
	r.click("Copy")
	r.sees("Copied")
	r.await(`window.copied === %s`, link)
	r.seesNo("UTC")
	r.photograph("link-made")

	var sharing struct {
		Links []struct {
			ID        string
			ExpiresAt time.Time `json:"expires_at"`
		}
	}
	r.server.Admin.Do(http.MethodGet, r.path("/sharing"), nil, &sharing)
	guest := r.browser.newDevice(r.proxy.URL)
	guest.watch.excuse("status of 401")
	call(guest, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Kathmandu"})
	guest.open(link)
	guest.sees(sharing.Links[0].ExpiresAt.UTC().Add(5*time.Hour + 45*time.Minute).Format("3:04"))
	guest.write("Your name", "Gil")
	guest.click("Join")
	guest.link("live")
	guest.sees("Waiting on an approver")

	r.clickLabelled("Revoke the link for viewing")
	guest.sees("This link was revoked")
	guest.seesNo("Waiting on")
	guest.photograph("link-revoked")
}
