package browser

import (
	"fmt"
	"testing"
)

func TestDroppedSocketCatchesUpWithoutGapsOrRepeats(t *testing.T) {
	r := newRoom(t)
	r.watch.excuseOutage()
	id := r.review(threeSteps)
	r.say("note-0")
	r.sees("note-0", "Approve and Exit")

	r.proxy.Cut()
	r.link("reconnecting")
	r.sees("Reconnecting")
	r.photograph("reconnecting")
	for i := 1; i <= 3; i++ {
		r.say(fmt.Sprint("note-", i))
	}
	// Whether the page locks the button or lets it fail, it must not queue the decision.
	if r.canClick("Approve and Exit") {
		r.click("Approve and Exit")
		r.await(`flash.innerText !== ""`)
	}

	r.proxy.Mend()
	r.link("live")
	r.say("note-4")
	r.await(`entries.innerText.match(/note-\d/g).join() === "note-0,note-1,note-2,note-3,note-4"`)
	r.stillWaiting(id)
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true})
}

func TestReviewIsApprovedOnceAfterTheServerIsKilled(t *testing.T) {
	r := newRoom(t)
	r.watch.excuseOutage()
	id := r.review(threeSteps)
	r.sees("Approve and Exit")

	r.server.Kill()
	r.link("reconnecting")
	r.server.Restart()
	r.link("live")
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true})
	r.sees("approved the plan")
	if n := r.count("exit_plan_mode_response"); n != 1 {
		t.Errorf("the log has %d decisions", n)
	}
}

// timers lets a test say whether the 40 s watch for heartbeats ever runs out,
// and gives it a network whose type it can change.
const timers = `{
	const real = setTimeout;
	window.watches = new Map();
	window.setTimeout = (run, wait) => {
		if (wait < 40000) return real(run, wait);
		const id = real(() => {}, 0);
		watches.set(id, run);
		return id;
	};
	const clear = clearTimeout;
	window.clearTimeout = id => { watches.delete(id); clear(id) };
	Object.defineProperty(navigator, "connection", {value: Object.assign(new EventTarget(), {type: "wifi"})});
}`

func TestDeadSocketThatClaimsToBeOpenIsReplaced(t *testing.T) {
	r := newRoom(t)
	r.watch.excuseOutage()
	r.beforeEachPage(timers)
	r.enter(true)
	r.write("Message", "Half a thought")

	for _, c := range []struct{ cause, script string }{
		{"the phone was unlocked", `document.dispatchEvent(new Event("visibilitychange"))`},
		{"the network came back", `dispatchEvent(new Event("online"))`},
		{"it left the Wi-Fi", `navigator.connection.type = "cellular"; navigator.connection.dispatchEvent(new Event("change"))`},
		{"the laptop slept", `const now = Date.now; Date.now = () => now() + 3600e3`},
		{"the heartbeats stopped", `[...watches.values()].forEach(run => run())`},
	} {
		r.link("live")
		r.proxy.Freeze()
		r.say("Missed until " + c.cause)
		r.await(`document.body.dataset.link === "live" && !document.body.innerText.includes(%s)`, c.cause)
		r.run(c.script)
		r.await(`document.body.innerText.split(%s).length === 2`, "Missed until "+c.cause)
	}
	r.await(`[...document.querySelectorAll("textarea")].some(field => field.value === "Half a thought")`)
}
