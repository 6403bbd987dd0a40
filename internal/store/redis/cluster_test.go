package redis

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"planroom/internal/store"
	"planroom/internal/store/redis/redistest"
)

// sharedCluster is used by one test after another, each under a prefix of its own.
type sharedCluster struct{ *redistest.Cluster }

func TestCluster(t *testing.T) {
	t.Parallel()
	c := sharedCluster{redistest.StartCluster(t, "--appendonly", "no")}
	t.Run("conformance", func(t *testing.T) { conforms(t, c.URL+"&") })
	t.Run("a URL of the wrong kind", c.testWrongKind)
	t.Run("founding", c.testFounding)
	t.Run("settings", c.testSettings)
	t.Run("hints", c.testHints)
	t.Run("an intent comes first", c.testIntentFirst)
	t.Run("a full shard", c.testFullShard)
	t.Run("slots that move, as the documented user", c.testMoves)
	t.Run("a flushed shard", c.testFlushedShard)
	t.Run("going on without a shard", c.testAcceptedLoss)
	t.Run("failover", c.testFailover) // last, since it leaves a node dead
}

func (c sharedCluster) newURL() string { return c.URL + "&prefix=" + rand.Text() }

// other returns a shard that holds none of the keys.
func (c sharedCluster) other(keys ...string) *redistest.Shard {
	shards := slices.Clone(c.Shards[:])
	for _, key := range keys {
		holder := c.Holding(key)
		shards = slices.DeleteFunc(shards, func(s *redistest.Shard) bool { return s == holder })
	}
	return shards[0]
}

// apart returns the first append of a session that is not on the records' shard.
func (c sharedCluster) apart(s *Store) store.Append {
	a := next(store.Position{})
	for c.Holding(s.keys.witness(s.keys.head(a.Session))) == c.Holding(s.keys.identity()) {
		a.Session += "s"
	}
	return a
}

func after(a store.Append) store.Append {
	later := next(a.Head())
	later.Session = a.Session
	return later
}

func (c sharedCluster) testWrongKind(t *testing.T) {
	refused(t, c.Shards[0].Master.URL, "redis+cluster://")
	refused(t, "redis+cluster://"+redistest.Start(t).Addr, "cluster support disabled")

	// As when a single server's keys are copied into a cluster.
	url := c.newURL()
	keys := open(t, url).keys
	c.Holding(keys.founding()).Master.Do("DEL", keys.founding())
	refused(t, url+"&accept_loss=true", "written for a single Redis")
}

func (c sharedCluster) testFounding(t *testing.T) {
	url, stores := c.newURL(), make([]store.Store, 4)
	var group errgroup.Group
	for i := range stores {
		group.Go(func() (err error) {
			if stores[i], err = Open(t.Context(), url, slog.New(slog.DiscardHandler)); err == nil {
				t.Cleanup(func() { _ = stores[i].Close() })
			}
			return err
		})
	}
	ok(t, group.Wait())
	for _, s := range stores {
		ok(t, s.Ping(t.Context()))
	}

	// The founder died before it had written every copy.
	s := stores[0].(*Store)
	for _, key := range []string{s.keys.identity(), s.keys.copies()[7]} {
		c.Holding(key).Master.Do("DEL", key)
	}
	equal(t, "id", *open(t, url).id.Load(), *s.id.Load())
	ok(t, s.Ping(t.Context()))
}

func (c sharedCluster) testSettings(t *testing.T) {
	for _, node := range []*redistest.Server{c.Shards[1].Master, c.Shards[2].Replica} {
		node.Do("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
		// Redis names a replica to clients only once it has heard that it has some data.
		eventually(t, "a warning about "+node.Addr, func() bool {
			var log strings.Builder
			s, err := Open(t.Context(), c.URL, slog.New(slog.NewTextHandler(&log, nil)))
			ok(t, err)
			ok(t, s.Close())
			equal(t, "a replica taken for a mistake", strings.Contains(log.String(), "is a replica"), false)
			return strings.Count(log.String(), "may evict") == 1 && strings.Contains(log.String(), `noeviction" node=`+node.Addr)
		})
		node.Do("CONFIG", "SET", "maxmemory-policy", "noeviction")
	}
}

// Hints that took different ways through the cluster could overtake each other.
func (c sharedCluster) testHints(t *testing.T) {
	for _, node := range c.Nodes() {
		node.Do("CONFIG", "RESETSTAT")
	}
	url := c.newURL()
	s, e := open(t, url), listen(t, open(t, url))
	for i := range 10 {
		eventually(t, "a hint", func() bool {
			s.Publish("topic", []byte(strconv.Itoa(i)))
			e.mu.Lock()
			defer e.mu.Unlock()
			return slices.Contains(e.messages, strconv.Itoa(i))
		})
	}
	publishers := slices.DeleteFunc(c.Nodes(), func(node *redistest.Server) bool {
		return !strings.Contains(node.Do("INFO", "commandstats").(string), "cmdstat_publish")
	})
	equal(t, "nodes that were sent hints", len(publishers), 1)
}

func (c sharedCluster) testIntentFirst(t *testing.T) {
	s, ctx := open(t, c.newURL()), t.Context()
	a, records := c.apart(s), c.Holding(s.keys.identity()).Master
	records.Do("CONFIG", "SET", "min-replicas-to-write", 2)
	defer records.Do("CONFIG", "SET", "min-replicas-to-write", 0)
	fails(t, s.Append(ctx, a), store.ErrUnavailable, "NOREPLICAS")
	head, err := s.Head(ctx, a.Session)
	ok(t, err)
	equal(t, "the head of a session that the outbox would have missed", head, store.Position{})
}

func (c sharedCluster) testFullShard(t *testing.T) {
	s, ctx := open(t, c.newURL()), t.Context()
	a := c.apart(s)
	ok(t, s.Append(ctx, a))
	full := c.Holding(s.keys.head(a.Session)).Master
	full.Do("CONFIG", "SET", "maxmemory", 1)
	defer full.Do("CONFIG", "SET", "maxmemory", 0)

	fails(t, s.Ping(ctx), store.ErrFull, "maxmemory")
	last := after(a)
	fails(t, s.Append(ctx, last), store.ErrFull, "maxmemory")
	last.Frees = true
	ok(t, s.Append(ctx, last))
	ok(t, s.Remove(ctx, a.Session, last.Head()))
	ok(t, s.Settle(ctx, entry(last)))
	ids, err := s.SessionIDs(ctx)
	ok(t, err)
	equal(t, "sessions", ids, nil)
}

// onReply is a hook that is shown each command once it has been answered.
type onReply func(goredis.Cmder)

func (onReply) DialHook(next goredis.DialHook) goredis.DialHook { return next }

func (f onReply) ProcessHook(next goredis.ProcessHook) goredis.ProcessHook {
	return func(ctx context.Context, cmd goredis.Cmder) error {
		cmd.SetErr(next(ctx, cmd))
		f(cmd)
		return cmd.Err()
	}
}

func (f onReply) ProcessPipelineHook(next goredis.ProcessPipelineHook) goredis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []goredis.Cmder) error {
		err := next(ctx, cmds)
		for _, cmd := range cmds {
			f(cmd)
		}
		return err
	}
}

func (c sharedCluster) testMoves(t *testing.T) {
	for _, node := range c.Nodes() {
		for _, command := range documentedACL(t) {
			node.Do(command...)
		}
		node.Do("SCRIPT", "FLUSH")
	}
	url := strings.Replace(c.URL, "://", "://planroom:PASSWORD@", 1)
	works(t, url)
	s, ctx := open(t, url), t.Context()
	a := c.apart(s)
	ok(t, s.Append(ctx, a))
	r := store.Record{Kind: "user", ID: "u"}
	_, err := s.Put(ctx, r)
	ok(t, err)

	// during has a slot half moved until the client has given up on a command of call's.
	during := func(key string, call func(*Store) error) {
		t.Helper()
		s, stuck := open(t, url), make(chan struct{})
		once := sync.OnceFunc(func() { close(stuck) })
		s.client.AddHook(onReply(func(cmd goredis.Cmder) {
			if isMove(cmd.Err()) {
				once()
			}
		}))
		ok(t, s.cluster.ForEachMaster(ctx, func(_ context.Context, master *goredis.Client) error {
			master.AddHook(onReply(func(cmd goredis.Cmder) {
				if cmd.Name() == "hscan" && isMove(cmd.Err()) { // which goes straight to a node
					once()
				}
			}))
			return nil
		}))
		finish, done := c.BeginMove(key, c.other(key)), make(chan error)
		ok(t, s.Ping(ctx))
		go func() { done <- call(s) }()
		select {
		case <-stuck:
			finish()
			ok(t, <-done)
		case err := <-done:
			finish()
			t.Fatalf("the call did not wait for %s to move, and ended with %v", key, err)
		}
	}
	later := after(a)
	during(s.keys.head(a.Session), func(s *Store) error { return s.Append(ctx, later) })
	var events []store.Event
	during(s.keys.witness(s.keys.head(a.Session)), func(s *Store) (err error) {
		events, err = s.Events(ctx, a.Session, 0, 10)
		return err
	})
	equal(t, "events", len(events), 2)
	var ids []string
	during(catalogue(s.keys.head(a.Session)), func(s *Store) (err error) {
		ids, err = s.SessionIDs(ctx)
		return err
	})
	equal(t, "sessions", ids, []string{a.Session})
	var keys []store.RecordKey
	during(s.keys.versions(r.Kind), func(s *Store) (err error) {
		keys, err = s.RecordKeys(ctx)
		return err
	})
	equal(t, "records", keys, []store.RecordKey{{Kind: r.Kind, ID: r.ID}})

	equal(t, "outbox", outbox(t, s), entry(later))
	for _, node := range c.Nodes() {
		equal(t, "commands denied", node.Do("ACL", "LOG"), any([]any{}))
	}
}

func (c sharedCluster) testFlushedShard(t *testing.T) {
	a, r := c.apart(open(t, c.newURL())), store.Record{Kind: "credential", ID: "id"}
	for name, call := range everyCall(t.Context(), a, r) {
		t.Run(name, func(t *testing.T) {
			s := open(t, c.newURL())
			ok(t, s.Append(t.Context(), a))
			flushed := c.Holding(s.keys.head(a.Session))
			if strings.HasPrefix(name, "record") {
				flushed = c.Holding(s.keys.identity())
			}
			flushed.Master.Do("FLUSHALL")
			fails(t, call(s), store.ErrUnavailable, "the data is gone")
			equal(t, "keys written", flushed.Master.Do("DBSIZE"), any(int64(0)))
		})
	}
}

func (c sharedCluster) testAcceptedLoss(t *testing.T) {
	for _, lost := range []string{"a session's shard", "the records' shard"} {
		url, ctx := c.newURL(), t.Context()
		s := open(t, url)
		a := c.apart(s)
		ok(t, s.Append(ctx, a))
		key, left := s.keys.identity(), []string{a.Session}
		if lost == "a session's shard" {
			key, left = s.keys.head(a.Session), nil
		}
		// The loss is not forgotten when the slot moves to a shard that is sound.
		shard, sound := c.Holding(key), c.other(key, s.keys.head(a.Session))
		witness, stray := s.keys.witness(key), beside(key, "stray")
		shard.Master.Do("FLUSHALL")
		shard.Master.Do("SET", stray, "")
		c.BeginMove(stray, sound)()
		_, err := s.run(ctx, s.command("EXISTS", witness))
		fails(t, err, store.ErrUnavailable, "the data is gone")
		fails(t, s.Ping(ctx), store.ErrUnavailable, "the data is gone")
		refused(t, url, "accept_loss=true")

		open(t, url+"&accept_loss=true")
		awaitPing(t, s)
		ids, err := open(t, url).SessionIDs(ctx)
		ok(t, err)
		equal(t, "sessions after the loss of "+lost, ids, left)
	}
}

func (c sharedCluster) testFailover(t *testing.T) {
	url, ctx := c.newURL(), t.Context()
	s, e := open(t, url), listen(t, open(t, url))
	torn := func() bool {
		select {
		case <-s.Torn():
			return true
		default:
			return false
		}
	}
	equal(t, "torn at first, since nobody may have been watching", torn(), true)
	ok(t, s.traceLineage(ctx))
	equal(t, "torn while nothing changes", torn(), false)

	records, a := c.Holding(s.keys.identity()), c.apart(s)
	records.CutReplication()
	kinds := []string{"user", "credential", "link", "share", "runner", "session"}
	for _, kind := range kinds {
		_, err := s.Put(ctx, store.Record{Kind: kind, ID: "lost"})
		ok(t, err)
	}
	ok(t, s.Append(ctx, a))
	records.Failover()
	awaitPing(t, s)

	keys, err := s.RecordKeys(ctx)
	ok(t, err)
	equal(t, "records, which go back together", keys, nil)
	ids, err := s.SessionIDs(ctx)
	ok(t, err)
	equal(t, "sessions", ids, []string{a.Session})
	equal(t, "outbox, which has lost the intent", outbox(t, s), nil)
	eventually(t, "word that the store is torn", torn)
	eventually(t, "a hint through the new master", func() bool {
		s.Publish("topic", []byte("hint"))
		return slices.Contains(e.until(t, loss), "hint")
	})

	// A failover is noticed between an intent and its append. Scripts are loaded although a node is dead.
	s = open(t, url)
	torn()
	s.client.AddHook(onReply(func(cmd goredis.Cmder) {
		if strings.Contains(fmt.Sprint(cmd.Args()), s.keys.intents()) {
			s.lineage.Store(new(*s.lineage.Load()))
		}
	}))
	c.Holding(s.keys.head(a.Session)).Master.Do("SCRIPT", "FLUSH")
	ok(t, s.Append(ctx, after(a)))
	eventually(t, "word that the append may have been missed", torn)
}
