package api

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

var record = flag.String("record", "", "write the data folder of the present format to this new `zip` file")

// publicURL keeps the port of the day out of the recorded replies.
const publicURL = "https://planroom.example"

// recording is what a fixture holds beside its data folder.
type recording struct {
	// The tokens are good for that folder alone.
	PersonalToken string `json:"personal_token"`
	AgentToken    string `json:"agent_token"`
	// InReview and HalfRun are the ids of sessions.
	InReview string `json:"in_review"`
	HalfRun  string `json:"half_run"`
	// Replies are what the release that wrote the folder answered, by path.
	Replies map[string]json.RawMessage `json:"replies"`
}

// Each fixture is a data folder as a release left it. Never record one again:
// when this fails, people's folders would stop opening too.
func TestEveryStoredFormatOpensWhole(t *testing.T) {
	t.Parallel()
	for _, fixture := range []string{"testdata/format1.zip", "testdata/format2.zip"} {
		dir := t.TempDir()
		archive, err := zip.OpenReader(fixture)
		rig.Must(t, err)
		rig.Must(t, os.CopyFS(dir, archive))
		rig.Must(t, archive.Close())
		data, err := os.ReadFile(filepath.Join(dir, "recording.json"))
		rig.Must(t, err)
		var then recording
		rig.Must(t, json.Unmarshal(data, &then))

		r := newRoom(t, "--data", filepath.Join(dir, "data"), "--public-url", publicURL)
		r.person, r.agent = r.nobody.bearing(then.PersonalToken), r.nobody.bearing(then.AgentToken)
		for path, body := range then.Replies {
			r.person.get(path).ok("%s", body)
		}
		dial(r.person, "/inbox/ws").next().has(`{"waiting":2}`)
		finishReview(r.session(then.InReview))
		finishRun(r.session(then.HalfRun))
	}
}

func finishReview(s session) {
	unchanged := s.freeze()
	s.call("exit_plan_mode", "review", fmt.Sprintf(`{"plan":%q}`, plan)).ok(`{"result":{"exited":false}}`)
	s.respond("exit_plan_mode", "review", `"approved":false,"feedback":"Shorter"`).is(200)
	s.respond("exit_plan_mode", "review", `"approved":true`).refused(409, "already_decided")
	s.person.post("/messages", `{"id":"m1","text":"In one step, please"}`).is(200)
	unchanged()
	s.respond("exit_plan_mode", "shorter", `"approved":true`).ok(`{"result":{"exited":true,"plan":"1. Do it all"}}`)
	s.person.get("/transcript/plan").ok(`{"plans":[{"review":{"state":"rejected"}},{"review":{"state":"approved"}}]}`)
}

func finishRun(s session) {
	unchanged := s.freeze()
	s.say("work", 2)
	unchanged()
	seq := s.person.get("").number("seq")
	expectSeqs(s.person.t, dial(s.person, "/ws").through(seq), 1, seq)
	s.respond("confirm_step", "n2", `"action":"execute_auto"`).ok(`{"result":{"step":{"number":2},"attempt":1}}`)
	s.call("finish_step", "f2", `{"step":2,"status":"completed"}`).is(200)
	s.call("next_step", "n3", `{}`).ok(`{"result":{"step":{"number":3}}}`)
	s.call("finish_step", "f3", `{"step":3,"status":"completed"}`).is(200)
	s.person.get("").ok(`{"plan":{"status":"completed","steps":[{"status":"completed","summary":"12 orders"},{},{}]}}`)
}

// When the stored format gets a new version, add its fixture:
//
//	go test ./internal/e2e/api -run RecordStoredFormat -record testdata/format3.zip
func TestRecordStoredFormat(t *testing.T) {
	if *record == "" {
		t.Skip("skipped: this only makes a fixture, and -record names none")
	}
	dir := t.TempDir()
	r := newRoom(t, "--data", filepath.Join(dir, "data"), "--public-url", publicURL)
	now := recording{
		PersonalToken: r.person.post("/tokens", `{"kind":"personal"}`).is(201).text("token"),
		AgentToken:    r.person.post("/tokens", `{"kind":"agent"}`).is(201).text("token"),
		Replies:       map[string]json.RawMessage{},
	}
	r.agent = r.nobody.bearing(now.AgentToken)

	review := r.inReview()
	review.respond("exit_plan_mode", "review", `"approved":false,"feedback":"Shorter"`).is(200)
	review.person.post("/messages", `{"id":"m1","text":"In one step, please"}`).is(200)
	review.call("exit_plan_mode", "shorter", `{"plan":"1. Do it all","path":"PLAN.md"}`).is(200)

	run := r.approved("manual")
	run.agent.post("/setup", setup).is(200)
	run.call("next_step", "n1", `{}`).is(200)
	run.respond("confirm_step", "n1", `"action":"execute"`).is(200)
	run.agent.post("/activity", `{"id":"out","items":[{"name":"step_output","payload":{"text":"12\n"}}]}`).is(200)
	run.agent.post("/evidence", strings.Replace(evidence("a.go"), `"failed","exit_code":2`, `"passed","exit_code":0`, 1)).is(200)
	run.call("finish_step", "f1", `{"step":1,"status":"completed","summary":"12 orders"}`).is(200)
	run.call("next_step", "n2", `{}`).is(200)
	run.say("work", 2) // routine events, which leave the snapshot behind the log

	undone := r.strayed()
	undone.undo(1, `"status":"done"`)
	runner, _ := r.newRunner("desktop")
	handed := r.session(transfer(r.person, undone, runner, "").is(201).text("id"))
	handed.person.post("/cancel", `{}`).is(200)

	now.InReview, now.HalfRun = review.id, run.id
	paths := []string{"/me", "/sessions", run.path + "/calls/n1", run.path + "/diff", run.path + "/diff?step=1",
		undone.path, undone.path + "/transcript", undone.path + "/diff", handed.path + "/transcript"}
	for _, s := range []session{review, run} {
		paths = append(paths, s.path, s.path+"/transcript", s.path+"/transcript/plan", s.path+"/calls/review")
	}
	for _, path := range paths {
		now.Replies[path] = json.RawMessage(r.nobody.bearing(now.PersonalToken).get(path).is(200).body)
	}
	r.Interrupt() // a kill would leave the socket for backups, which no archive can hold

	data, err := json.MarshalIndent(now, "", "\t")
	rig.Must(t, err)
	rig.Must(t, os.WriteFile(filepath.Join(dir, "recording.json"), data, 0o600))
	file, err := os.OpenFile(*record, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	rig.Must(t, err)
	archive := zip.NewWriter(file)
	rig.Must(t, archive.AddFS(os.DirFS(dir)))
	rig.Must(t, archive.Close())
	rig.Must(t, file.Close())
}
