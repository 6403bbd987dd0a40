package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// hearsLooking reads presence until this many people are looking.
func hearsLooking(t *testing.T, conn *websocket.Conn, want int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	for {
		var frame wire.Presence
		if err := wsjson.Read(ctx, conn, &frame); err != nil {
			t.Fatalf("waiting for %d to look: %v", want, err)
		}
		lookers := slices.DeleteFunc(frame.Watchers, func(w wire.Watcher) bool { return !w.Looking })
		if frame.Type == wire.FramePresence && len(lookers) == want {
			return
		}
	}
}

func TestWatchersSeeEachOtherAcrossReplicasUntilOneDies(t *testing.T) {
	r, redis := newRedisRoom(t)
	other := rig.NewMachine(t).Serve("--redis", redis.URL)
	r.review(threeSteps)
	conn := r.colleague("<b>Reviewer").At(other.URL).Watch("/sessions/" + r.session.ID + "/ws")
	r.sees("<b>Reviewer is here")
	r.run(`document.querySelector("#watchers summary").click()`)
	r.sees("away")
	r.photograph("watchers")

	hearsLooking(t, conn, 1)
	r.run(`Object.defineProperty(document, "hidden", {value: true, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`)
	hearsLooking(t, conn, 0)
	r.run(`delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))`)
	hearsLooking(t, conn, 1)
	r.link("live")
	// Three minutes pass at an empty desk. Reconnecting makes the page speak at once.
	r.run(`const now = Date.now; Date.now = () => now() + 180_000; dispatchEvent(new Event("online"))`)
	hearsLooking(t, conn, 0)
	r.press("x")
	hearsLooking(t, conn, 1)

	other.Kill()
	r.seesNo("Reviewer is here")
}

func TestTheLoserOfARaceSeesWhoWonAndKeepsTheirText(t *testing.T) {
	r := newRoom(t)
	r.watch.excuse("409")
	typeFeedback := func() { r.click("Revise"); r.write("Feedback", "my own words") }
	typeEdit := func() { r.click("Edit plan"); r.write("The plan, in Markdown", "1. my own words") }
	races := []struct {
		name   string
		before func()
		// press, if set, is pressed before the page has heard of the winner.
		press  string
		reload bool
	}{
		{name: "feedback, update first", before: typeFeedback},
		{name: "edit, update first", before: typeEdit},
		{name: "feedback, post lost", before: typeFeedback, press: "Send feedback"},
		{name: "edit, post lost", before: typeEdit, press: "Approve and Exit"},
		{name: "feedback, page away", before: typeFeedback, reload: true},
	}
	r.beforeEachPage(holdingSocket)
	for i, race := range races {
		t.Log(race.name)
		id, name := r.review(threeSteps), fmt.Sprint("Reviewer ", i)
		winner := r.colleague(name)
		r.sees("Approve and Exit")
		r.open(r.session.URL) // so that no update is still on its way
		r.link("live")
		race.before()
		if race.press != "" || race.reload {
			r.run(`window.held = []`)
		}
		winner.Respond(winner.AwaitQuestion(r.session.ID, "exit_plan_mode"), fields{"approved": true})
		switch {
		case race.reload:
			r.open(r.session.URL)
		case race.press != "":
			r.click(race.press)
			r.sees(name + " has decided this already")
			r.await(`[...document.querySelectorAll("textarea[name]")].some(field => field.value.includes("my own words"))`)
			r.run(`const frames = held; held = null; frames.forEach(deliver => deliver())`)
		}
		r.await(`unsent.innerText.includes(%s) && unsent.querySelector("time")`, name+" approved the plan")
		r.await(`document.getElementById("unsent-text").value.includes("my own words")`)
		r.result(id, fields{"exited": true, "feedback": nil})
	}
	r.open(r.session.URL)
	r.await(`unsent.innerText.includes("approved the plan")`)
	r.photograph("lost-race")
}

// holdingSocket keeps a page's frames back, as a slow link would, while window.held is a list.
const holdingSocket = `{
	const {set} = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
	Object.defineProperty(WebSocket.prototype, "onmessage", {set(receive) {
		set.call(this, receive && (frame => window.held ? held.push(() => receive(frame)) : receive(frame)));
	}});
}`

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

func TestPausingAndInterruptingShowWhoAndWhen(t *testing.T) {
	r := newRoom(t)
	r.approved("auto")
	r.ask("next_step", fields{})
	colleague, session := r.colleague("Reviewer"), "/sessions/"+r.session.ID
	colleague.Do(http.MethodPost, session+"/pause", nil, nil)
	colleague.Do(http.MethodPost, session+"/interrupt", fields{"step": 1}, nil)
	r.sees("Reviewer paused Auto Execute", "Reviewer stopped it")
	r.await(`[...entries.querySelectorAll(".entry:not(.note)")].every(entry => entry.querySelector("time"))`)
	r.photograph("who-and-when")
}
