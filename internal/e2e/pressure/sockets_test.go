//go:build linux

package pressure

import (
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/quota"
)

func TestReadersThatStopReadingAreDropped(t *testing.T) { onEachStore(t, stallReaders) }

func stallReaders(t *testing.T, r *room) {
	readers, messages := size(80, 1000), size(40, 200)
	// Each may hold the frame that it is stuck in, but not the megabytes that follow:
	// at either size, a queue for each would be over twice the bound.
	boundMemory(t, r.Process, size(128, 768))
	var seq atomic.Uint64
	r.follow(r.client(rig.AdminToken), &seq)
	token := newToken(r.Admin)
	for range readers {
		r.watch(token)
	}
	r.awaitSockets(readers + 1)

	for i := range messages {
		_, err := r.say(strconv.Itoa(i), strings.Repeat("x", 100_000))
		rig.Must(t, err)
	}
	othersWork(t, r.Admin)
	head := r.Admin.Session(r.id).Seq
	rig.Eventually(t, "the good reader to have every event", func() bool { return seq.Load() == head })
	r.awaitSockets(1)
}

func TestDownloadsThatStallAreFew(t *testing.T) {
	r, readers := newRoom(t), size(20, 1000)
	boundMemory(t, r.Process, size(256, 768))
	for i := range size(8, 20) {
		_, err := r.say(strconv.Itoa(i), strings.Repeat("x", planmode.MaxMessage))
		rig.Must(t, err)
	}
	token, conns := newToken(r.Admin), make([]net.Conn, readers)
	for i := range conns {
		conns[i] = r.open(http.MethodGet, wire.Prefix+"/sessions/"+r.id+"/transcript", token, "")
	}
	statuses := map[string]int{}
	for _, conn := range conns {
		line := make([]byte, len("HTTP/1.1 200"))
		_, err := io.ReadFull(conn, line)
		rig.Must(t, err)
		statuses[string(line[len("HTTP/1.1 "):])]++
	}
	if statuses["200"] != quota.Downloads || statuses["429"] != readers-quota.Downloads {
		t.Errorf("got %v, want %d to be answered and the rest refused", statuses, quota.Downloads)
	}
	r.Admin.Transcript(r.id)
	othersWork(t, r.Admin)
}

func TestEveryoneReconnectsAtOnce(t *testing.T) { onEachStore(t, reconnect) }

func reconnect(t *testing.T, r *room) {
	seqs := make([]atomic.Uint64, size(200, 10_000))
	var session client.Session
	for i := range seqs {
		if i%(quota.Held/2) == 0 {
			session = r.client(r.newMember().Token)
		}
		r.follow(session, &seqs[i])
	}
	r.awaitSockets(len(seqs))

	r.Restart()
	r.agent = r.agent.At(r.URL) // its pool may still hold a connection to the old process
	began := time.Now()
	boundMemory(t, r.Process, size(128, 768))
	_, err := r.say("after", "Welcome back")
	rig.Must(t, err)
	othersWork(t, r.Admin)
	head := r.Admin.Session(r.id).Seq
	rig.Eventually(t, "everyone to catch up", func() bool {
		for i := range seqs {
			if seqs[i].Load() != head {
				return false
			}
		}
		return true
	})
	t.Logf("%d clients had caught up %v after the restart", len(seqs), time.Since(began).Round(time.Millisecond))
}
