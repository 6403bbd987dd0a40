package notify

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
	"planroom/internal/wire"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

const (
	title = "Secret title"
	plan  = "# " + title + "\n\n1. Rotate the secret keys\n2. Report\n"
)

// subscribe signs a device in with a link, has it ask for pushes, and returns the server's key.
func subscribe(t *testing.T, server *rig.Server, link string, device *notifytest.Device) string {
	t.Helper()
	v, address := server.SignIn(link), server.URL+"/api/v1/push"
	var status struct {
		PublicKey string `json:"public_key"`
	}
	rig.Must(t, json.Unmarshal([]byte(v.Get(address).Expect(http.StatusOK).Body), &status))
	body, err := json.Marshal(device.Subscription)
	rig.Must(t, err)
	v.Send(http.MethodPut, address, string(body), "Content-Type", "application/json").Expect(http.StatusNoContent)
	return status.PublicKey
}

// review starts a session whose plan waits, and returns its id.
func review(agent *rig.Client) string {
	id := agent.NewSession(wire.NewSession{Title: title, PlanMode: true}).ID
	agent.Call(id, "exit_plan_mode", "review", rig.Fields{"plan": plan})
	return id
}

func await(t *testing.T, r *notifytest.Receiver, requests int) {
	t.Helper()
	rig.Eventually(t, "the receiver to be called", func() bool { return len(r.Requests()) >= requests })
}

// sessionsOf returns the session of each push, having checked that it opens the plan's call and shows nothing of it.
func sessionsOf(t *testing.T, pushes []notifytest.Push) (ids []string) {
	t.Helper()
	for _, push := range pushes {
		id, opensCall := strings.CutSuffix(strings.TrimPrefix(push.URL, "/sessions/"), "?call=review")
		if !opensCall || strings.Contains(strings.ToLower(push.Text), "secret") {
			t.Errorf("the push is %s", push.Text)
		}
		ids = append(ids, id)
	}
	return ids
}
