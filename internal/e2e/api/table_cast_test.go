package api

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
)

const sessionTitle = "A title for members only"

// caller is one way of coming to the server. Its paths begin at the root.
type caller struct {
	client
	name string
	who  who
	// link is the kind of link by which a guest joins each session: see [scene.pass].
	link string
}

// cast is a server and all who try its routes. The room's person and agent are the owner's.
type cast struct {
	*room
	machine *rig.Machine
	admin   client
	device  *notifytest.Device
	callers []caller
	// users holds ids by name.
	users map[string]string
	// home holds the session whose passes guests bring to routes that are about none.
	home   scene
	logins int
}

func newCast(t *testing.T) *cast {
	t.Helper()
	c := &cast{machine: rig.NewMachine(t), device: notifytest.NewDevice(t), users: map[string]string{}}
	r := roomAt(t, c.machine.Serve("--trusted-proxy", "127.0.0.1", "--push-service", c.device.URL))
	c.room, c.admin = r, r.person

	c.addPerson("the administrator", admin, rig.AdminToken)
	for _, p := range []struct {
		name string
		who  who
	}{
		{"owner", owner}, {"editor", editor}, {"approver", approver}, {"viewer", viewer},
		{"stranger", stranger}, {"removed member", stranger}, {"disabled member", nobody},
	} {
		c.users[p.name] = c.newUser(p.name)
		c.addPerson(p.name, p.who, c.newToken(p.name, "personal").text("token"))
	}
	r.person = r.nobody.bearing(c.newToken("owner", "personal").text("token"))
	token := c.newToken("owner", "agent").text("token")
	r.agent = r.nobody.bearing(token)
	c.add("the session's agent", agent, r.site.bearing(token), "")
	c.add("the owner's other agent", otherAgent, r.site.bearing(c.newToken("owner", "agent").text("token")), "")
	c.add("the editor's agent", otherAgent, r.site.bearing(c.newToken("editor", "agent").text("token")), "")
	c.add("a disabled member's agent", nobody, r.site.bearing(c.newToken("disabled member", "agent").text("token")), "")

	revoked := c.newToken("owner", "personal")
	r.person.delete("/tokens/" + revoked.text("id")).is(204)
	c.add("the owner's revoked token", nobody, r.site.bearing(revoked.text("token")), "")
	c.add("nobody", nobody, r.site, "")
	c.add("an approving guest", approvingGuest, r.site, "approver")
	c.add("a viewing guest", viewingGuest, r.site, "viewer")
	c.add("a guest of an expired link", nobody, r.site, "expired")
	c.add("a guest of a revoked link", nobody, r.site, "revoked")
	c.add("a guest of another session", nobody, r.site, "elsewhere")
	c.setDisabled(true)
	c.home = c.newScene()
	return c
}

// add gives each caller an address of its own, so that none spends another's attempts.
func (c *cast) add(name string, w who, as client, link string) {
	as = as.with("X-Forwarded-For", fmt.Sprintf("192.0.2.%d", len(c.callers)+1))
	c.callers = append(c.callers, caller{client: as, name: name, who: w, link: link})
}

func (c *cast) addPerson(name string, w who, token string) {
	c.t.Helper()
	theirs := *c.room
	theirs.person = c.nobody.bearing(token)
	c.add(name+" in a browser", w, theirs.signIn(), "")
	c.add(name+" by token", w, c.site.bearing(token), "")
}

func (c *cast) newUser(name string) string {
	c.t.Helper()
	return c.admin.post("/users", fmt.Sprintf(`{"name":%q}`, name)).is(201).text("id")
}

// newToken uses the token once, since the first use is stored.
func (c *cast) newToken(user, kind string) reply {
	c.t.Helper()
	token := c.admin.post("/tokens", fmt.Sprintf(`{"kind":%q,"user_id":%q}`, kind, c.users[user])).is(201)
	c.nobody.bearing(token.text("token")).get("/me").is(200)
	return token
}

func (c *cast) setDisabled(disabled bool) {
	c.t.Helper()
	c.admin.send("PATCH", "/users/"+c.users["disabled member"], fmt.Sprintf(`{"disabled":%t}`, disabled)).is(200)
}

// scene is the things that rows name, each made when it is first needed.
type scene struct {
	*cast
	made map[string]string
}

func (c *cast) newScene() scene { return scene{cast: c, made: map[string]string{}} }

func (s scene) once(name string, build func() string) string {
	if _, ok := s.made[name]; !ok {
		s.made[name] = build()
	}
	return s.made[name]
}

func (s scene) get(name string) string { return s.once(name, func() string { return s.make(name) }) }

func (s scene) make(name string) string {
	s.t.Helper()
	switch name {
	case "session", "running", "failed", "undoing", "ended", "idle", "archived", "assigned", "decided":
		return s.makeSession(name).id
	case "undo": // of $undoing
		return fmt.Sprint(s.session(s.get("undoing")).person.get("").is(200).number("undo.asked.seq"))
	case "link": // of $idle
		return s.session(s.get("idle")).person.post("/links", `{"role":"viewer"}`).is(201).text("id")
	case "thread": // of $session
		return s.session(s.get("session")).person.post("/comments", `{"plan_number":1,"revision":1,"step":1,"text":"Why?"}`).is(200).text("id")
	case "askable":
		made := s.makeSession("session")
		made.agent.post("/setup", `{"workspace":{"folder":"/shop"},"can":["answer"]}`).is(200)
		return made.id
	case "question": // of $askable
		return s.session(s.get("askable")).person.post("/questions", `{"text":"What for?"}`).is(200).text("questions.0.id")
	case "member":
		return s.users["viewer"]
	case "user":
		return s.newUser("Bystander")
	case "token":
		return s.person.post("/tokens", `{"kind":"personal"}`).is(201).text("id")
	case "runner":
		r := s.agent.post("/runners", strings.Replace(registration, "shop", rand.Text(), 1)).is(200)
		s.made["lease"] = strconv.Itoa(r.number("lease"))
		return r.text("runner_id")
	case "lease":
		s.get("runner")
		return s.made["lease"]
	case "login":
		// From an address of its own, since one address may start only a few.
		from := s.nobody.with("X-Forwarded-For", fmt.Sprintf("198.51.100.%d", s.logins))
		s.logins++
		return path.Base(from.post("/logins", `{"name":"Terminal"}`).is(201).text("url"))
	case "subscription":
		data, err := json.Marshal(s.device.Subscription)
		rig.Must(s.t, err)
		return string(data)
	}
	s.t.Fatalf("a scene has no $%s", name)
	return ""
}

// makeSession returns a session that is in review, running a step in Auto, stopped at its failure, idle,
// archived, assigned to the scene's runner, or a plain review that is decided.
func (s scene) makeSession(kind string) session {
	s.t.Helper()
	failed := kind == "failed" || kind == "undoing" || kind == "ended"
	stepped := kind == "running" || failed
	draft := fmt.Sprintf(`"title":%q,"plan_mode":%t`, sessionTitle, kind == "session" || stepped)
	if kind == "assigned" {
		draft += fmt.Sprintf(`,"runner_id":%q`, s.get("runner"))
	}
	var made session
	if kind == "decided" {
		made = s.session(s.agent.post("/reviews", opening("p", fmt.Sprintf(`,"title":%q`, sessionTitle))).is(200).text("session.id"))
	} else {
		made = s.newSession("{" + draft + "}")
	}
	switch kind {
	case "decided":
		made.call("exit_plan_mode", "review", fmt.Sprintf(`{"plan":%q}`, plan)).is(200)
		made.respond("exit_plan_mode", "review", `"approved":false`).is(200)
	case "session", "running", "failed", "undoing", "ended":
		made.agent.post("/source", attachment(plan, "a.go", "package a")).is(200)
		made.call("exit_plan_mode", "review", fmt.Sprintf(`{"plan":%q}`, plan)).is(200)
	case "archived":
		defer func() { made.person.post("/archive", `{}`).is(200) }()
	}
	if stepped {
		made.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto"`).is(200)
		made.call("next_step", "step", `{}`).ok(`{"state":"resolved"}`)
	}
	if failed {
		made.agent.post("/setup", setup).is(200)
		made.agent.post("/evidence", evidence("a.go")).is(200)
		made.call("finish_step", "finish", `{"step":1,"status":"failed"}`).is(200)
	}
	if kind == "undoing" {
		made.person.post("/steps/1/undo", `{}`).is(200)
	}
	if kind == "ended" {
		made.person.post("/cancel", `{}`).is(200)
	}
	for _, role := range []string{"editor", "approver", "viewer"} {
		made.person.send("PUT", "/members/"+s.users[role], fmt.Sprintf(`{"role":%q}`, role)).is(200)
	}
	return made
}

// formerMembers gives a session an owner who was then removed, and one who was then disabled.
func (s scene) formerMembers(id string) {
	s.t.Helper()
	s.once("former members of "+id, func() string {
		members := s.session(id).person.under("/members/")
		s.setDisabled(false)
		members.send("PUT", s.users["disabled member"], `{"role":"owner"}`).is(200)
		s.setDisabled(true)
		members.send("PUT", s.users["removed member"], `{"role":"owner"}`).is(200)
		members.delete(s.users["removed member"]).is(200)
		return ""
	})
}

// pass returns the cookie that a guest got by joining a session through a kind of link.
func (s scene) pass(id, kind string) (cookie string) {
	s.t.Helper()
	links := s.session(id).person
	join := func(body string) (link, joined reply) {
		link = links.post("/links", body).is(201)
		joined = s.site.submit("/join", "name=Guest&link="+path.Base(link.text("url")))
		cookie, _, _ = strings.Cut(joined.header.Get("Set-Cookie"), ";")
		return link, joined
	}
	switch kind {
	case "elsewhere": // under the name that this session's pass would have
		other := s.makeSession("idle").id
		return strings.Replace(s.pass(other, "approver"), other, id, 1)
	case "revoked":
		link, joined := join(`{"role":"approver"}`)
		joined.is(303)
		links.delete("/links/" + link.text("id")).is(200)
	case "expired":
		var link reply
		rig.Eventually(s.t, "a guest to join in time", func() bool {
			var joined reply
			link, joined = join(`{"role":"approver","expires_in":1}`)
			return joined.status == 303
		})
		rig.Eventually(s.t, "the link to expire", func() bool {
			return s.site.get("/join/"+path.Base(link.text("url"))).status == 410
		})
	default:
		_, joined := join(fmt.Sprintf(`{"role":%q}`, kind))
		joined.is(303)
	}
	return cookie
}

// prepare makes all that a request needs, and returns it ready to send.
func (s scene) prepare(r row, c caller) (as client, method, target, body string) {
	s.t.Helper()
	method, target, _ = strings.Cut(os.Expand(r.request, s.get), " ")
	as, body = c.client, os.Expand(r.body, s.get)
	if !strings.HasPrefix(body, "{") {
		as = as.with("Content-Type", "application/x-www-form-urlencoded")
	}
	if r.session() != "" && !r.allows(c) {
		s.formerMembers(s.get(r.session()))
	}
	if c.link != "" {
		if r.session() == "" {
			s = s.home
		}
		id := s.get(cmp.Or(r.session(), "idle"))
		as = as.with("Cookie", s.once(c.link+" pass to "+id, func() string { return s.pass(id, c.link) }))
	}
	return as, method, target, body
}

func (s scene) try(r row, c caller) reply {
	s.t.Helper()
	as, method, target, body := s.prepare(r, c)
	if r.status != 101 {
		return as.send(method, target, body)
	}
	opened, status := tryDial(as, target)
	if status == 101 {
		opened.conn.CloseNow()
	}
	return reply{t: s.t, request: method + " " + target, status: status, header: opened.header}
}
