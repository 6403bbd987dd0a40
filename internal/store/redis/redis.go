package redis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"planroom/internal/store"
)

const (
	// callTimeout bounds one call, with all its retries.
	callTimeout = 5 * time.Second
	// stragglerLife is how long a command is taken to be able to reach Redis
	// after it was sent. It is far above callTimeout, because the network may
	// still deliver what the caller has given up on.
	stragglerLife = 5 * time.Minute
	// pulse is how often the background work looks at Redis.
	pulse = 2 * time.Second
)

// Store implements [store.Store].
type Store struct {
	*bus

	client goredis.UniversalClient
	// cluster is client, if that is a cluster's.
	cluster *goredis.ClusterClient
	// oneSlot means that client has one address, which keeps each script to one slot.
	oneSlot bool
	keys    keyspace
	scripts scripts
	log     *slog.Logger

	// id is that of the data as it was opened, and refusal says why what
	// Redis holds now is not that data.
	id      atomic.Pointer[string]
	refusal atomic.Pointer[error]
	// upgraded means that the data is to be stamped whenever it is seen in an older format.
	upgraded atomic.Bool

	// lineage names the histories of a cluster's masters, and torn tells of a change in it.
	lineage atomic.Pointer[string]
	torn    chan struct{}

	// writes has one reader at a time, and room for a group.
	writes chan *write

	stop    context.CancelFunc
	closed  <-chan struct{}
	workers sync.WaitGroup
}

var _ store.Store = (*Store)(nil)

// Open connects to the Redis that url names (see docs/redis.md), and warns of
// settings that can lose data. Neither errors nor the log show a password.
//
// It returns the interface because a package that sees [Store] compiles
// thousands of the client's methods again, which takes seconds.
func Open(ctx context.Context, url string, logger *slog.Logger) (store.Store, error) {
	target, err := parseURL(url)
	if err != nil {
		return nil, fmt.Errorf("the Redis URL: %w", err)
	}
	// The client would write its own lines to stderr, about failures that it also returns.
	goredis.SetLogger(&logging.VoidLogger{})

	s := &Store{
		keys: keyspace{target.prefix, target.cluster}, scripts: newScripts(), log: logger,
		torn: make(chan struct{}, 1), writes: make(chan *write, maxGroup),
	}
	s.client = target.connect(s.admit)
	s.cluster, _ = s.client.(*goredis.ClusterClient)
	s.bus = newBus(s.hintClient(), s.keys.channel(target.db))
	var subscription *goredis.PubSub
	if err = s.adopt(ctx, target); err == nil {
		subscription, err = s.subscribe(ctx)
	}
	if errors.Is(err, goredis.Nil) {
		err = fmt.Errorf("the sentinels know no master named %q", target.master)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open Redis at %s: %w", strings.Join(target.addrs, ", "), err), s.client.Close())
	}
	s.warnOfSettings(ctx)

	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.closed = ctx.Done()
	s.workers.Go(func() { s.commitQueued(ctx) })
	s.workers.Go(func() { s.listen(ctx, subscription) })
	s.workers.Go(func() { s.send(ctx) })
	s.workers.Go(func() { s.watch(ctx) })
	return s, nil
}

// Ping implements [store.Store]. It also fails if Redis no longer holds the
// data, or refuses writes: with [store.ErrFull] if that is for want of memory.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.verify(ctx); err != nil {
		return err
	}
	return s.call(ctx, func(ctx context.Context) error {
		servers, err := s.servers(ctx)
		if err != nil {
			return err
		}
		var full error // the lesser fault, which must not hide another
		for _, key := range servers {
			// Redis judges this as a write, but as the key is never there it changes nothing.
			if err := s.client.SetXX(ctx, probe(key), "", 0).Err(); isFull(err) {
				full = err
			} else if err != nil {
				return err
			}
		}
		return full
	})
}

// Close sends the last hints and disconnects. It may be called more than once.
func (s *Store) Close() error {
	s.stop()
	s.workers.Wait()
	if err := s.client.Close(); !errors.Is(err, goredis.ErrClosed) {
		return err
	}
	return nil
}

// call is the way to the data: it fails at once while that is not in Redis.
func (s *Store) call(ctx context.Context, commands func(context.Context) error) error {
	if err := s.refused(ctx); err != nil {
		return err
	}
	return attempt(ctx, func(ctx context.Context) error { return s.noteLoss(commands(ctx)) })
}

// refused returns the reason not to send a command, if there is one.
func (s *Store) refused(ctx context.Context) error {
	if refusal := s.refusal.Load(); refusal != nil {
		return unavailable(*refusal)
	}
	return unavailable(ctx.Err())
}

// attempt gives commands a deadline, and marks their error as a failure.
func attempt(ctx context.Context, commands func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return unavailable(err)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return unavailable(commands(ctx))
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	if isFull(err) {
		return fmt.Errorf("%w: %w: Redis has used all the memory that it may: delete sessions, or raise Redis's maxmemory",
			store.ErrUnavailable, store.ErrFull)
	}
	// Redis quotes a command that it does not know, which may be AUTH.
	if message, _, quotes := strings.Cut(err.Error(), ", with args beginning with"); quotes {
		err = errors.New(message)
	}
	return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
}

// isFull allows for Redis 6.2, which puts other words first in a script's error.
func isFull(err error) bool {
	return err != nil && strings.Contains(err.Error(), "OOM command not allowed")
}
