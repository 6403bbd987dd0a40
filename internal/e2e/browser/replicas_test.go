package browser

import (
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
)

func TestFirstFiveMinutesOnThreeReplicas(t *testing.T) {
	browser, redis := launch(t), redistest.Start(t)
	a := rig.NewMachine(t).Serve("--redis", redis.URL)
	b := rig.NewMachine(t).Serve("--redis", redis.URL)
	c := rig.NewMachine(t).Serve("--redis", redis.URL)
	rig.NewMachine(t).Start("agent", "--server", c.URL, "--token", a.Admin.NewAgent("runner").Token)
	b.Admin.AwaitRunner()

	// A tab fails the test if it asks any origin but its own. Cookies ignore ports, so one sign-in serves both.
	first, second := browser.newTab(a.URL), browser.newTab(b.URL)
	first.signIn(a.SignInURL())
	second.open(b.URL)
	second.link("live")
	walkTheExample(first, second)
}

func TestPageNoticesALogThatWasLostAndGrewAgain(t *testing.T) {
	r, redis := newRedisRoom(t, "--appendonly", "no", "--enable-debug-command", "local")
	r.watch.excuseOutage()
	// A page that is a little behind hears it from its socket, and one that is far behind from a fetch.
	for _, growth := range []int{1, 1100} {
		r.enter(false)
		redis.Do("SAVE")
		r.say("Soon to be lost")
		// Loaded afresh, the page has had no event from its socket.
		r.open(r.session.URL)
		r.link("live")
		r.sees("Soon to be lost")

		r.proxy.Cut()
		r.link("reconnecting")
		redis.Do("DEBUG", "RELOAD", "NOSAVE")
		r.postMany(growth, "provider_state", fields{})
		r.say("In its place")
		r.run(`window.stale = true`)
		r.proxy.Mend()
		r.await(`!window.stale && document.body.innerText.includes("In its place")`)
		r.seesNo("Soon to be lost")
	}
}
