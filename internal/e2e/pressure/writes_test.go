//go:build linux

package pressure

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/quota"
)

func TestSlowUploadsAreFew(t *testing.T) {
	r, uploads := newRoom(t), size(100, 1000)
	boundMemory(t, r.Process, size(128, 512))
	tokens := make([]string, 10)
	for i := range tokens {
		tokens[i] = r.newMember().Token
	}
	r.stallUploads("/sessions", tokens, uploads, quota.ReplicaUploads)
	othersWork(t, r.Admin)
	// Even a decision that is a large upload itself, from one of the uploaders.
	r.decideAtLength(rig.NewClient(t, r.URL, tokens[0]))
}

func TestOneMemberCannotHoldUpLargeDecisions(t *testing.T) {
	r := newRoom(t)
	member, tokens := r.newMember(), make([]string, quota.ReplicaUploads/quota.Uploads)
	for i := range tokens {
		tokens[i] = newToken(member)
	}
	r.stallUploads("/sessions/"+r.id+"/responses", tokens, quota.ReplicaUploads, quota.ReplicaUploads/quota.Shares)
	r.decideAtLength(r.Admin)
}

// stallUploads begins uploads that never end, and waits until only so many are left.
func (r *room) stallUploads(path string, tokens []string, uploads, admitted int) {
	begun := []byte(strings.Repeat(" ", size(1000, wire.MaxBody-1)))
	var refused atomic.Int64
	for i := range uploads {
		conn := r.open(http.MethodPost, wire.Prefix+path, tokens[i%len(tokens)], fmt.Sprintf("Content-Length: %d\r\n", wire.MaxBody))
		go func() {
			_, _ = conn.Write(begun) // a refusal may cut it short
			if line, _ := bufio.NewReader(conn).ReadString('\n'); strings.Contains(line, " 429 ") {
				refused.Add(1)
			}
		}()
	}
	rig.Eventually(r.t, "all but a few to be refused", func() bool { return int(refused.Load()) == uploads-admitted })
	r.t.Logf("%d of %d uploads were refused", refused.Load(), uploads)
}

// decideAtLength has a person approve a plan with an edit that makes it an upload.
func (r *room) decideAtLength(person *rig.Client) {
	r.agent.Call(r.id, "exit_plan_mode", "review", rig.Fields{"plan": "1. Ship it\n"})
	edited := rig.Fields{"approved": true, "revision": 1, "plan": "1. Ship it\n\n" + strings.Repeat("Carefully. ", quota.SmallBody/10)}
	person.Respond(r.Admin.AwaitQuestion(r.id, "exit_plan_mode"), edited)
}

func TestAFloodedSessionCanBeDecidedAndCancelled(t *testing.T) {
	onEachStore(t, flood, "--limit-factor", size("0.02", "1"))
}

func flood(t *testing.T, r *room) {
	boundMemory(t, r.Process, size(128, 256))
	r.agent.Call(r.id, "exit_plan_mode", "review", rig.Fields{"plan": "1. Ship it\n"})
	question, before := r.Admin.AwaitQuestion(r.id, "exit_plan_mode"), r.Admin.Session(r.id).Seq

	var flooding sync.WaitGroup
	var sent, stored, tooFast, tooMany, cut atomic.Int64
	ctx, stop := context.WithCancel(t.Context())
	defer flooding.Wait()
	defer stop()
	text, began := strings.Repeat("x", 60_000), time.Now()
	for range size(2, 400) {
		flooding.Go(func() {
			for ctx.Err() == nil {
				switch status, err := r.say(fmt.Sprint(sent.Add(1)), text); {
				case err == nil:
					stored.Add(1)
				case status == http.StatusTooManyRequests && strings.Contains(err.Error(), "writing too fast"):
					tooFast.Add(1)
				case status == http.StatusTooManyRequests && strings.Contains(err.Error(), "writes in progress"):
					tooMany.Add(1)
				case status == 0: // hung up on while it sent; the count below shows that nothing was stored
					cut.Add(1)
				default:
					t.Errorf("the flood got %d %v", status, err)
					return
				}
			}
		})
	}
	// At full size the writers alone are too many, which says nothing of their pace.
	rig.Eventually(t, "the flood to be refused for its pace", func() bool {
		return tooFast.Load() > 50 && tooFast.Load()+tooMany.Load() > size[int64](50, 2000)
	})
	othersWork(t, r.Admin)
	r.Admin.Respond(question, rig.Fields{"approved": true})
	r.agent.Do(http.MethodPost, "/sessions/"+r.id+"/cancel", nil, nil)
	stop()
	flooding.Wait()
	t.Logf("in %v, %d writes were stored, %d were too fast, %d too many, and %d hung up on",
		time.Since(began).Round(time.Millisecond), stored.Load(), tooFast.Load(), tooMany.Load(), cut.Load())

	var logged int64
	for _, e := range r.Admin.Transcript(r.id)[before:] {
		if e.Name == planmode.EventAssistantMessage {
			logged++
		}
	}
	if status := r.Admin.Session(r.id).Plan.Status; logged != stored.Load() || status != "cancelled" {
		t.Errorf("the plan is %s, and the log has %d of %d acknowledged writes", status, logged, stored.Load())
	}
}

func TestAnAgentWaitsOutItsLimit(t *testing.T) {
	r := newRoom(t, "--limit-factor", "0.01")
	session, before := r.client(r.agent.Token), r.Admin.Session(r.id).Seq
	var writes uint64
	rig.Eventually(t, "the agent to have been refused", func() bool {
		rig.Must(t, session.Say(t.Context(), strings.Repeat("x", 100_000)))
		writes++
		_, metrics := answer(t, r.open(http.MethodGet, "/metrics", rig.AdminToken, ""))
		return strings.Contains(metrics, `="429"`)
	})
	if got := r.Admin.Session(r.id).Seq - before; got != writes {
		t.Errorf("%d events were stored, want %d", got, writes)
	}
}
