package notify

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

// replicas starts two that may push to the devices.
func replicas(t *testing.T, devices ...*notifytest.Device) (a, b *rig.Server) {
	t.Helper()
	flags := []string{"--redis", redistest.Start(t).URL}
	for _, device := range devices {
		flags = append(flags, "--push-service", device.URL)
	}
	return rig.NewMachine(t).Serve(flags...), rig.NewMachine(t).Serve(flags...)
}

func TestTwoReplicasPushOncePerCall(t *testing.T) {
	t.Parallel()
	phone, teammates, disabled := notifytest.NewDevice(t), notifytest.NewDevice(t), notifytest.NewDevice(t)
	a, b := replicas(t, phone, teammates, disabled)
	var teammate, leaver wire.Invitation
	a.Admin.Do("POST", "/users", rig.Fields{"name": "Teammate"}, &teammate)
	a.Admin.Do("POST", "/users", rig.Fields{"name": "Leaver"}, &leaver)
	key := subscribe(t, a, a.Admin.NewSignInURL(), phone)
	if other := subscribe(t, b, teammate.SignInURL, teammates); other != key {
		t.Fatalf("the replicas have the keys %s and %s", key, other)
	}
	subscribe(t, a, leaver.SignInURL, disabled)
	a.Admin.Do("PATCH", "/users/"+leaver.ID, rig.Fields{"disabled": true}, nil)
	if status, _ := a.Admin.Try("PUT", "/push", phone.Subscription, nil); status != http.StatusForbidden {
		t.Errorf("a token's subscription got %d", status)
	}

	agent := a.Admin.NewAgent("Agent")
	var all, shared []string
	for i := range 20 {
		id := review(agent.At([]string{a.URL, b.URL}[i%2]))
		if all = append(all, id); i < 5 {
			b.Admin.Do("PUT", "/sessions/"+id+"/team", rig.Fields{"role": "approver"}, nil)
			shared = append(shared, id)
		}
	}
	await(t, phone.Receiver, len(all))
	await(t, teammates.Receiver, len(shared))
	a.Interrupt()
	b.Interrupt()
	for device, want := range map[*notifytest.Device][]string{phone: all, teammates: shared, disabled: nil} {
		got := sessionsOf(t, device.Pushes(key))
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

// awaitFrame waits for a frame that holds text, and leaves the socket open.
func awaitFrame(t *testing.T, conn *websocket.Conn, text string) {
	t.Helper()
	var seen atomic.Bool
	go func() { // a socket answers pings only while it is read
		for {
			_, frame, err := conn.Read(t.Context())
			if err != nil {
				return
			}
			if strings.Contains(string(frame), text) {
				seen.Store(true)
			}
		}
	}()
	rig.Eventually(t, "a frame with "+text, seen.Load)
}

func TestNoPushWhileLookingOnAnotherReplica(t *testing.T) {
	t.Parallel()
	phone := notifytest.NewDevice(t)
	a, b := replicas(t, phone)
	key := subscribe(t, a, a.Admin.NewSignInURL(), phone)
	agent := a.Admin.NewAgent("Agent")
	watched := agent.NewSession(wire.NewSession{PlanMode: true}).ID
	awaitFrame(t, b.Admin.Watch("/sessions/"+watched+"/ws"), `"presence"`)
	b.Admin.Do("POST", "/sessions/"+watched+"/presence", rig.Fields{"looking": true}, nil)
	// A teammate's socket shows when the other replica has heard.
	_, teammate := a.Admin.NewColleague("Teammate")
	a.Admin.Do("PUT", "/sessions/"+watched+"/team", rig.Fields{"role": "viewer"}, nil)
	awaitFrame(t, teammate.Watch("/sessions/"+watched+"/ws"), `"looking":true`)

	// Each of these goes through the whole queue, which shows that the watched call had its turn.
	before := review(agent)
	await(t, phone.Receiver, 1)
	agent.Call(watched, "exit_plan_mode", "review", rig.Fields{"plan": plan})
	after := review(agent)
	await(t, phone.Receiver, 2)
	last := review(agent)
	await(t, phone.Receiver, 3)

	b.Admin.Do("POST", "/sessions/"+watched+"/presence", rig.Fields{"looking": false}, nil)
	await(t, phone.Receiver, 4)
	if diff := cmp.Diff([]string{before, after, last, watched}, sessionsOf(t, phone.Pushes(key))); diff != "" {
		t.Error(diff)
	}
}

func TestEditForASecondApproverIsPushedAgain(t *testing.T) {
	t.Parallel()
	editors, approvers := notifytest.NewDevice(t), notifytest.NewDevice(t)
	server := rig.NewMachine(t).Serve("--push-service", editors.URL+","+approvers.URL)
	var teammate wire.Invitation
	server.Admin.Do("POST", "/users", rig.Fields{"name": "Teammate"}, &teammate)
	subscribe(t, server, server.Admin.NewSignInURL(), editors)
	key := subscribe(t, server, teammate.SignInURL, approvers)
	id := review(server.Admin.NewAgent("Agent"))
	await(t, editors.Receiver, 1)
	server.Admin.Do("PUT", "/sessions/"+id+"/second-approver", nil, nil)
	server.Admin.Do("PUT", "/sessions/"+id+"/team", rig.Fields{"role": "approver"}, nil)
	await(t, approvers.Receiver, 1)

	server.Admin.In(id).Answer("exit_plan_mode", rig.Fields{"approved": true, "plan": plan + "3. Rest\n"})
	await(t, approvers.Receiver, 2)
	server.Interrupt()
	if pushes := approvers.Pushes(key); len(pushes) != 2 || pushes[0].Tag != pushes[1].Tag || len(editors.Requests()) != 1 {
		t.Errorf("the approver got %v, and the editor %d", pushes, len(editors.Requests()))
	}
}
