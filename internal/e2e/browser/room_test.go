package browser

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/google/go-cmp/cmp"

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

// ask makes a call as the agent, and returns its id.
func (r *room) ask(name string, arguments fields) string {
	r.t.Helper()
	return r.agent.Call(r.session.ID, name, rand.Text(), arguments).ToolCallID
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

// post adds activity as the agent.
func (r *room) post(name string, payload fields) {
	r.t.Helper()
	body := fields{"id": rand.Text(), "items": []fields{{"name": name, "payload": payload}}}
	r.agent.Do(http.MethodPost, "/sessions/"+r.session.ID+"/activity", body, nil)
}

func (r *room) say(text string) {
	r.t.Helper()
	r.post("assistant_message", fields{"text": text})
}

// result waits for a call to resolve, and checks the fields in want. A nil field must be absent.
func (r *room) result(id string, want fields) {
	r.t.Helper()
	call := r.agent.AwaitResult(r.session.ID, id)
	got := fields{}
	for name := range want {
		got[name] = call.Result[name]
	}
	if diff := cmp.Diff(want, got); call.State != "resolved" || diff != "" {
		r.t.Fatalf("%s is %s (-want +got):\n%s", call.Name, call.State, diff)
	}
}

// stillWaiting checks that nothing has answered a call.
func (r *room) stillWaiting(id string) {
	r.t.Helper()
	var call rig.Call
	r.agent.Do(http.MethodGet, "/sessions/"+r.session.ID+"/calls/"+id, nil, &call)
	if call.State != "pending" {
		r.t.Fatalf("%s is %s: %v", call.Name, call.State, call.Result)
	}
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
	call(r.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	r.open(r.session.URL)
}

// newUser adds a person, and returns their id and sign-in link.
func (r *room) newUser(name string) (id, link string) {
	r.t.Helper()
	var made wire.Invitation
	r.server.Admin.Do(http.MethodPost, "/users", fields{"name": name}, &made)
	return made.ID, made.SignInURL
}

// invite is newUser with a role in the room's session.
func (r *room) invite(name, role string) (id, link string) {
	r.t.Helper()
	id, link = r.newUser(name)
	r.admit(id, role)
	return id, link
}

func (r *room) admit(userID, role string) {
	r.t.Helper()
	r.server.Admin.Do(http.MethodPut, "/sessions/"+r.session.ID+"/members/"+userID, fields{"role": role}, nil)
}

// colleague invites an approver, and returns their client.
func (r *room) colleague(name string) *rig.Client {
	r.t.Helper()
	id, client := r.newColleague(name)
	r.admit(id, "approver")
	return client
}

// newColleague adds a person who has no role yet, and returns their id and client.
func (r *room) newColleague(name string) (string, *rig.Client) {
	r.t.Helper()
	id, _ := r.newUser(name)
	var made wire.Token
	r.server.Admin.Do(http.MethodPost, "/tokens", fields{"kind": "personal", "user_id": id}, &made)
	return id, rig.NewClient(r.t, r.server.URL, made.Token)
}
