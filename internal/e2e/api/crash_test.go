package api

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestAReviewSurvivesKillAndAppliesOnce(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.inReview()
	unchanged := s.freeze()
	r.Restart()
	s.call("exit_plan_mode", "review", fmt.Sprintf(`{"plan":%q}`, plan)).ok(`{"state":"pending"}`)
	unchanged()
	dial(r.person, "/inbox/ws").next().has(`{"waiting":1}`)

	held := hold(s, "review")
	approval := s.respond("exit_plan_mode", "review", `"approved":true`).ok(`{"result":{"exited":true}}`)
	(<-held).ok("%s", approval.body)

	// The person never saw that reply, and tries again after another crash.
	unchanged = s.freeze()
	r.Restart()
	s.respond("exit_plan_mode", "review", `"approved":true`).ok("%s", approval.body)
	s.respond("exit_plan_mode", "review", `"approved":false`).refused(409, "already_decided")
	unchanged()
	s.loggedOnce("exit_plan_mode_response")
	s.loggedOnce("plan_mode_exited")
}

func TestWhatWasAcknowledgedSurvivesKill(t *testing.T) {
	t.Parallel()
	r := newRoom(t)
	s := r.newSession(`{}`)
	const writers = 8
	message := func(writer, n int) string { return fmt.Sprintf(`{"id":"%d-%d","text":"%[1]d-%[2]d"}`, writer, n) }

	// Each writer sends until the server dies under it, which the first to reach 20 brings about.
	var acknowledged [writers]int
	atOnce(writers, func(writer int) reply {
		for n := &acknowledged[writer]; ; *n++ {
			if *n == 20 {
				r.Signal(os.Kill)
			}
			if reply := s.person.post("/messages", message(writer, *n)); reply.status != 200 {
				return reply
			}
		}
	})
	r.Restart()

	// What was in flight may or may not be stored. Sent again, it is there once.
	total := 0
	for writer, n := range acknowledged {
		s.person.post("/messages", message(writer, n)).is(200)
		total += n + 1
	}
	events := s.logged("user_message")
	expectSeqs(t, events, 2, total+1)
	var next [writers]int
	for _, event := range events {
		writer := int(event.text("payload.text")[0] - '0')
		event.has(`{"payload":{"text":"%d-%d"}}`, writer, next[writer])
		next[writer]++
	}
	if total < 20 {
		t.Errorf("only %d messages were sent", total)
	}
}

func TestASecondProcessOnTheDataFolderIsTold(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	r := newRoom(t, "--data", data)
	s := r.inReview()

	second := rig.NewMachine(t).Start("serve", "--listen", "127.0.0.1:0", "--data", data)
	status, told := second.Wait(), second.Stderr()
	if status == 0 || !strings.Contains(told, data) || !strings.Contains(told, "another Planroom process") {
		t.Errorf("it exited with %d and said %q", status, told)
	}
	s.respond("exit_plan_mode", "review", `"approved":true`).is(200)
}

func TestTheDataFolderHoldsNoCredential(t *testing.T) {
	t.Parallel()
	data := filepath.Join(t.TempDir(), "data")
	r := newRoom(t, "--data", data)
	personal := r.person.post("/tokens", `{"kind":"personal","name":"a findable name"}`).is(201).text("token")
	agent := strings.TrimPrefix(r.agent.header.Get("Authorization"), "Bearer ")
	link := filepath.Base(r.SignInURL())
	r.Kill()

	var stored strings.Builder
	rig.Must(t, filepath.WalkDir(data, func(file string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(file)
		stored.Write(content)
		return err
	}))
	if !strings.Contains(stored.String(), "a findable name") {
		t.Fatal("the folder cannot be searched as text")
	}
	for _, secret := range []string{rig.AdminToken, personal, agent, link} {
		if strings.Contains(stored.String(), secret) {
			t.Errorf("%s is stored as it is", secret)
		}
	}
}
