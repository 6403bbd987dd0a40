package browser

import (
	"fmt"
	"testing"
)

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
