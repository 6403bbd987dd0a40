package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

func newSentinelCluster(t *testing.T) (cluster, *redistest.Sentinel) {
	t.Helper()
	sentinel := redistest.StartSentinel(t)
	return clusterAt(t, sentinel.URL), sentinel
}

func clusterAt(t *testing.T, redisURL string) cluster {
	t.Helper()
	var c cluster
	for i := range c {
		c[i].Server = serve(t, redisURL)
	}
	return c.withAgent()
}

// run is a plan of two steps, in review on a real runner.
type run struct {
	machine *rig.Machine
	id      string
}

func propose(t *testing.T, at replica) run {
	t.Helper()
	m := rig.NewMachine(t)
	m.Runner(at.URL, at.Admin.NewAgent("runner").Token)
	const text = "# Count\n\n1. One\n\n   ```sh\n   echo one >> runs\n   ```\n2. Two\n\n   ```sh\n   echo two >> runs\n   ```\n"
	r := run{m, at.Admin.Propose(text).SessionID}
	at.Admin.AwaitQuestion(r.id, "exit_plan_mode")
	return r
}

func TestFlowCrossesAFailover(t *testing.T) {
	t.Parallel()
	c, sentinel := newSentinelCluster(t)
	r := propose(t, c[0])
	w := watch(t, r.id, c[2].URL)
	c[1].Admin.In(r.id).Approve("manual")
	c[2].Admin.In(r.id).Choose("execute")
	second := c[1].Admin.AwaitQuestion(r.id, "confirm_step")
	before := facts(c[1].Admin, r.id)

	sentinel.Sync()
	sentinel.Failover()
	c.awaitStore()

	r.machine.ExpectFile("runs", "one\n")
	c[1].Admin.Respond(second, rig.Fields{"action": "execute"})
	c[2].Admin.In(r.id).AwaitRest()
	r.machine.ExpectFile("runs", "one\ntwo\n")
	w.expect(c[0].Admin.Transcript(r.id), 0)
	if after := facts(c[2].Admin, r.id); after != before {
		t.Errorf("the plan facts were\n%s\nand are\n%s", before, after)
	}
}

func TestRunnerStopsAndAsksWhenAFailoverLosesItsWork(t *testing.T) {
	t.Parallel()
	c, sentinel := newSentinelCluster(t)
	r := propose(t, c[0])
	c[1].Admin.In(r.id).Approve("manual")
	first := c[1].Admin.AwaitQuestion(r.id, "confirm_step")
	sentinel.CutReplication()
	c[1].Admin.Respond(first, rig.Fields{"action": "execute"})
	c[1].Admin.AwaitQuestion(r.id, "confirm_step")
	sentinel.Failover()
	c.awaitStore()

	question := c[2].Admin.AwaitQuestion(r.id, "ask_user")
	if text := fmt.Sprint(question.Payload["question"]); !strings.Contains(text, "lost the end of this session's log") {
		t.Errorf("the runner asks %q", text)
	}
	rig.Eventually(t, "the step's question to be withdrawn", func() bool { return len(c[2].Admin.Session(r.id).Pending) == 1 })
	c[1].Admin.Respond(question, rig.Fields{"answers": []string{"No, stop"}})
	c[2].Admin.In(r.id).AwaitRest()
	r.machine.ExpectFile("runs", "one\n")
}

// say logs n events in one append.
func say(at replica, session, text string, n int) {
	item := rig.Fields{"name": "assistant_message", "payload": rig.Fields{"text": text}}
	at.agent.Do(http.MethodPost, "/sessions/"+session+"/activity", rig.Fields{"id": text, "items": slices.Repeat([]rig.Fields{item}, n)}, nil)
}

// doomed is a session whose review is approved, and the approval then lost.
type doomed struct {
	id     string
	review rig.Question
	// watchers has one on each replica.
	watchers []*watcher
	// length is that of the log which is lost.
	length int
}

func newDoomed(t *testing.T, c cluster) *doomed {
	t.Helper()
	d := &doomed{id: c[0].agent.NewSession(wire.NewSession{PlanMode: true}).ID}
	c[0].agent.Call(d.id, "exit_plan_mode", "review", rig.Fields{"plan": plan})
	d.review = c[0].Admin.AwaitQuestion(d.id, "exit_plan_mode")
	for _, r := range c {
		d.watchers = append(d.watchers, watch(t, d.id, r.URL))
	}
	return d
}

// approve returns once every watcher, and every replica's cache, has the approval.
func (d *doomed) approve(c cluster) {
	c[1].Admin.Respond(d.review, rig.Fields{"approved": true})
	for i, w := range d.watchers {
		d.length = len(w.expect(c[i%replicas].Admin.Transcript(d.id), 0).events)
	}
}

// regrow takes the log, in one append, so many events past where it was.
func (d *doomed) regrow(c cluster, past int) {
	say(c[0], d.id, "Another history", d.length+past-len(c[0].Admin.Transcript(d.id)))
}

func (d *doomed) expectForgotten(t *testing.T, c cluster) {
	t.Helper()
	for _, w := range d.watchers {
		w.expect(c[0].Admin.Transcript(d.id), 1)
	}
	for i, r := range c {
		if now := r.Admin.Session(d.id); !now.PlanMode || len(now.Pending) != 1 {
			t.Errorf("replica %d still holds the lost approval: %+v", i, now)
		}
	}
	c[2].Admin.Respond(d.review, rig.Fields{"approved": false})
	for _, w := range d.watchers {
		w.expect(c[1].Admin.Transcript(d.id), 1)
	}
}

func TestClientsAheadOfTheLogAreResetAfterAFailover(t *testing.T) {
	t.Parallel()
	c, sentinel := newSentinelCluster(t)
	in := watchInbox(t, c[2].URL)
	d, away := newDoomed(t, c), rig.NewProxy(t, c[2].Addr)
	d.watchers = append(d.watchers, watch(t, d.id, away.URL))
	in.awaitWaiting(1)
	sentinel.CutReplication()
	d.approve(c)
	in.awaitWaiting(0)

	// One client comes back only when the log is longer than the one that it knew.
	away.Cut()
	sentinel.Failover()
	c.awaitStore()
	in = watchInbox(t, c[2].URL)
	in.awaitWaiting(1)
	d.regrow(c, 3)
	away.Mend()
	d.expectForgotten(t, c)
	in.awaitWaiting(0) // the socket that was opened just after the outage has stayed open
}

// A failover may close sockets. Here Redis goes back in time and drops no
// connection, so only the epochs can tell.
func TestOpenSocketsAndCachesNoticeAReplacedLog(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--appendonly", "no", "--enable-debug-command", "local")
	c := clusterAt(t, redis.URL)
	for _, past := range []int{0, 3} {
		d := newDoomed(t, c)
		redis.Do("SAVE")
		d.approve(c)
		redis.Do("DEBUG", "RELOAD", "NOSAVE")
		d.regrow(c, past)
		d.expectForgotten(t, c)
		for _, w := range d.watchers {
			if n := w.now().sockets; n != 1 {
				t.Errorf("a watcher needed %d sockets", n)
			}
		}
	}
}
