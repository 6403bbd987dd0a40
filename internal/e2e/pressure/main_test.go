//go:build linux

package pressure

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
	"planroom/planmode"
)

var (
	full  = flag.Bool("full", false, "run each case at its full size, and imply -redis")
	redis = flag.Bool("redis", false, "run the cases in which the store matters on Redis too")
)

func TestMain(m *testing.M) { rig.Main(m) }

func size[T any](small, large T) T {
	if *full {
		return large
	}
	return small
}

// room is a server, with an agent and a session of that agent's.
type room struct {
	*rig.Server
	t     *testing.T
	agent *rig.Client
	id    string
}

func newRoom(t *testing.T, flags ...string) *room {
	t.Helper()
	t.Parallel()
	return openRoom(t, flags...)
}

// onEachStore runs a test in a room on the embedded store and, if asked to, in one on Redis.
func onEachStore(t *testing.T, test func(*testing.T, *room), flags ...string) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, openRoom(t, flags...)) })
	if *full || *redis {
		t.Run("redis", func(t *testing.T) { test(t, openRoom(t, append(flags, "--redis", redistest.Start(t).URL)...)) })
	}
}

func openRoom(t *testing.T, flags ...string) *room {
	t.Helper()
	r := &room{Server: rig.NewMachine(t).Serve(append(flags, "--metrics-token", rig.AdminToken)...), t: t}
	r.agent = r.Admin.NewAgent("Busy").Pooled()
	r.id = r.agent.NewSession(wire.NewSession{PlanMode: true}).ID
	return r
}

// newToken returns another personal token of a client's person.
func newToken(person *rig.Client) string {
	var token wire.Token
	person.Do(http.MethodPost, "/tokens", wire.NewToken{Kind: wire.PersonalToken}, &token)
	return token.Token
}

// newMember adds a person, who may edit and approve in the room's session.
func (r *room) newMember() *rig.Client {
	id, member := r.Admin.NewColleague("Member " + rand.Text())
	r.Admin.Do(http.MethodPut, "/sessions/"+r.id+"/members/"+id, rig.Fields{"role": planmode.Editor}, nil)
	return member
}

// client returns the room's session as Planroom's own agents reach it.
func (r *room) client(token string) client.Session {
	c, err := client.New(r.URL, token)
	rig.Must(r.t, err)
	return c.Session(r.id)
}

func (r *room) say(id, text string) (status int, err error) {
	item := rig.Fields{"name": planmode.EventAssistantMessage, "payload": rig.Fields{"text": text}}
	return r.agent.Try(http.MethodPost, "/sessions/"+r.id+"/activity", rig.Fields{"id": id, "items": []any{item}}, nil)
}

// follow reads the session until the test ends, and keeps seq at the last event that came in order.
func (r *room) follow(session client.Session, seq *atomic.Uint64) {
	var reading sync.WaitGroup
	r.t.Cleanup(reading.Wait)
	reading.Go(func() {
		err := session.Follow(r.t.Context(), &client.Position{}, func(e planmode.Event) error {
			if !seq.CompareAndSwap(e.Seq-1, e.Seq) {
				return fmt.Errorf("event %d came after %d", e.Seq, seq.Load())
			}
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			r.t.Errorf("a reader gave up: %v", err)
		}
	})
}

func (r *room) awaitSockets(n int) {
	r.t.Helper()
	r.AwaitMetric(rig.AdminToken, fmt.Sprint("planroom_sockets ", n))
}

const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"

func (r *room) watch(token string) net.Conn {
	return r.open(http.MethodGet, wire.Prefix+"/sessions/"+r.id+"/ws", token, upgrade)
}

// open sends the head of a request, with a token unless that is empty. The connection
// has a real network's segments, since loopback's would let the kernel buffer megabytes for each.
func (r *room) open(method, path, token, headers string) net.Conn {
	r.t.Helper()
	dialer := net.Dialer{Control: func(_, _ string, raw syscall.RawConn) (err error) {
		control := raw.Control(func(fd uintptr) { err = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400) })
		return errors.Join(control, err)
	}}
	conn, err := dialer.Dial("tcp", r.Addr)
	rig.Must(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	rig.Must(r.t, conn.SetDeadline(time.Now().Add(rig.Patience)))
	if token != "" {
		headers += "Authorization: Bearer " + token + "\r\n"
	}
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", method, path, r.Addr, headers)
	rig.Must(r.t, err)
	return conn
}

func answer(t *testing.T, conn net.Conn) (status int, body string) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	rig.Must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	rig.Must(t, err)
	return response.StatusCode, string(data)
}

// othersWork takes a plan from another agent to its approval. No request may fail.
func othersWork(t *testing.T, person *rig.Client) {
	t.Helper()
	began := time.Now()
	agent := person.NewAgent("Bystander")
	decide(t, person, agent, agent.NewSession(wire.NewSession{PlanMode: true}).ID)
	t.Logf("meanwhile, a new agent's plan was submitted and approved in %v", time.Since(began).Round(time.Millisecond))
}

func decide(t *testing.T, person, agent *rig.Client, id string) {
	t.Helper()
	agent.Call(id, "exit_plan_mode", "review", rig.Fields{"plan": "1. Ship it\n"})
	person.In(id).Answer("exit_plan_mode", rig.Fields{"approved": true})
	if call := agent.AwaitResult(id, "review"); call.Result["exited"] != true {
		t.Errorf("the agent was told %+v", call)
	}
}

// boundMemory fails the test if a process, from now on, has more than so many
// MiB of its own. The store's mapped file, which the kernel can drop, is left out.
func boundMemory(t *testing.T, p *rig.Process, most int) {
	var sampling sync.WaitGroup
	peak := 0
	sampling.Go(func() {
		for t.Context().Err() == nil {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid())) // no reading at all fails below
			_, rest, _ := strings.Cut(string(status), "RssAnon:")
			var kib int
			_, _ = fmt.Sscan(rest, &kib)
			peak = max(peak, kib>>10)
			<-time.After(20 * time.Millisecond)
		}
	})
	t.Cleanup(func() {
		sampling.Wait()
		t.Logf("peak memory: %d MiB", peak)
		if peak == 0 || peak > most {
			t.Errorf("want a peak of 1 to %d MiB", most)
		}
	})
}
