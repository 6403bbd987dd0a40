package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

type fields = rig.Fields

const threeSteps = `# Tidy the logs

1. Find the old logs
2. Compress them
3. Report the space saved
`

// room is a signed-in tab, and an agent that the test plays through the API.
// The tab reaches the server by a proxy, and the agent directly.
type room struct {
	*tab
	browser *chromium
	server  *rig.Server
	proxy   *rig.Proxy
	agent   *rig.Client
	session wire.Session
}

// newRoom returns a room whose tab has opened no page yet.
func newRoom(t *testing.T) *room {
	t.Helper()
	return launch(t).newRoom()
}

// newRoom is the function of that name, in this browser and with flags for the server.
func (c *chromium) newRoom(flags ...string) *room {
	c.t.Helper()
	proxy := rig.NewProxy(c.t)
	r := c.newSignedOutRoom(proxy, proxy.URL, flags...)
	r.signInByCookie(r.server.SignInURL())
	return r
}

// newSignedOutRoom starts a server behind a proxy, which the tab knows as origin.
func (c *chromium) newSignedOutRoom(proxy *rig.Proxy, origin string, flags ...string) *room {
	c.t.Helper()
	server := rig.NewMachine(c.t).Serve(append(flags, "--public-url", origin)...)
	proxy.SetTargets(server.Addr)
	return &room{tab: c.newTab(origin), browser: c, server: server, proxy: proxy, agent: server.Admin.NewAgent("Test agent")}
}

// newRedisRoom is newRoom with its store in a Redis that has these arguments.
func newRedisRoom(t *testing.T, args ...string) (*room, *redistest.Server) {
	t.Helper()
	browser, redis := launch(t), redistest.Start(t, args...)
	return browser.newRoom("--redis", redis.URL), redis
}

// onLAN returns a proxy's URL under a name that is not loopback's, so that its pages are no secure context.
func onLAN(proxy *rig.Proxy) string {
	return strings.Replace(proxy.URL, "127.0.0.1", "planroom.test", 1)
}

func (r *room) openHome() {
	r.t.Helper()
	r.open(r.proxy.URL)
	r.link("live")
}

// enter opens a new session.
func (r *room) enter(planMode bool) {
	r.t.Helper()
	r.session = r.agent.NewSession(wire.NewSession{Title: "Logs", Text: "Tidy the logs, please.", PlanMode: planMode})
	r.open(r.session.URL)
	r.link("live")
	// An outage that the test causes next would otherwise fail the worker's installation.
	r.await(`!navigator.serviceWorker || navigator.serviceWorker.controller`)
}

// review opens a new session, and submits a plan in it.
func (r *room) review(plan string) string {
	r.t.Helper()
	r.enter(true)
	return r.ask("exit_plan_mode", fields{"plan": plan})
}

// approved opens a new session whose three steps were approved elsewhere.
func (r *room) approved(execution string) {
	r.t.Helper()
	r.review(threeSteps)
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": execution})
	r.turnTo("steps")
}

func (r *room) answerElsewhere(event string, answer fields) {
	r.t.Helper()
	r.server.Admin.Respond(r.server.Admin.AwaitQuestion(r.session.ID, event), answer)
}

// count returns how many events in the session's log have a name.
func (r *room) count(name string) (n int) {
	r.t.Helper()
	for _, event := range r.agent.Transcript(r.session.ID) {
		if event.Name == name {
			n++
		}
	}
	return n
}

// reopenWithoutScripts loads the session's page again, with JavaScript off from now on.
func (r *room) reopenWithoutScripts() {
	r.t.Helper()
	r.disableScripts()
	r.open(r.session.URL)
}

// path returns the API's address of the room's session, or of something in it.
func (r *room) path(rest string) string { return "/sessions/" + r.session.ID + rest }

func (r *room) inStepOne() {
	r.approved("auto")
	r.ask("next_step", nil)
	r.sees("Running step 1")
}

func (r *room) state() (s wire.Session) {
	r.t.Helper()
	r.agent.Do(http.MethodGet, r.path(""), nil, &s)
	return s
}

// logSince returns the names and payloads of the events after seq.
func (r *room) logSince(seq uint64) string {
	r.t.Helper()
	var log strings.Builder
	for _, event := range r.agent.Transcript(r.session.ID)[seq:] {
		fmt.Fprintln(&log, event.Name, literal(event.Payload))
	}
	return log.String()
}
