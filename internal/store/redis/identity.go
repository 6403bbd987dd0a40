package redis

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"planroom/internal/store"
)

// The identity is "VERSION ID": the format's version, and a random id that the
// first replica chose. A Redis that comes back without it has lost everything.
// Carrying on would tell waiting agents that their tokens and sessions are
// gone, and would write into a database that is about to be restored.
// So each script that could answer "nothing", or make a key, looks for it first.

var (
	errEmptied = errors.New("the data is gone from Redis: restore Redis's files, or restart Planroom to use what it holds now")
	errDamaged = errors.New("a key under Planroom's prefix holds something that Planroom did not write")
)

// adopt reads the identity, and writes one if there is none. It changes
// nothing in a database that it refuses.
func (s *Store) adopt(ctx context.Context, target target) error {
	var identity string
	err := attempt(ctx, func(ctx context.Context) (err error) {
		fresh := fmt.Sprint(store.FormatVersion, " ", rand.Text())
		if s.cluster != nil {
			identity, err = s.adoptCluster(ctx, fresh, target.acceptLoss)
			return err
		}
		if err := s.examineServer(ctx); err != nil {
			return err
		}
		identity, err = s.claim(ctx, s.keys.identity(), fresh)
		return err
	})
	if err != nil {
		return err
	}
	version, id := parseIdentity(identity)
	switch {
	case version > store.FormatVersion:
		return fmt.Errorf("the data was %w (format %d; this one reads up to %d): upgrade Planroom",
			store.ErrNewerFormat, version, store.FormatVersion)
	case id == "":
		return errDamaged
	}
	s.id.Store(&id)
	return nil
}

// claim returns what a key holds, which becomes identity if it holds nothing.
func (s *Store) claim(ctx context.Context, key, identity string) (string, error) {
	return s.scripts.adopt.Run(ctx, s.client, []string{key}, identity).Text()
}

// Upgrade implements [store.Store]. It keeps the id, so replicas may all do it
// at once. Those of an older release refuse the data at their next look.
//
// Running replicas of format 1 notice within 2 seconds. They then log "upgrade this replica", fail
// /readyz and answer 503.
func (s *Store) Upgrade(ctx context.Context) error {
	s.upgraded.Store(true)
	return s.verify(ctx)
}

// admit checks each new connection to a single server. A restart or a failover
// breaks the old ones, so no command reaches data that came back in another format.
func (s *Store) admit(ctx context.Context, conn *goredis.Conn) error {
	if s.id.Load() == nil {
		return nil
	}
	return s.recognise(ctx, conn)
}

func (s *Store) verify(ctx context.Context) error {
	return attempt(ctx, func(ctx context.Context) error { return s.recognise(ctx, s.client) })
}

// watch notices data that has been restored or upgraded, and a cluster's failovers.
func (s *Store) watch(ctx context.Context) {
	for tick := time.Tick(pulse); ; {
		select {
		case <-tick:
			// Errors are dropped here, because the next call to the store meets the same failure and returns it.
			if s.cluster != nil {
				s.cluster.ReloadState(ctx) // a master that has died sends no MOVED
				_ = attempt(ctx, s.traceLineage)
			}
			_ = s.verify(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// recognise reads the identity through conn, judges it, and remembers the verdict.
func (s *Store) recognise(ctx context.Context, conn goredis.Cmdable) error {
	key, ours := s.keys.identity(), *s.id.Load()
	identity, err := conn.Get(ctx, key).Result()
	version, id := parseIdentity(identity)
	// A failover or a restore can bring back the older format, with the same id.
	if id == ours && version < store.FormatVersion && s.upgraded.Load() {
		identity, err = s.scripts.stamp.Run(ctx, conn, []string{key, probe(key)}, identity, fmt.Sprint(store.FormatVersion, " ", id)).Text()
		version, id = parseIdentity(identity)
	}
	if err != nil && !errors.Is(err, goredis.Nil) {
		return err
	}
	switch {
	case version > store.FormatVersion:
		return s.refuse(fmt.Errorf("the data is now %w: upgrade this replica", store.ErrNewerFormat))
	case id != ours:
		return s.refuse(s.emptied())
	}
	copies, err := s.readIdentities(ctx, s.keys.copies())
	if err != nil {
		return err
	}
	if !allBear(copies, ours) {
		return s.refuse(errShardEmptied)
	}
	if s.refusal.Swap(nil) != nil {
		s.log.Info("the data is back in Redis")
	}
	return nil
}

// noteLoss begins an outage if err is a script's report that the identity is gone.
func (s *Store) noteLoss(err error) error {
	if err != nil && goredis.HasErrorPrefix(err, "GONE") {
		return s.refuse(s.emptied())
	}
	return err
}

func (s *Store) emptied() error {
	if s.cluster != nil {
		return errShardEmptied
	}
	return errEmptied
}

// refuse fails every call for a reason, until the data is recognised again.
func (s *Store) refuse(reason error) error {
	if s.refusal.Swap(&reason) == nil {
		s.log.Error("refusing to use Redis", "error", reason)
	}
	return reason
}

// parseIdentity returns no id for text that is not an identity.
func parseIdentity(identity string) (version int, id string) {
	text, id, _ := strings.Cut(identity, " ")
	version, err := strconv.Atoi(text)
	if err != nil || version < 1 {
		return 0, ""
	}
	return version, id
}
