package redis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// moveWait is the pause before a command is sent again to a slot that is moving.
const moveWait = 20 * time.Millisecond

// isMove reports whether a command was not run because its slot is changing
// shards. A script is turned away for nearly all of that time, since Redis cannot
// tell a key that does not exist from one that has gone ahead.
func isMove(err error) bool {
	return err != nil && slices.ContainsFunc([]string{"TRYAGAIN ", "MOVED ", "ASK "}, func(code string) bool {
		return goredis.HasErrorPrefix(err, code)
	})
}

// outwaitMove repeats send for as long as a slot's move turns it away, and ctx lasts.
func outwaitMove(ctx context.Context, send func() error) error {
	for {
		err := send()
		if !isMove(err) {
			return err
		}
		if pause(ctx); ctx.Err() != nil {
			return err
		}
	}
}

func pause(ctx context.Context) {
	select {
	case <-time.After(moveWait):
	case <-ctx.Done():
	}
}

// serverOf returns the client of the one server, or of the master, that holds a key.
func (s *Store) serverOf(ctx context.Context, key string) (*goredis.Client, error) {
	if single, ok := s.client.(*goredis.Client); ok {
		return single, nil
	}
	return s.cluster.MasterForKey(ctx, key)
}

// servers returns each server that holds some of the data, with one of its keys.
func (s *Store) servers(ctx context.Context) (map[*goredis.Client]string, error) {
	servers := map[*goredis.Client]string{}
	for _, key := range append(s.keys.copies(), s.keys.identity()) {
		server, err := s.serverOf(ctx, key)
		if err != nil {
			return nil, err
		}
		servers[server] = key
	}
	return servers, nil
}

// Torn implements [store.Store].
func (s *Store) Torn() <-chan struct{} { return s.torn }

func (s *Store) tear() {
	select {
	case s.torn <- struct{}{}:
	default:
	}
}

// traceLineage tells [Store.Torn] if any master is not the one last seen, as none
// is at first. Redis gives a master a new replication id whenever it is promoted
// or restarted, which are the ways in which it can lose its last writes.
func (s *Store) traceLineage(ctx context.Context) error {
	servers, err := s.servers(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for server := range servers {
		info, err := server.Info(ctx, "replication").Result()
		if err != nil {
			return fmt.Errorf("ask %s for INFO: %w", server.Options().Addr, err)
		}
		ids = append(ids, parseInfo(info)["master_replid"])
	}
	slices.Sort(ids)
	lineage := strings.Join(ids, " ")
	if last := s.lineage.Load(); last == nil || *last != lineage {
		s.lineage.Store(&lineage)
		s.tear()
	}
	return nil
}

// hintClient returns the client for the bus.
func (s *Store) hintClient() pubSub {
	if s.cluster == nil {
		return s.client
	}
	return pinned{s.cluster, s.keys.identity()}
}

// pinned processes commands at the master of one key. A cluster's own client gives
// each PUBLISH to the next node in turn, and so lets hints overtake each other.
type pinned struct {
	cluster *goredis.ClusterClient
	key     string
}

func (p pinned) Subscribe(ctx context.Context, channels ...string) *goredis.PubSub {
	return p.cluster.Subscribe(ctx, channels...)
}

func (p pinned) Process(ctx context.Context, command goredis.Cmder) error {
	master, err := p.cluster.MasterForKey(ctx, p.key)
	if err != nil {
		return err
	}
	return master.Process(ctx, command)
}
