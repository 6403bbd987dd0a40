package api

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/planmode"
)

// attachment is the body that attaches one file to a plan.
func attachment(plan, path, text string) string {
	return fmt.Sprintf(`{"plan_sha256":%q,"files":[{"path":%q,"text":%q}]}`, planmode.TextSum(plan), path, text)
}

func (s session) proposeWith(id, plan, text string) {
	s.agent.post("/source", attachment(plan, "a.go", text)).is(200)
	s.propose(id, plan)
}

func TestEachRevisionKeepsItsFilesApartFromTheLog(t *testing.T) {
	t.Parallel()
	redis, m := redistest.Start(t), rig.NewMachine(t)
	data, backup := filepath.Join(m.Root, "data"), filepath.Join(m.Work, "backup")
	r := newRoom(t, "--data", data)
	s := r.newSession(`{"plan_mode":true}`)
	s.person.get("/source?path=a.go").refused(404, "not_found")
	s.proposeWith("first", "1. Edit `a.go`", "<script>old words</script>")
	s.respond("exit_plan_mode", "first", `"approved":false`).is(200)
	s.proposeWith("second", "1. Mend `a.go`", "new words")
	s.respond("exit_plan_mode", "second", `"approved":true,"plan":"1. Mend a.go:1 well"`).is(200)

	stored := func(s session) {
		t.Helper()
		for query, want := range map[string]string{"&plan=1&revision=1": "<script>old words</script>", "&revision=2": "new words", "": "new words"} {
			if got := s.person.get("/source?path=a.go" + query).is(200); got.body != want || got.header.Get("Content-Type") != "text/plain; charset=utf-8" {
				t.Errorf("%q gives %q as %s, want %q", query, got.body, got.header.Get("Content-Type"), want)
			}
		}
		state := s.person.get("").ok(`{"plan":{"revision":3,"files":[{"path":"a.go"}]}}`)
		if all := state.body + s.person.get("/transcript").body + s.person.get("/transcript/plan").body; strings.Contains(all, " words") {
			t.Errorf("a file's text is in the state or the log: %s", all)
		}
	}
	stored(s)
	for _, query := range []string{"path=b.go", "path=a.go&revision=4", "path=a.go&plan=2&revision=1"} {
		s.person.get("/source?"+query).refused(404, "not_found")
	}
	for _, query := range []string{"", "path=a.go&revision=x", "path=a.go&plan=2"} {
		s.person.get("/source?"+query).refused(400, "invalid")
	}
	// Another session's readers cannot reach a text by attaching its path.
	r.inReview().person.get("/source?path=a.go").refused(404, "not_found")

	exits(t, m.Start("export", backup, "--data", data), 0, "Exported 2 sessions")
	exits(t, m.Start("import", backup, "--redis", redis.URL), 0, "Imported 2 sessions")
	s = r.movedTo(m.Serve("--redis", redis.URL)).session(s.id)
	stored(s)

	exported := func() bool {
		return strings.Contains(exits(t, m.Start("export", "-", "--redis", redis.URL), 0, "Exported").Stdout(), "old words")
	}
	if !exported() {
		t.Fatal("an export does not show the file's text")
	}
	s.person.delete("").is(204)
	s.person.get("/source?path=a.go").refused(404, "not_found")
	rig.Eventually(t, "the files to be erased", func() bool { return !exported() })
}
