package api

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
)

// exits ends the test unless a process has the status, and says something on standard error.
func exits(t *testing.T, p *rig.Process, status int, says string) *rig.Process {
	t.Helper()
	if got := p.Wait(); got != status || !strings.Contains(p.Stderr(), says) {
		t.Fatalf("exit status %d with %q, want %d with %q", got, p.Stderr(), status, says)
	}
	return p
}

func TestEverythingMovesFromBoltToRedisAndBack(t *testing.T) {
	t.Parallel()
	redis, m := redistest.Start(t), rig.NewMachine(t)
	first, last, file := filepath.Join(m.Root, "first"), filepath.Join(m.Root, "last"), filepath.Join(m.Work, "backup")
	r := newRoom(t, "--data", first)
	browser, s, archived := r.signIn(), r.inReview(), r.newSession(`{}`)
	archived.person.post("/archive", "").is(200)
	s.respond("exit_plan_mode", "review", `"approved":false,"feedback":"Shorter, <b>é</b>"`).is(200)
	second := fmt.Sprintf(`{"plan":%q}`, plan+"\nAnd be brief.\n")
	s.call("exit_plan_mode", "second", second).ok(`{"state":"pending"}`)
	s.say("batch", 3)
	facts, log := s.person.get("/transcript/plan").is(200).body, s.person.get("/transcript").is(200).body
	head := dial(s.person, "/ws").next()

	unchanged := func(r *room) {
		t.Helper()
		s, browser := r.session(s.id), browser
		s.say("batch", 3) // retry keys and calls are remembered
		s.call("exit_plan_mode", "second", second).ok(`{"state":"pending"}`)
		if got := s.person.get("/transcript/plan").body; got != facts {
			t.Fatalf("the facts are\n%s\nwant\n%s", got, facts)
		}
		if got := s.person.get("/transcript").body; got != log {
			t.Fatalf("the log is\n%s\nwant\n%s", got, log)
		}
		dial(s.person, "/ws").next().has("%s", head.body)
		dial(r.person, "/inbox/ws").next().has(`{"waiting":1}`)
		r.person.get("/sessions").ok(`{"sessions":[{"id":%q}]}`, s.id)
		r.person.get("/sessions?archived=true").ok(`{"sessions":[{"id":%q}]}`, archived.id)
		browser.base = r.URL
		browser.get(s.path).is(200)
	}
	r.Restart() // which also leaves a dead socket behind
	unchanged(r)

	exits(t, m.Start("export", file, "--data", first), 0, "Exported 2 sessions")
	exits(t, m.Start("import", file, "--redis", redis.URL), 0, "Imported 2 sessions")
	unchanged(r.movedTo(m.Serve("--redis", redis.URL)))
	exits(t, m.Start("import", file, "--redis", redis.URL), 2, "not empty")

	piped := exits(t, m.Start("export", "-", "--redis", redis.URL), 0, "Exported 2 sessions").Stdout()
	exits(t, m.StartWithInput(piped, "import", "-", "--data", last), 0, "Imported 2 sessions")
	r = r.movedTo(m.Serve("--data", last))
	unchanged(r)

	s = r.session(s.id)
	held := hold(s, "second")
	s.respond("exit_plan_mode", "second", `"approved":true`).is(200)
	(<-held).ok(`{"result":{"exited":true}}`)
}

// The fixture was written by the first release that had export. It must never be changed.
func TestABackupOfVersion1IsStillImported(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs("testdata/backup-1.jsonl")
	rig.Must(t, err)
	m := rig.NewMachine(t)
	data := "--data=" + filepath.Join(m.Root, "restored")
	exits(t, m.Start("import", fixture, data, "--check"), 0, "sound")
	exits(t, m.Start("export", "copy", data), 2, "no store")
	exits(t, m.Start("import", fixture, data), 0, "Imported 1 session")
	exits(t, m.Start("export", "copy", data), 0, "Exported 1 session") // with no server running

	r := roomAt(t, m.Serve("--data", filepath.Join(m.Root, "restored")))
	admin, person := r.Admin, r.person
	id := person.get("/sessions").ok(`{"sessions":[{"title":"Report on sales"}]}`).each("sessions")[0].text("id")
	admin.In(id).Answer("exit_plan_mode", rig.Fields{"approved": true})
	person.get("/sessions/" + id + "/transcript/plan").ok(`{"plans":[{"review":{"state":"rejected"}},{"review":{"state":"approved"}}]}`)
}

func TestOnlyAWriterStampsAnOlderStore(t *testing.T) {
	t.Parallel()
	const key = "planroom:{store}:identity"
	fixture, err := filepath.Abs("testdata/backup-1.jsonl")
	rig.Must(t, err)
	redis, m := redistest.Start(t), rig.NewMachine(t)
	leaves := func(want, what string, run func()) {
		t.Helper()
		redis.Do("SET", key, "1 ID")
		run()
		if got := redis.Do("GET", key); got != want {
			t.Errorf("%s left the identity %q, want %q", what, got, want)
		}
	}
	leaves("2 ID", "an import", func() { exits(t, m.Start("import", fixture, "--redis", redis.URL), 0, "Imported") })
	leaves("1 ID", "a refused import", func() { exits(t, m.Start("import", fixture, "--redis", redis.URL), 2, "not empty") })
	leaves("1 ID", "an export", func() { exits(t, m.Start("export", "copy", "--redis", redis.URL), 0, "Exported") })
	leaves("1 ID", "a failed start", func() { exits(t, m.Start("serve", "--listen", redis.Addr, "--redis", redis.URL), 2, "in use") })
	leaves("2 ID", "a server", func() { m.Serve("--redis", redis.URL) })
}

func TestANamedFolderWinsOverTheVariableForRedis(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs("testdata/backup-1.jsonl")
	rig.Must(t, err)
	m := rig.NewMachine(t)
	m.Env = append(m.Env, "PLANROOM_REDIS="+redistest.Start(t).URL)
	exits(t, m.Start("import", fixture, "--data", "restored"), 0, "Imported 1 session")
	exits(t, m.Start("export", "copy"), 2, "the store is empty")
	exits(t, m.Start("export", "copy", "--data", "restored"), 0, "Exported 1 session")
}

func TestADamagedBackupWritesNothing(t *testing.T) {
	t.Parallel()
	whole, err := os.ReadFile("testdata/backup-1.jsonl")
	rig.Must(t, err)
	m := rig.NewMachine(t)
	data := filepath.Join(m.Root, "data")
	exits(t, m.StartWithInput(string(whole[:len(whole)-9]), "import", "-", "--data", data), 2, "damaged")
	exits(t, m.Start("import", m.WriteFile("edited", strings.Replace(string(whole), "sales", "seals", 1)), "--data", data), 2, "checksum")
	if _, err := os.Stat(data); !os.IsNotExist(err) {
		t.Errorf("the data folder was made: %v", err)
	}
}

func TestAKilledImportIsNotServedAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	fixture, err := filepath.Abs("testdata/backup-1.jsonl")
	rig.Must(t, err)
	redis, m := redistest.Start(t), rig.NewMachine(t)
	link := rig.NewProxy(t, redis.Addr)
	cut := link.CutAfter("session_created")
	importing := m.Start("import", fixture, "--redis", "redis://"+link.Addr)
	rig.Eventually(t, "the import's first append", cut)
	importing.Kill()

	exits(t, m.Start("serve", "--listen", "127.0.0.1:0", "--redis", redis.URL), 2, "has not finished")
	exits(t, m.Start("import", fixture, "--redis", redis.URL), 0, "Imported 1 session")
	var page struct{ Sessions []rig.Fields }
	if m.Serve("--redis", redis.URL).Admin.Do("GET", "/sessions", nil, &page); len(page.Sessions) != 1 {
		t.Errorf("the sessions are %v, want the one", page.Sessions)
	}
}
