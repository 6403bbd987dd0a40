package api

import (
	"net/http"
	"strings"
	"testing"
)

// The names here are only ever sent as headers, to the test's own server.

func TestAnotherSiteCannotUseTheCookie(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.inReview()
	unchanged := s.freeze()
	site := r.signIn()
	browser, approval := site.under(v1+s.path), s.response("exit_plan_mode", "review", `"approved":true`)

	for _, header := range [][2]string{
		{"Origin", "https://elsewhere.example"},
		{"Origin", "http://127.0.0.1:1"}, // another program on this machine, which gets the cookie too
		{"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"},
		{"Sec-Fetch-Site", "same-site"},
	} {
		browser.with(header[0], header[1]).post("/responses", approval).refused(403, "forbidden")
		for _, path := range append(formPaths(s), "/sign-in", "/sign-out") {
			site.with(header[0], header[1]).submit(path, approvalForm).is(403)
		}
		if header[0] != "Origin" {
			continue
		}
		for _, path := range []string{v1 + s.path + "/ws", v1 + "/inbox/ws"} {
			if _, status := tryDial(site.with(header[0], header[1]), path); status != 403 {
				t.Errorf("%s from %s: got %d, want 403", path, header[1], status)
			}
		}
	}
	if allowed := browser.with("Origin", "https://elsewhere.example").get("").header.Get("Access-Control-Allow-Origin"); allowed != "" {
		t.Errorf("replies can be read by %s", allowed)
	}
	unchanged()

	own := site.with("Origin", r.URL).with("Sec-Fetch-Site", "same-origin")
	dial(own, v1+s.path+"/ws").next().has(`{"type":"hello"}`)
	own.submit(s.path+"/respond", approvalForm).is(303)
	s.agent.get("/calls/review").ok(`{"result":{"exited":true}}`)
	// The same response again, as the form sent it.
	own.post(v1+s.path+"/responses", s.response("exit_plan_mode", "review", `"approved":true,"comments_seen":0`)).is(200)
}

func TestOnlyItsOwnNamesAreAnswered(t *testing.T) {
	t.Parallel()
	r := newRoom(t, "--public-url", "https://planroom.example")
	for _, host := range []string{"elsewhere.example", "planroom.example.elsewhere.example", "localhost.example:7526"} {
		r.person.with("Host", host).get("/sessions").refused(403, "forbidden")
		r.site.with("Host", host).get("/sign-in").is(403)
		r.site.with("Host", host).get("/healthz").is(200)
	}
	for _, host := range []string{"planroom.example", "PLANROOM.example:443", "localhost:7526", "[::1]:7526"} {
		r.person.with("Host", host).get("/sessions").is(200)
	}

	// A proxy may pass its own idea of Host beside the public Origin. Links keep to the public URL.
	proxied := r.person.with("Origin", "https://planroom.example")
	created := proxied.post("/sessions", `{}`).is(201)
	created.has(`{"url":"https://planroom.example/sessions/%s"}`, created.text("id"))
	dial(proxied, "/sessions/"+created.text("id")+"/ws").next().has(`{"type":"hello"}`)
}

func TestPagesAndErrorsCarryThePolicyAndAreNotCached(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s, browser := r.inReview(), r.signIn()
	for _, reply := range []reply{
		r.site.get("/sign-in").is(200), browser.get("/").is(200), browser.get(s.path).is(200),
		browser.get("/nothing").is(404), s.person.get("").is(200), r.nobody.get("/sessions").is(401),
		r.site.with("Host", "elsewhere.example").get("/").is(403),
	} {
		expectPolicy(t, reply)
		if got := reply.header.Get("Cache-Control"); got != "no-store" {
			t.Errorf("%s may be cached: %q", reply.request, got)
		}
	}
}

// expectPolicy checks the headers that every reply must have. The access table's tests apply it to each route.
func expectPolicy(t *testing.T, r reply) {
	t.Helper()
	if r.status == http.StatusSwitchingProtocols {
		return // a socket is no document
	}
	policy := r.header.Get("Content-Security-Policy")
	for _, needed := range []string{"default-src ", "frame-ancestors 'none'", "form-action 'self'", "base-uri 'none'"} {
		if !strings.Contains(policy, needed) {
			t.Errorf("%s: the policy %q lacks %q", r.request, policy, needed)
		}
	}
	for directive := range strings.SplitSeq(policy, "; ") {
		if _, sources, _ := strings.Cut(directive, " "); sources != "'self'" && sources != "'none'" {
			t.Errorf("%s: %q allows more than its own origin", r.request, directive)
		}
	}
	if r.header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("%s may be sniffed: %v", r.request, r.header)
	}
}
