//go:build linux

package storage

import (
	"bytes"
	"encoding/binary"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

const restoreAdvice = "planroom import"

// folder is a data folder that holds two sessions. The one named spoilt has a long plan.
type folder struct {
	*rig.Machine
	server       *rig.Server
	dir, file    string
	kept, spoilt string
}

func newFolder(t *testing.T) folder {
	t.Helper()
	t.Parallel()
	f := folder{Machine: rig.NewMachine(t)}
	f.dir = filepath.Join(f.Root, "data")
	f.file, f.server = filepath.Join(f.dir, "planroom.db"), f.Serve()
	f.kept = submit(f.server, "1. Ship it\n")
	f.spoilt = submit(f.server, "1. Wait\n\n"+strings.Repeat("Patiently. ", 2000))
	f.server.Admin.Do(http.MethodGet, "/sessions", nil, nil) // the lists catch up
	return f
}

// zeroPages zeroes, in place, each page of the file that holds text.
func (f folder) zeroPages(t *testing.T, text string) {
	t.Helper()
	data, err := os.ReadFile(f.file)
	rig.Must(t, err)
	file, err := os.OpenFile(f.file, os.O_WRONLY, 0)
	rig.Must(t, err)
	for at, size := 0, os.Getpagesize(); at+size <= len(data); at += size {
		if bytes.Contains(data[at:at+size], []byte(text)) {
			_, err := file.WriteAt(make([]byte, size), int64(at))
			rig.Must(t, err)
		}
	}
	rig.Must(t, file.Close())
}

// zeroFreelists zeroes each page whose header gives its own number and bbolt's kind for a list of free pages.
func (f folder) zeroFreelists(t *testing.T) {
	t.Helper()
	data, err := os.ReadFile(f.file)
	rig.Must(t, err)
	for page, size := 0, os.Getpagesize(); (page+1)*size <= len(data); page++ {
		if header := binary.NativeEndian.AppendUint16(binary.NativeEndian.AppendUint64(nil, uint64(page)), 0x10); bytes.HasPrefix(data[page*size:], header) {
			clear(data[page*size:][:size])
		}
	}
	rig.Must(t, os.WriteFile(f.file, data, 0o600))
}

// longText is only in pages that hold nothing but the long plan.
func longText() string { return strings.Repeat("Patiently. ", 370) }

func damages() map[string]func(*testing.T, folder) {
	return map[string]func(*testing.T, folder){
		"a page of the index": func(t *testing.T, f folder) { f.zeroPages(t, "snapshot") },
		"a page of text":      func(t *testing.T, f folder) { f.zeroPages(t, longText()) },
		"cut short":           func(t *testing.T, f folder) { rig.Must(t, os.Truncate(f.file, 20_000)) },
		"0 bytes":             func(t *testing.T, f folder) { rig.Must(t, os.Truncate(f.file, 0)) },
	}
}

func TestADamagedFileIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	for name, damage := range damages() {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.server.Interrupt()
			damage(t, f)
			before, err := os.ReadFile(f.file)
			rig.Must(t, err)
			rig.Contains(t, run(t, f.Machine, 2, "export", "--data", f.dir, "backup"), f.file, restoreAdvice, "--salvage")
			rig.Contains(t, run(t, f.Machine, 2, "serve", "--data", f.dir, "--listen", "127.0.0.1:0"), f.file, restoreAdvice)
			f.Start("export", "--salvage", "--data", f.dir, "backup").Wait()
			if after, _ := os.ReadFile(f.file); !bytes.Equal(before, after) {
				t.Error("the file changed")
			}
		})
	}
}

func TestDamageUnderARunningServerIsAnOutage(t *testing.T) {
	t.Parallel()
	for name, damage := range damages() {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			token := f.server.Admin.NewAgent("Doctor").Token
			damage(t, f)
			if status, err := f.server.Admin.Try(http.MethodGet, "/sessions/"+f.spoilt+"/transcript", nil, nil); status != http.StatusServiceUnavailable {
				t.Fatalf("got %d %v, want 503", status, err)
			}
			rig.NewVisitor(t).Get(f.server.URL+"/readyz").Expect(http.StatusServiceUnavailable, "damaged")
			if said := diagnose(t, f.server, token); !strings.Contains(said, "damaged") || strings.Contains(said, "Start it") {
				t.Errorf("doctor said:\n%s", said)
			}
			rig.Contains(t, run(t, f.Machine, 2, "export", "--salvage", "--data", f.dir, "backup"), "in use")
			f.server.Interrupt()
			rig.Contains(t, f.server.Stderr(), f.file, restoreAdvice)
			if strings.Contains(f.server.Stderr(), "goroutine ") {
				t.Errorf("the log has a stack dump:\n%.600s", f.server.Stderr())
			}
		})
	}
}

func TestSalvageSavesTheOtherSessions(t *testing.T) {
	f := newFolder(t)
	f.server.Admin.Do(http.MethodPatch, "/sessions/"+f.spoilt, rig.Fields{"title": "The long wait"}, nil)
	f.server.Admin.Do(http.MethodGet, "/sessions", nil, nil)
	f.server.Interrupt()
	f.zeroPages(t, longText())
	rig.Contains(t, run(t, f.Machine, 1, "export", "--salvage", "--data", f.ReadOnly(f.dir), "backup"), "1 session,", f.spoilt, "The long wait")
	run(t, f.Machine, 0, "import", "--data", "restored", "backup")

	admin := f.Serve("--data", "restored").Admin
	admin.In(f.kept).Answer("exit_plan_mode", rig.Fields{"approved": true})
	if status, _ := admin.Try(http.MethodGet, "/sessions/"+f.spoilt, nil, nil); status != http.StatusNotFound {
		t.Errorf("the damaged session answers %d", status)
	}
}

func TestSalvageDisablesThePeopleThatItLost(t *testing.T) {
	f := newFolder(t)
	userID, person := f.server.Admin.NewColleague("Leaver")
	for range 40 { // so that people and their tokens are on different pages
		f.server.Admin.NewAgent("Filler")
	}
	f.server.Interrupt()
	f.zeroPages(t, `"name":"Admin","admin":true`)
	f.zeroPages(t, `"id":"`+userID+`","name":"Leaver"`)
	rig.Contains(t, run(t, f.Machine, 1, "export", "--salvage", "--data", f.dir, "backup"), "2 sessions,", "disabled", userID)
	run(t, f.Machine, 0, "import", "--data", "restored", "backup")

	s := f.Serve("--data", "restored")
	s.SignInURL()
	leaver := person.At(s.URL)
	for _, when := range []string{"disabled", "enabled again"} {
		if status, _ := leaver.Try(http.MethodGet, "/sessions", nil, nil); status != http.StatusUnauthorized {
			t.Errorf("the token of a lost account that is %s got %d", when, status)
		}
		s.Admin.Do(http.MethodPatch, "/users/"+userID, rig.Fields{"disabled": false}, nil)
	}
}

// A file that is cut short often loses both its root and its list of free pages.
func TestSalvageFromPagesOfUnknownAgeRevivesNothing(t *testing.T) {
	f := newFolder(t)
	admin, at := f.server.Admin, "/sessions/"+f.kept
	userID, person := admin.NewColleague("Member")
	admin.Do(http.MethodPut, at+"/members/"+userID, rig.Fields{"role": "approver"}, nil)
	for range 10 { // so that the records are too many to be kept in the root
		admin.NewAgent("Filler")
	}
	var sharing wire.Sharing
	admin.Do(http.MethodGet, at+"/sharing", nil, &sharing)
	owner := sharing.OwnerID
	f.server.Interrupt()
	f.zeroPages(t, "counts")
	f.zeroFreelists(t)
	rig.Contains(t, run(t, f.Machine, 1, "export", "--salvage", "--data", f.dir, "backup"), "2 sessions,", "In doubt: session "+f.kept, `"Member"`)
	run(t, f.Machine, 0, "import", "--data", "restored", "backup")

	s := f.Serve("--data", "restored")
	if status, _ := person.At(s.URL).Try(http.MethodGet, "/sessions", nil, nil); status != http.StatusUnauthorized {
		t.Errorf("a token that may have been revoked got %d", status)
	}
	enable := func(id string) *rig.Client {
		s.Admin.Do(http.MethodPatch, "/users/"+id, rig.Fields{"disabled": false}, nil)
		var token wire.Token
		s.Admin.Do(http.MethodPost, "/tokens", wire.NewToken{Kind: wire.PersonalToken, UserID: id}, &token)
		return rig.NewClient(t, s.URL, token.Token)
	}
	if status, _ := enable(userID).Try(http.MethodGet, at, nil, nil); status != http.StatusNotFound {
		t.Errorf("a member who may have been removed got %d", status)
	}
	if status := enable(owner).Session(f.kept).Plan.Status; status != "cancelled" {
		t.Errorf("a plan that may have been decided is %s", status)
	}
}

func TestExportFromAReadOnlyFolder(t *testing.T) {
	f := newFolder(t)
	readOnly := f.ReadOnly(f.dir)
	if os.WriteFile(filepath.Join(readOnly, "probe"), nil, 0o600) == nil {
		t.Fatal("the folder can be written to")
	}
	rig.Contains(t, run(t, f.Machine, 0, "export", "--data", readOnly, "backup"), "2 sessions,")
	f.server.Interrupt()
	rig.Contains(t, run(t, f.Machine, 0, "export", "--data", readOnly, "backup"), "2 sessions,")
	rig.Contains(t, run(t, f.Machine, 0, "export", "--salvage", "--data", readOnly, "backup"), "2 sessions,")
	rig.Contains(t, run(t, f.Machine, 2, "serve", "--data", readOnly, "--listen", "127.0.0.1:0"), "read-only file system")
}
