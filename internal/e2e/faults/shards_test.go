package faults

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

// sharded is a Planroom on a Redis Cluster, each of whose shards can fail over once.
type sharded struct {
	cluster
	redis   *redistest.Cluster
	records *redistest.Shard
}

func TestARedisClusterFailsOverShardByShard(t *testing.T) {
	t.Parallel()
	redis := redistest.StartCluster(t, "--appendonly", "no")
	s := sharded{clusterAt(t, redis.URL), redis, redis.Holding("planroom:{store}:identity")}
	c := s.cluster

	// A runner and a review wait through every failover, on sessions that lose nothing.
	r := propose(t, c[0])
	w := watch(t, r.id, c[2].URL)
	c[1].Admin.In(r.id).Approve("manual")
	c[2].Admin.In(r.id).Choose("execute")
	second := c[1].Admin.AwaitQuestion(r.id, "confirm_step")
	review := r.machine.StartWithInput("1. Ship it\n", "review", "-", "--server", c[1].URL, "--token", c[1].agent.Token)
	verdict := c[0].Admin.AwaitQuestion(review.Await(`/sessions/(\w+)\n`), "exit_plan_mode")
	watchInbox(t, c[2].URL).awaitWaiting(2)

	s.loseRecords(t, 2)
	s.loseAnApproval(t, 3)

	r.machine.ExpectFile("runs", "one\n")
	c[1].Admin.Respond(second, rig.Fields{"action": "execute"})
	c[2].Admin.In(r.id).AwaitRest()
	r.machine.ExpectFile("runs", "one\ntwo\n")
	w.expect(c[0].Admin.Transcript(r.id), 0)
	c[2].Admin.Respond(verdict, rig.Fields{"approved": true})
	if status := review.Wait(); status != 0 {
		t.Errorf("the review ended with %d: %s", status, review.Stderr())
	}
	s.exportAndImport(t, r.id)
}

// apart returns a session in review that is not on the records' shard, and its shard.
func (s sharded) apart(t *testing.T) (string, *redistest.Shard) {
	t.Helper()
	for {
		id := s.cluster[0].agent.NewSession(wire.NewSession{PlanMode: true}).ID
		if shard := s.redis.Holding("*:" + id + ":head"); shard != s.records {
			s.cluster[0].agent.Call(id, "exit_plan_mode", "review", rig.Fields{"plan": plan})
			return id, shard
		}
	}
}

// loseRecords has a new session outlive its line and its place in the outbox.
func (s sharded) loseRecords(t *testing.T, waiting int) {
	t.Helper()
	s.records.CutReplication()
	id, _ := s.apart(t)
	watchInbox(t, s.cluster[2].URL).awaitWaiting(waiting + 1)
	s.records.Failover()
	s.awaitStore()
	rig.Eventually(t, "the session to be listed again", func() bool { return slices.Contains(listed(s.cluster[1].Admin), id) })
	watchInbox(t, s.cluster[2].URL).awaitWaiting(waiting + 1)
}

// loseAnApproval has a session's line outlive the answer that it tells of.
func (s sharded) loseAnApproval(t *testing.T, waiting int) {
	t.Helper()
	c := s.cluster
	id, shard := s.apart(t)
	watchInbox(t, c[2].URL).awaitWaiting(waiting + 1)
	shard.CutReplication()
	c[1].Admin.In(id).Answer("exit_plan_mode", rig.Fields{"approved": true})
	watchInbox(t, c[2].URL).awaitWaiting(waiting)
	shard.Failover()
	s.awaitStore()
	for i, r := range c {
		if now := r.Admin.Session(id); !now.PlanMode || len(now.Pending) != 1 {
			t.Errorf("replica %d still holds the lost approval: %+v", i, now)
		}
	}
	watchInbox(t, c[2].URL).awaitWaiting(waiting + 1)
}

// exportAndImport copies the installation to another prefix.
func (s sharded) exportAndImport(t *testing.T, session string) {
	t.Helper()
	m, admin := rig.NewMachine(t), s.cluster[0].Admin
	file, copyURL := filepath.Join(m.Work, "backup"), s.redis.URL+"&prefix=copy"
	for _, args := range [][]string{{"export", file, "--redis", s.redis.URL}, {"import", file, "--redis", copyURL}} {
		if p := m.Start(args...); p.Wait() != 0 {
			t.Fatalf("%s: %s", args[0], p.Stderr())
		}
	}
	if p := m.Start("import", file, "--redis", copyURL); p.Wait() == 0 || !strings.Contains(p.Stderr(), "not empty") {
		t.Errorf("a second import said %s", p.Stderr())
	}
	copied := serve(t, copyURL).Admin
	if got, want := facts(copied, session), facts(admin, session); got != want {
		t.Errorf("the copy's plan facts are\n%s\nwant\n%s", got, want)
	}
	if got, want := listed(copied), listed(admin); !slices.Equal(got, want) {
		t.Errorf("the copy lists %v, want %v", got, want)
	}
}
