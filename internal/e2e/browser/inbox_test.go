package browser

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"planroom/internal/wire"
)

func TestInboxLeadsFromCallToCallOnAPhone(t *testing.T) {
	r := newRoom(t)
	r.open(r.proxy.URL + "/inbox")
	r.sees("Nothing waits for you")
	begin := func(title string) { r.session = r.agent.NewSession(wire.NewSession{Title: title, PlanMode: true}) }
	begin("Rotate the logs")
	first, review := r.session, r.ask("exit_plan_mode", fields{"plan": threeSteps})
	begin("Upgrade the database")
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "pg_dump --schema-only app"}})
	question := r.ask("ask_user", fields{"question": "May the database be down for a minute?"})
	second := r.session

	r.sees("2 sessions wait for you", "bash pg_dump", "May the database be down")
	r.await(`[...inbox.querySelectorAll("h2")].map(h => h.innerText).join() === "Rotate the logs,Upgrade the database"`)
	r.await(`document.title === "(2) Inbox · Planroom"`)
	r.photograph("inbox")

	r.setViewport(360, 740)
	r.run(`[...inbox.querySelectorAll("a")].pop().click()`)
	r.await(`document.activeElement.elements?.call.value === %s && document.getElementById("show-chat").checked`, question)
	r.await(`(box => box.top >= 0 && box.bottom <= asks.getBoundingClientRect().bottom + 1)(document.activeElement.getBoundingClientRect())`)
	r.photograph("landed")

	link := first.URL + "?call=" + url.QueryEscape(review)
	r.setViewport(360, 740)
	call(r.tab, network.ClearBrowserCookies, cdp.Empty{})
	r.open(link)
	r.signIn(r.server.Admin.NewSignInURL())
	r.await(`location.href === %s && document.activeElement.elements?.call.value === %s`, link, review)
	r.click("Approve and Exit")
	r.await(`receipt.checkVisibility() && receipt.innerText.includes("approved the plan") && receipt.querySelector("time")`)
	r.await(`document.title === "(1) Rotate the logs · Planroom"`)
	r.photograph("receipt")
	r.setViewport(360, 740)
	r.click("Next waiting: Upgrade the database")
	r.await(`location.href === %s`, second.URL)

	r.open(link)
	r.await(`landing.innerText.includes("approved the plan") && landing.querySelector("time")`)
	r.photograph("link-decided")

	r.open(first.URL + "/manage")
	r.await(`document.title === "(1) Manage session · Planroom"`)
	r.server.Admin.Do(http.MethodPost, "/sessions/"+second.ID+"/cancel", nil, nil)
	r.await(`document.title === "Manage session · Planroom"`)
}
