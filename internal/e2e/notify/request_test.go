package notify

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
	"planroom/internal/wire"
)

func TestARequestPushesACallThatWasAlreadyWaiting(t *testing.T) {
	t.Parallel()
	phone := notifytest.NewDevice(t)
	server := rig.NewMachine(t).Serve("--push-service", phone.URL)
	var reviewer wire.Invitation
	server.Admin.Do("POST", "/users", rig.Fields{"name": "Reviewer"}, &reviewer)
	key := subscribe(t, server, reviewer.SignInURL, phone)
	agent := server.Admin.NewAgent("Agent")
	request := func(id string) {
		server.Admin.Do("POST", "/sessions/"+id+"/review-requests", rig.Fields{"user_id": reviewer.ID}, nil)
	}

	private, shared, last := review(agent), review(agent), review(agent)
	request(private)
	await(t, phone.Receiver, 1)
	server.Admin.Do("PUT", "/sessions/"+shared+"/team", rig.Fields{"role": "approver"}, nil)
	await(t, phone.Receiver, 2)
	request(shared) // of which they have heard, as one of the team
	await(t, phone.Receiver, 3)

	// Neither of these is news to them.
	request(private)
	server.Admin.Do("PATCH", "/sessions/"+private, rig.Fields{"title": "Renamed"}, nil)
	request(last)
	await(t, phone.Receiver, 4)
	server.Interrupt()
	if diff := cmp.Diff([]string{private, shared, shared, last}, sessionsOf(t, phone.Pushes(key))); diff != "" {
		t.Error(diff)
	}
}
