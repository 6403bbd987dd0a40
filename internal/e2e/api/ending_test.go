package api

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

func (r reply) says(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("no %q in:\n%s", text, r.body)
		}
	}
	return r
}

// undo has the latest attempt at a step of revision 1 undone, with an outcome such as `"status":"done"`.
func (s session) undo(step int, outcome string) {
	asked := s.person.post(fmt.Sprintf("/steps/%d/undo", step), `{}`).is(200)
	s.agent.post("/undo", fmt.Sprintf(`{"seq":%d,"plan_number":1,"step_id":"p1r1s%d","first_attempt":%d,"last_attempt":%d,%s}`,
		asked.number("undo.asked.seq"), step, asked.number("undo.first_attempt"), asked.number("undo.last_attempt"), outcome)).is(200)
}

func TestAnUndoIsToldEverywhereAndOutlastsABackup(t *testing.T) {
	t.Parallel()
	m := rig.NewMachine(t)
	r := roomAt(t, m.Serve())
	r.agent = r.newAgent()
	s := r.strayed()
	s.person.get("/pull-request.md").refused(409, "wrong_state")
	s.person.post("/steps/1/accept", `{}`).is(200)
	s.call("next_step", "n2", `{}`).is(200)
	s.respond("confirm_step", "n2", `"action":"execute"`).is(200)
	second := strings.NewReplacer(`"e1"`, `"e2"`, "p1r1s1", "p1r1s2", `"failed","exit_code":2`, `"passed","exit_code":0`)
	s.agent.post("/evidence", second.Replace(evidence("taken-back.go"))).is(200)
	s.call("finish_step", "f2", `{"step":2,"status":"completed"}`).is(200)
	s.person.get("/pull-request.md").is(200).says("taken-back.go", "The last check, `make`, **passed** with exit code 0.")
	s.undo(2, `"status":"refused","reason":"Files have changed since.","paths":["taken-back.go"]`)

	// What an undo goes back to is stored apart from the log, so it is the copy that is undone.
	file, data := filepath.Join(t.TempDir(), "backup"), filepath.Join(t.TempDir(), "data")
	for _, args := range [][]string{{"export", "--data", filepath.Join(m.Root, "data"), file}, {"import", "--data", data, file}} {
		if p := m.Start(args...); p.Wait() != 0 {
			t.Fatalf("%s: %s", args[0], p.Stderr())
		}
	}
	before := s.person.get("/record/1").is(200).body
	r = r.movedTo(m.Serve("--data", data))
	s = r.session(s.id)
	if after := s.person.get("/record/1").is(200).body; after != before {
		t.Errorf("the record was %s, and is now %s", before, after)
	}
	s.undo(2, `"status":"done","kept":"/kept"`)
	s.person.get("/pull-request.md").refused(409, "wrong_state")
	s.call("next_step", "n3", `{}`).is(200)
	s.person.post("/steps/1/redo", `{"feedback":"Leave z.go alone, @all."}`).is(200)
	s.call("finish_step", "f3", `{"step":1,"status":"failed"}`).is(200)
	s.call("next_step", "n4", `{}`).is(200)
	s.respond("confirm_step", "n4", `"action":"skip"`).is(200)
	s.person.post("/cancel", `{}`).is(200)
	s.person.post("/messages", `{"text":"Another","plan_mode":true}`).is(200)
	s.propose("second", "1. Rest")
	s.person.post("/cancel", `{}`).is(200)

	s.person.get("/record/1").ok(`{"status":"cancelled","diff":{"files":3},"steps":[
		{"status":"skipped"},{"status":"pending","attempts":[{"diff":{"files":1},"undone_by":{"kind":"person"}}]}]}`)
	title := s.person.get("").text("title")
	r.person.finds("q=Test&status=cancelled", title+"/1 cancelled")
	r.person.finds("status=completed")
	for _, path := range []string{"/record/1", "/record/1/download?format=md"} {
		r.signIn().get("/sessions/"+s.id+path).is(200).says(
			"asked to undo step 2 (attempt 1), which was refused and changed no file", "Files have changed since.", "“taken-back.go”",
			"undid step 2 (attempt 1)", "/kept", "Undone by Admin, and left out of the totals.", "asked for another attempt at step 1", "Leave z.go alone",
		)
	}

	s.person.get("/pull-request.md").refused(409, "wrong_state")
	s.person.get("/pull-request.md?plan=3").refused(404, "not_found")
	s.person.get("/pull-request.md?plan=first").refused(400, "invalid")
	const approved = "1. Edit `b.go`\n2. Test `c.go`\n"
	text := s.person.get("/pull-request.md?plan=1").is(200).says(
		"The plan was cancelled", "/sessions/"+s.id+">", "```markdown\n"+approved+"```", "2. **Undone:** Test `c.go`",
		"was approved by **Admin**", fmt.Sprintf("SHA-256: `%x`", sha256.Sum256([]byte(approved))), "No check ran on the result.",
		"1 file changed that the plan does not name:\n  - `z.go` (added)\n", "failed, and was **accepted** by Admin", "was **undone** by Admin",
		"another attempt by Admin: “Leave z.go alone, `@all.`”", "was **skipped** by Admin", "1 file changed **outside any step**", "Step 1 (Edit `b.go`) was **not tracked**",
	).body
	if strings.Contains(text, "taken-back.go") || strings.Contains(text, "notes.txt") {
		t.Errorf("it names an undone file, or one from outside any step:\n%s", text)
	}
}
