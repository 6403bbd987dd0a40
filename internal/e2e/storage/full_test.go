//go:build linux

package storage

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
	"planroom/planmode"
)

const fullNotice = "store is full"

// smallStore is a server with a runner, on a store that is soon full.
type smallStore struct {
	*rig.Server
	machine *rig.Machine
	redis   *redistest.Server
}

func onEachSmallStore(t *testing.T, test func(*testing.T, smallStore)) {
	t.Parallel()
	for _, limit := range []string{"disk", "file size", "redis"} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			m := rig.NewMachine(t)
			s := smallStore{machine: m}
			switch limit {
			case "disk":
				s.Server = m.Up("--data", m.SmallDisk(3<<20))
			case "file size":
				s.Server = m.Up()
				rig.Must(t, unix.Prlimit(s.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 3 << 20, Max: 3 << 20}, nil))
			case "redis":
				s.redis = redistest.Start(t, "--maxmemory", "6mb")
				s.Server = m.Up("--redis", s.redis.URL, "--data", "data")
			}
			test(t, s)
		})
	}
}

// fill writes to a new session until not even a short message fits, and returns its id.
func (s smallStore) fill(t *testing.T) string {
	t.Helper()
	agent := s.Admin.NewAgent("Filler")
	id := agent.NewSession(wire.NewSession{}).ID
	for _, size := range []int{100_000, 3000, 10} {
		rig.Eventually(t, "the store to fill", func() bool {
			item := rig.Fields{"name": planmode.EventAssistantMessage, "payload": rig.Fields{"text": strings.Repeat("x", size)}}
			status, err := agent.Try(http.MethodPost, "/sessions/"+id+"/activity", rig.Fields{"id": rand.Text(), "items": []any{item}}, nil)
			if err != nil && (status != http.StatusServiceUnavailable || !strings.Contains(err.Error(), "is full")) {
				t.Fatalf("got %d %v, want 503 and the cause", status, err)
			}
			return err != nil
		})
	}
	if s.redis != nil {
		s.redis.Do("CONFIG", "SET", "maxmemory", "4500kb") // or it has room again whenever its clients' buffers shrink
	}
	return id
}

func awaitRoom(t *testing.T, s *rig.Server) {
	t.Helper()
	rig.Eventually(t, "the store to have room", func() bool {
		return strings.Contains(rig.NewVisitor(t).Get(s.URL+"/readyz").Body, `"ok"`)
	})
}

func TestAFullStoreIsReadAndStoppedAndEmptied(t *testing.T) {
	onEachSmallStore(t, func(t *testing.T, s smallStore) {
		browser, waiting := s.SignIn(s.Admin.NewSignInURL()).Following(), submit(s.Server, "1. Ship it\n")
		plan := "## Step 1: Wait\n\n```sh\necho $$ > pid; exec sleep 600\n```\n"
		running := s.Admin.Propose(plan).SessionID
		s.Admin.In(running).Approve("auto")
		pid := s.machine.AwaitPid("pid")
		token := s.Admin.NewAgent("Doctor").Token
		large := s.fill(t)

		s.Admin.Do(http.MethodPost, "/sessions/"+running+"/cancel", nil, nil)
		rig.AwaitEnd(t, pid)

		// The lists are now behind, and cannot catch up.
		at := "/sessions/" + waiting
		for _, page := range []string{"/", "/inbox", "/search?q=ship", "/people", "/settings", "/new", at, at + "/history", at + "/manage", at + "/delete", "/sessions/" + running} {
			browser.Get(s.URL+page).Expect(http.StatusOK, fullNotice)
		}
		browser.Get(s.URL+"/readyz").Expect(http.StatusOK, `"full"`)
		rig.Contains(t, diagnose(t, s.Server, token), "FAULT  server", fullNotice, "ok     token")

		browser.Post(s.URL+"/sessions/"+large+"/delete", url.Values{"confirm": {large}}).Expect(http.StatusOK)
		awaitRoom(t, s.Server)
		s.Admin.In(waiting).Answer("exit_plan_mode", rig.Fields{"approved": true})
		rig.Lacks(t, browser.Get(s.URL).Expect(http.StatusOK).Body, fullNotice, large)
	})
}

// A renewal takes no new room. If it were let through, commands would run on while nothing about them could be stored.
func TestNoLeaseIsRenewedWhileTheStoreIsFull(t *testing.T) {
	onEachSmallStore(t, func(t *testing.T, s smallStore) {
		agent := s.Admin.NewAgent("Runner")
		var lease wire.Lease
		agent.Do(http.MethodPost, "/runners", wire.Registration{Key: "key", Name: "Runner", Kind: "runbook", Agent: "Runbook"}, &lease)
		s.fill(t)
		if status, err := agent.Try(http.MethodPut, fmt.Sprint("/runners/", lease.RunnerID, "/leases/", lease.Lease), nil, nil); status != http.StatusServiceUnavailable {
			t.Errorf("got %d %v, want 503", status, err)
		}
	})
}

func TestAServerStartsOnAFullDiskAndNoticesRoom(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	disk := m.SmallDisk(3 << 20)
	other := filepath.Join(disk, "other")
	rig.Must(t, os.WriteFile(other, make([]byte, 2<<20), 0o600))
	s := m.Serve("--data", disk)
	id := smallStore{Server: s}.fill(t)
	s.Restart()
	s.Admin.Transcript(id)
	s.SignIn(s.SignInURL()) // or nobody could delete a session
	rig.Contains(t, run(t, m, 0, "export", "--data", disk, "backup"), "1 session,")

	rig.Must(t, os.Remove(other))
	awaitRoom(t, s)
	submit(s, "1. Ship it\n")
}

func TestAFullRedisOfFormat1IsUpgraded(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := rig.NewMachine(t).Serve("--redis", redis.URL)
	id := submit(s, "1. Ship it\n")
	s.Kill()
	const identity = "planroom:{store}:identity"
	redis.Do("SETRANGE", identity, 0, "1")
	redis.Do(append([]any{"DEL"}, redis.Do("KEYS", "planroom:{record:news}:*").([]any)...)...) // which format 1 lacks
	redis.Do("CONFIG", "SET", "maxmemory", 1)

	s.Restart()
	s.Admin.Do(http.MethodDelete, "/sessions/"+id, nil, nil)
	rig.Contains(t, fmt.Sprint(redis.Do("GET", identity)), "2 ")
}
