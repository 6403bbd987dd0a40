package api

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

const setup = `{"workspace":{"folder":"/shop","repository":"https://example.com/shop.git","branch":"main"},"can":["diff","check","accept","undo","redo"]}`

// evidence reports that the first attempt at the first step added a line to a new file at each path.
func evidence(paths ...string) string {
	files := make([]string, len(paths))
	for i, path := range paths {
		files[i] = fmt.Sprintf(`{"path":%q,"status":"added","additions":1,"deletions":0,`+
			`"edits":[{"to":{"mode":"100644","id":"1"},"hunks":[{"old":1,"new":1,"lines":["+its own line\n"]}]}]}`, path)
	}
	return `{"id":"e1","plan_number":1,"step_id":"p1r1s1","attempt":1,"files":[` + strings.Join(files, ",") + `],` +
		`"outside":[{"path":"notes.txt","status":"modified","additions":2,"deletions":1}],"check":{"command":"make","status":"failed","exit_code":2}}`
}

// strayed returns a session whose first step changed three files, and failed its check.
func (r *room) strayed() session {
	s := r.newSession(`{"plan_mode":true}`)
	s.agent.post("/setup", setup).is(200)
	s.propose("review", "1. Edit `b.go`\n2. Test `c.go`\n")
	s.respond("exit_plan_mode", "review", `"approved":true,"execution":"auto","pause_on_drift":true,"check":"make"`).is(200)
	s.call("next_step", "n1", `{}`).is(200)
	s.person.get("/diff?step=1").ok(`{"files":[],"untracked":"no diff has been reported"}`)
	s.person.get("/diff.patch").refused(409, "wrong_state")
	s.agent.post("/evidence", evidence("b.go", "c.go", "z.go")).is(200)
	s.call("finish_step", "f1", `{"step":1,"status":"completed"}`).is(200)
	return s
}

const strayedFiles = `{"files":[{"path":"z.go","named":"no"},{"path":"b.go","named":"step"},{"path":"c.go","named":"plan"}],"outside":[{"path":"notes.txt"}]}`

func TestADiffIsReadOnDemand(t *testing.T) {
	t.Parallel()
	s := newRoom(t).strayed()
	s.person.get("").ok(`{"workspace":{"folder":"/shop","branch":"main"},"plan":{"execution":"manual","steps":[
		{"status":"failed","diff":{"files":3,"additions":3,"deletions":0,"unplanned":1},"check":{"command":"make","status":"failed","exit_code":2}},{}]}}`)
	for _, query := range []string{"", "?step=1", "?plan=1&step_id=p1r1s1&attempt=1"} {
		s.person.get("/diff" + query).ok(strayedFiles)
		if patch := s.person.get("/diff.patch" + query).is(200).body; strings.Count(patch, "+its own line\n") != 3 || strings.Contains(patch, "notes.txt") {
			t.Errorf("the patch for %q is:\n%s", query, patch)
		}
	}
	for _, path := range []string{"", "/transcript"} {
		if body := s.person.get(path).body; strings.Contains(body, "its own line") || strings.Contains(body, "z.go") {
			t.Errorf("%q carries more than counts: %s", path, body)
		}
	}
	for _, query := range []string{"step=3", "plan=2", "step_id=other", "attempt=1"} {
		s.person.get("/diff?"+query).refused(404, "not_found")
	}
	s.person.get("/diff?step=first").refused(400, "invalid")

	s.call("next_step", "n2", `{}`).is(200)
	s.person.post("/comments", `{"plan_number":1,"revision":1,"running":true,"diff":{"path":"z.go","line":1},"text":"Why?"}`).ok(`{"about":"its own line"}`)
	s.person.post("/steps/1/accept", `{"plan_number":1,"attempt":1}`).ok(`{"plan":{"steps":[{"status":"completed","accepted_by":{"kind":"person"}},{}]}}`)
	s.person.post("/steps/1/accept", `{}`).refused(409, "wrong_state")
	s.person.get("/calls/n2").ok(`{"result":{"action":"accept"}}`)
	s.call("next_step", "n3", `{}`).is(200)
	s.respond("confirm_step", "n3", `"action":"execute"`).is(200)
	s.call("finish_step", "f2", `{"step":2,"status":"failed"}`).is(200)
	if patch := s.person.get("/diff.patch").is(200).body; !strings.HasPrefix(patch, "# Some changes are missing") {
		t.Errorf("step 2 sent no diff, and the plan's patch is:\n%s", patch)
	}
	s.person.get("/transcript").is(200)

	s.person.post("/messages", `{"text":"Another","plan_mode":true}`).is(200)
	s.propose("second", "1. Rest")
	s.person.get("/diff").ok(`{"files":[]}`)
	s.person.get("/diff?plan=1&step=1").ok(strayedFiles)
}

func TestADiffGoesWithItsBackup(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	r := roomAt(t, m.Serve())
	r.agent = r.newAgent()
	s := r.strayed()
	file, data := filepath.Join(t.TempDir(), "backup"), filepath.Join(t.TempDir(), "data")
	m.Env = append(m.Env, "PLANROOM_CHECK=make test") // which is a runner's, and no concern of import's
	for _, args := range [][]string{{"export", "--data", filepath.Join(m.Root, "data"), file}, {"import", "--data", data, file}} {
		if p := m.Start(args...); p.Wait() != 0 {
			t.Fatalf("%s: %s", args[0], p.Stderr())
		}
	}
	r.movedTo(m.Serve("--data", data)).session(s.id).person.get("/diff").ok(strayedFiles)
}
