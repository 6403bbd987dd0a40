//go:build unix

package browser

import (
	"syscall"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestPagesSayThatRedisIsAwayAndResume(t *testing.T) {
	r, redis := newRedisRoom(t)
	id := r.review(threeSteps)
	r.write("Message", "not finished yet")
	fresh := r.browser.newTab(r.proxy.URL)
	for _, p := range []*tab{r.tab, fresh} {
		p.watch.excuse("WebSocket connection to", "status of 503")
	}

	redis.Kill()
	fresh.open(r.session.URL)
	fresh.sees("Planroom cannot reach its store", "You have not been signed out")
	r.sees("Planroom cannot reach its store")

	redis.Restart()
	r.link("live")
	r.seesNo("cannot reach its store")
	r.await(`message.value === "not finished yet"`)
	r.stillWaiting(id)
	fresh.link("live")
	fresh.click("Approve and Exit")
	r.result(id, fields{"exited": true})
	r.sees("approved the plan")
}

func TestPageMovesToAnotherReplicaUnnoticed(t *testing.T) {
	r, redis := newRedisRoom(t)
	staying := rig.NewMachine(t).Serve("--redis", redis.URL, "--public-url", r.proxy.URL)
	id := r.review(threeSteps)
	r.sees("Approve and Exit")
	r.run(`window.banners = [];
		new MutationObserver((changes) => banners.push(...changes.flatMap((c) => [...c.addedNodes].map((n) => n.textContent))))
			.observe(document.getElementById("link"), {childList: true})`)

	r.proxy.SetTargets(staying.Addr)
	r.server.Signal(syscall.SIGTERM)
	r.server.Wait()
	r.agent = r.agent.At(staying.URL)
	r.say("From the other replica.")
	r.sees("From the other replica.")
	r.link("live")
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true})
	if banners := read[[]string](r.tab, `banners`); len(banners) > 0 {
		t.Errorf("the page said %q", banners)
	}

	// With no replica left, the goodbye is news after all.
	r.watch.excuseOutage()
	staying.Signal(syscall.SIGTERM)
	r.sees("Reconnecting")
}
