//go:build linux

package pressure

import (
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/quota"
)

// The limits on sockets and long polls, at a factor that keeps these tests small.
// It also leaves a token only 20 writes at once.
const (
	hundredth = "0.01"
	each      = quota.Held / 100
	most      = quota.ReplicaHeld / 100
	share     = most / quota.Shares
	kept      = most / quota.KeptForAgents
)

func TestSocketsAndPollsAreCounted(t *testing.T) {
	r := newRoom(t, "--limit-factor", hundredth)
	token := newToken(r.Admin)
	// A handshake that fails must give its place back.
	if status, _ := answer(t, r.open(http.MethodGet, wire.Prefix+"/sessions/"+r.id+"/ws", token, "Upgrade: websocket\r\n")); status < 400 {
		t.Fatalf("half a handshake got %d", status)
	}
	last := r.fill(each, func() watcher { return r.as(token) })
	r.refused(r.watch(token), "link has 20 sockets")
	r.refused(r.open(http.MethodGet, wire.Prefix+"/inbox/ws", token, upgrade), "link has 20 sockets")
	r.refused(r.open(http.MethodGet, wire.Prefix+"/sessions/"+r.id+"/calls/x?wait=5", token, ""), "link has 20 sockets")

	var seq atomic.Uint64
	r.follow(r.client(token), &seq)
	rig.Must(t, last.Close())
	rig.Eventually(t, "a client to get the place that was left", func() bool { return seq.Load() > 0 })
}

func TestOnePersonLeavesRoomForOthers(t *testing.T) {
	r := newRoom(t, "--limit-factor", hundredth)
	member := r.newMember()
	for cause, another := range map[string]func() watcher{
		"tokens and browsers have 50 sockets": func() watcher { return r.as(newToken(member)) },
		"agents have 50 sockets":              func() watcher { return r.newAgentOf(member) },
		"links have 50 sockets":               func() watcher { return r.newGuestOf(member) },
	} {
		r.fill(share, another)
		r.refused(another()(), cause)
	}
	r.fill(1, func() watcher { return r.newGuestOf(r.Admin) })
	r.fill(1, func() watcher { return r.as(rig.AdminToken) })
	othersWork(t, r.Admin)
}

func TestWatchersLeaveRoomForAgents(t *testing.T) {
	r := newRoom(t, "--limit-factor", hundredth)
	for left := most - kept; left > 0; left -= share {
		member := r.newMember()
		r.fill(min(left, share), func() watcher { return r.as(newToken(member)) })
	}
	r.refused(r.watch(rig.AdminToken), "keeps the rest of its limit for agents")
	decide(t, r.Admin, r.agent, r.id)

	r.fill(kept, func() watcher { return r.as(r.agent.Token) })
	r.refused(r.newAgentOf(r.Admin)(), "server has 200 sockets")
	r.agent.Do(http.MethodPost, "/sessions/"+r.id+"/cancel", nil, nil)
}

// A watcher opens sockets with one credential.
type watcher func() net.Conn

func (r *room) as(token string) watcher { return func() net.Conn { return r.watch(token) } }

// newAgentOf returns a new agent of a person's, which watches a session of its own.
func (r *room) newAgentOf(person *rig.Client) watcher {
	agent := person.NewAgent("Watcher")
	socket := wire.Prefix + "/sessions/" + agent.NewSession(wire.NewSession{}).ID + "/ws"
	return func() net.Conn { return r.open(http.MethodGet, socket, agent.Token, upgrade) }
}

// newGuestOf returns the guest of a new link, to a new session of a person's.
func (r *room) newGuestOf(person *rig.Client) watcher {
	session := "/sessions/" + person.NewSession(wire.NewSession{}).ID
	var link wire.ShareLink
	person.Do(http.MethodPost, session+"/links", wire.NewShareLink{Role: planmode.Viewer}, &link)
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	joined, err := browser.PostForm(r.URL+"/join", url.Values{"link": {path.Base(link.URL)}, "name": {"Guest"}})
	rig.Must(r.t, err)
	rig.Must(r.t, joined.Body.Close())
	pass, _, _ := strings.Cut(joined.Header.Get("Set-Cookie"), ";")
	return func() net.Conn {
		return r.open(http.MethodGet, wire.Prefix+session+"/ws", "", upgrade+"Cookie: "+pass+"\r\n")
	}
}

// fill opens n sockets, and takes another credential whenever one has all that it may.
func (r *room) fill(n int, another func() watcher) (last net.Conn) {
	r.t.Helper()
	var watch watcher
	for i := range n {
		if i%each == 0 {
			watch = another()
		}
		last = watch()
		if status, body := answer(r.t, last); status != http.StatusSwitchingProtocols {
			r.t.Fatalf("socket %d of %d got %d %s", i+1, n, status, body)
		}
	}
	return last
}

func (r *room) refused(conn net.Conn, cause string) {
	r.t.Helper()
	if status, body := answer(r.t, conn); status != http.StatusTooManyRequests || !strings.Contains(body, cause) {
		r.t.Fatalf("got %d %s, want 429 and %q", status, body, cause)
	}
}
