package faults

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

const plan = "# Sales\n\n1. Read the <orders> & “returns”\n2. Total them\n"

// inbox is a person's open inbox socket.
type inbox struct {
	t    *testing.T
	conn *websocket.Conn
}

func watchInbox(t *testing.T, serverURL string) inbox {
	t.Helper()
	conn, err := dial(t.Context(), serverURL, "/inbox/ws")
	rig.Must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return inbox{t, conn}
}

// awaitWaiting reads until the "needs you" count is n.
func (in inbox) awaitWaiting(n int) {
	in.t.Helper()
	ctx, cancel := context.WithTimeout(in.t.Context(), rig.Patience)
	defer cancel()
	for {
		var frame wire.Inbox
		if err := wsjson.Read(ctx, in.conn, &frame); err != nil {
			in.t.Fatalf("waiting for a count of %d: %v", n, err)
		}
		if frame.Type == wire.FrameInbox && frame.Waiting == n {
			return
		}
	}
}

func listed(c *rig.Client) (ids []string) {
	for _, session := range c.Sessions() {
		ids = append(ids, session.ID)
	}
	return ids
}

func TestListsFollowEveryReplicaAndOutliveACrash(t *testing.T) {
	t.Parallel()
	c, _ := newCluster(t)
	in := watchInbox(t, c[2].URL)
	in.awaitWaiting(0)
	older := c[0].agent.NewSession(wire.NewSession{PlanMode: true}).ID
	newer := c[1].agent.NewSession(wire.NewSession{PlanMode: true}).ID
	c[0].agent.Call(newer, "exit_plan_mode", "review", rig.Fields{"plan": plan})
	in.awaitWaiting(1)
	c[1].Admin.In(newer).Answer("exit_plan_mode", rig.Fields{"approved": true})
	in.awaitWaiting(0)
	if got := listed(c[2].Admin); !slices.Equal(got, []string{newer, older}) {
		t.Errorf("the list is %v, want %s and then %s", got, newer, older)
	}

	// The append is stored, and its replica never writes a list or tells anyone.
	w := watch(t, older, c[1].URL)
	w.expect(c[1].Admin.Transcript(older), 0)
	cut := c[0].link.CutAfter("Say the last words")
	go c[0].agent.Try(http.MethodPost, "/sessions/"+older+"/calls", //nolint:errcheck // its replica dies
		rig.Fields{"name": "exit_plan_mode", "tool_call_id": "review", "arguments": rig.Fields{"plan": "1. Say the last words"}}, nil)
	rig.Eventually(t, "the script to run", cut)
	c[0].Kill()

	in.awaitWaiting(1)
	if got := listed(c[1].Admin); !slices.Equal(got, []string{older, newer}) {
		t.Errorf("the list is %v, want %s and then %s", got, older, newer)
	}
	w.expect(c[2].Admin.Transcript(older), 0)
}

func TestDeadlinesFireOnceWhicheverReplicasAreAlive(t *testing.T) {
	t.Parallel()
	c, _ := newCluster(t)
	const calls = 10
	var ids []string
	for range calls {
		ids = append(ids, c[0].agent.NewSession(wire.NewSession{}).ID)
	}
	// Reading a session fires its deadline too, so only the inbox is watched.
	expire := func(call string, maker replica, then func() replica) {
		t.Helper()
		for _, id := range ids {
			body := rig.Fields{"name": "ask_user", "tool_call_id": call, "arguments": rig.Fields{"question": "Now?"}, "expires_in": 1}
			maker.agent.Do(http.MethodPost, "/sessions/"+id+"/calls", body, nil)
		}
		survivor := then()
		watchInbox(t, survivor.URL).awaitWaiting(0)
		for _, id := range ids {
			if got := endings(t, survivor.Admin.Transcript(id), call); !slices.Equal(got, []planmode.CallState{planmode.CallExpired}) {
				t.Errorf("%s: the call ended as %v", call, got)
			}
		}
	}
	expire("all race", c[0], func() replica { return c[1] })
	expire("its maker dies", c[0], func() replica {
		c[0].Kill()
		return c[2]
	})
	expire("all die", c[1], func() replica {
		c[1].Kill()
		c[2].Kill()
		c[0].Restart()
		return c[0]
	})
}

// endings returns the state in each event that closes a call.
func endings(t *testing.T, log []planmode.Event, call string) (states []planmode.CallState) {
	t.Helper()
	for _, e := range log {
		if e.Name == planmode.EventCallClosed {
			closed, err := planmode.PayloadOf[planmode.CallClosed](e)
			rig.Must(t, err)
			if closed.ToolCallID == call {
				states = append(states, closed.State)
			}
		}
	}
	return states
}

func TestPlanFactsAreTheSameLiveAndCold(t *testing.T) {
	t.Parallel()
	c, redis := newCluster(t)
	id := c[0].agent.NewSession(wire.NewSession{PlanMode: true}).ID
	for i, verdict := range []rig.Fields{
		{"approved": false, "feedback": "Leave out <b>returns</b>."},
		{"approved": true, "plan": plan + "3. Export a CSV\n"},
	} {
		c[i].agent.Call(id, "exit_plan_mode", fmt.Sprint("review-", i), rig.Fields{"plan": plan})
		c[i+1].Admin.In(id).Answer("exit_plan_mode", verdict)
	}
	cold := serve(t, redis.URL).Admin
	want := facts(cold, id)
	if n := len(cold.In(id).Facts()); n != 3 {
		t.Fatalf("there are %d facts, want the rejected, the superseded and the edited:\n%s", n, want)
	}
	for i, r := range c {
		if got := facts(r.Admin, id); got != want {
			t.Errorf("replica %d has\n%s\nand a cold one\n%s", i, got, want)
		}
	}
}

func TestSignInHoldsOnEveryReplica(t *testing.T) {
	t.Parallel()
	c, _ := newCluster(t)
	browser := rig.NewVisitor(t) // cookies ignore ports
	expectHome := func(signedIn bool) {
		t.Helper()
		for i, r := range c {
			if got := browser.Get(r.URL).Status; (got == http.StatusOK) != signedIn {
				t.Errorf("replica %d answers %d; signed in: %t", i, got, signedIn)
			}
		}
	}
	expectHome(false)
	browser.Post(c[1].URL+"/sign-in", url.Values{"link": {c[0].Admin.NewSignInURL()}}).Expect(http.StatusSeeOther)
	expectHome(true)
	browser.Post(c[2].URL+"/sign-out", nil).Expect(http.StatusSeeOther)
	expectHome(false)
}
