package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"planroom/internal/e2e/rig"
)

// socket is a WebSocket, read as a client that resumes would read it.
type socket struct {
	t    *testing.T
	conn *websocket.Conn
	// handshake is the request that opened it.
	handshake *http.Request
	// header is that of the reply to the handshake.
	header http.Header
	// epoch is that of the last events frame, and largest the size of the largest frame.
	epoch   string
	largest int
}

func tryDial(c client, path string) (s *socket, status int) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), rig.Patience)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, c.base+path, &websocket.DialOptions{HTTPHeader: c.header})
	if response == nil {
		c.t.Fatal(err)
	}
	if err == nil {
		conn.SetReadLimit(-1)
		c.t.Cleanup(func() { conn.CloseNow() })
	} else {
		refusal, _ := io.ReadAll(response.Body) // Dial has read it into memory
		conform(c.t, response.Request, "", response, refusal)
	}
	return &socket{t: c.t, conn: conn, handshake: response.Request, header: response.Header}, response.StatusCode
}

func dial(c client, path string) *socket {
	c.t.Helper()
	s, status := tryDial(c, path)
	if status != 101 {
		c.t.Fatalf("%s%s: got %d, want a socket", c.base, path, status)
	}
	return s
}

// read returns the next frame that is not a heartbeat or presence.
func (s *socket) read() (reply, error) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), rig.Patience)
	defer cancel()
	for {
		_, data, err := s.conn.Read(ctx)
		if err == nil {
			conformFrame(s.t, s.handshake, data)
		}
		frame := reply{t: s.t, request: "a frame", body: string(data)}
		if s.largest = max(s.largest, len(data)); err != nil || frame.text("type") != "heartbeat" && frame.text("type") != "presence" {
			return frame, err
		}
	}
}

func (s *socket) next() reply {
	s.t.Helper()
	frame, err := s.read()
	rig.Must(s.t, err)
	return frame
}

// events returns those of the next events frame. A reset must have been read with next.
func (s *socket) events() []reply {
	s.t.Helper()
	for {
		switch frame := s.next(); frame.text("type") {
		case "reset":
			s.t.Fatal("the socket was reset")
		case "events":
			s.epoch = frame.text("epoch")
			return frame.each("events")
		}
	}
}

// through reads events until it has the one numbered seq.
func (s *socket) through(seq int) (events []reply) {
	s.t.Helper()
	for len(events) == 0 || events[len(events)-1].number("seq") < seq {
		events = append(events, s.events()...)
	}
	return events
}

// untilWaiting reads the inbox's socket until n sessions wait.
func (s *socket) untilWaiting(n int) {
	s.t.Helper()
	rig.Eventually(s.t, fmt.Sprint(n, " to be waiting"), func() bool { return s.next().number("waiting") == n })
}

// untilClosed reads a socket until the server ends it, and returns why.
func (s *socket) untilClosed() error {
	for {
		if _, err := s.read(); err != nil {
			return err
		}
	}
}

func TestEveryWatcherSeesTheLogInOrder(t *testing.T) {
	t.Parallel()
	s := newRoom(t).newSession(`{"text":"Hello"}`)
	early := dial(s.person, "/ws")
	early.next().has(`{"type":"hello","epoch":"*","seq":2}`)

	const last = 2 + 40
	written := make(chan []reply, 1)
	go func() {
		written <- atOnce(40, func(i int) reply { return s.person.post("/messages", fmt.Sprintf(`{"text":"%d"}`, i)) })
	}()
	sockets := []*socket{early, dial(s.agent, "/ws"), dial(s.person, "/ws")}
	for _, reply := range <-written {
		reply.is(200)
	}
	stored := s.person.get("/transcript").each("events")
	for _, socket := range append(sockets, dial(s.person, "/ws")) {
		pushed := socket.through(last)
		expectSeqs(t, pushed, 1, last)
		for i, event := range pushed {
			event.has("%s", stored[i].body)
		}
	}
}

func TestASocketResumesAcrossARestart(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.newSession(`{}`)
	s.say("seen", 2)
	first := dial(s.person, "/ws")
	first.through(3)
	r.Restart()
	s.say("missed", 2)

	resumed, withoutEpoch := dial(s.person, "/ws?after=3&epoch="+first.epoch), dial(s.person, "/ws?after=3")
	s.say("live", 1)
	expectSeqs(t, resumed.through(6), 4, 6)
	expectSeqs(t, withoutEpoch.through(6), 4, 6)
}

func TestASocketIsResetWhenItsLogIsGone(t *testing.T) {
	t.Parallel()
	data, backup := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "backup")
	r := newRoom(t, "--data", data)
	s := r.newSession(`{}`)
	m := rig.NewMachine(t)
	exits(t, m.Start("export", backup, "--data", data), 0, "Exported")
	s.say("lost", 2)
	before := dial(s.person, "/ws")
	before.through(3)

	// The backup is restored, and the log grows past where the watcher had got to.
	r.Kill()
	rig.Must(t, os.RemoveAll(data))
	exits(t, m.Start("import", backup, "--data", data), 0, "Imported")
	r.Restart()
	s.say("other", 3)

	for _, query := range []string{"after=3&epoch=" + before.epoch, "after=99"} {
		socket := dial(s.person, "/ws?"+query)
		socket.next().has(`{"type":"hello","seq":4}`)
		socket.next().has(`{"type":"reset"}`)
		expectSeqs(t, socket.through(4), 1, 4)
	}
}

func TestDeltasArePushedAndNotStored(t *testing.T) {
	t.Parallel()
	s := newRoom(t).newSession(`{}`)
	socket := dial(s.person, "/ws")
	socket.through(1)
	unchanged := s.freeze()
	s.agent.post("/activity", `{"id":"a","items":[{"name":"text_delta","payload":{"text":"Rea"}}]}`).is(200)
	socket.next().has(`{"type":"delta","text":"Rea"}`)
	unchanged()
}

func TestProviderStateIsForAgentsOnly(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s, browser := r.newSession(`{}`), r.signIn()
	agent, person, page := dial(s.agent, "/ws"), dial(s.person, "/ws"), dial(browser.under(v1+s.path), "/ws?regions=1")
	s.agent.post("/activity", `{"id":"a","items":[{"name":"provider_state","payload":{"thought":"unshown"}}]}`).is(200)

	const whole = `{"name":"provider_state","payload":{"thought":"unshown"}}`
	agent.through(2)[1].has(whole)
	s.agent.get("/transcript").ok(`{"events":[{},` + whole + `]}`)
	for _, seen := range []reply{
		person.through(2)[1], page.through(2)[1], dial(s.person, "/ws").through(2)[1],
		s.loggedOnce("provider_state"), s.person.get("/transcript?before=9").each("events")[1],
	} {
		seen.has(`{"seq":2,"name":"provider_state","payload":{"thought":"-"}}`)
	}
	if strings.Contains(browser.get(s.path).is(200).body, "unshown") {
		t.Error("the page shows provider_state")
	}
}

func TestRevokingATokenClosesItsSockets(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.newSession(`{}`)
	token := r.person.post("/tokens", `{"kind":"personal"}`).is(201)
	c := r.nobody.bearing(token.text("token"))
	sockets := []*socket{dial(c, s.path+"/ws"), dial(c, "/inbox/ws")}
	r.person.delete("/tokens/" + token.text("id")).is(204)
	for _, socket := range sockets {
		if err := socket.untilClosed(); websocket.CloseStatus(err) != 4403 {
			t.Errorf("got %v, want close code 4403", err)
		}
	}
}

func TestTheInboxCountsWhatWaits(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	inbox := dial(r.person, "/inbox/ws")
	inbox.next().has(`{"type":"inbox","waiting":0,"runners":[]}`)
	s := r.inReview()
	inbox.untilWaiting(1)
	s.respond("exit_plan_mode", "review", `"approved":true`).is(200)
	inbox.untilWaiting(0)
}
