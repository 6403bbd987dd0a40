package redis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	goredis "github.com/redis/go-redis/v9"
)

// No one step can write the identity and all its copies to a cluster. So the
// founding key fixes the value, the copies follow, and the identity comes last.
// Replicas can do this at once, or finish what one began. A copy without the
// founding key, or an identity that lacks a copy, then means that a shard is lost.

var (
	errShardEmptied = errors.New("the data is gone from Redis, on at least one shard: restore that shard's files, " +
		"or start one replica with accept_loss=true in its Redis URL to go on with what is left")
	errNotSharded = errors.New("the data under this prefix was written for a single Redis: begin the URL with redis:// or rediss://, " +
		`and to move it to a cluster use "planroom export" and "planroom import"`)
)

// adoptCluster returns the identity, which becomes fresh in a cluster that holds
// nothing. With acceptLoss it puts back the copies that a shard has lost.
func (s *Store) adoptCluster(ctx context.Context, fresh string, acceptLoss bool) (string, error) {
	if err := s.traceLineage(ctx); err != nil {
		return "", err
	}
	// The keys are read in the reverse of the order in which they are written, so that
	// a founding under way does not look like a loss.
	identity, identityErr := s.readIdentity(ctx, s.keys.identity())
	copies, copiesErr := s.readIdentities(ctx, s.keys.copies())
	founding, foundingErr := s.readIdentity(ctx, s.keys.founding())
	if err := cmp.Or(identityErr, copiesErr, foundingErr); err != nil {
		return "", err
	}
	_, id := parseIdentity(founding)
	survivor := cmp.Or(copies...)
	switch {
	case identity != "" && founding == "":
		return "", errNotSharded
	case identity != "" && allBear(copies, id):
		if acceptLoss {
			s.log.Warn("no shard has lost its data: take accept_loss out of the Redis URL, or it may hide a loss")
		}
		return identity, nil
	case identity == "" && (founding != "" || survivor == ""): // new, or half founded
	case acceptLoss:
		s.log.Warn("going on without the data that a shard has lost: now take accept_loss out of the Redis URL")
	default:
		return "", errShardEmptied
	}
	return s.found(ctx, cmp.Or(survivor, fresh))
}

// found writes the copies, and the founding key and the identity if they are missing.
func (s *Store) found(ctx context.Context, proposed string) (string, error) {
	founding, err := s.claim(ctx, s.keys.founding(), proposed)
	if err != nil {
		return "", err
	}
	_, err = s.client.Pipelined(ctx, func(pipe goredis.Pipeliner) error {
		for _, key := range s.keys.copies() {
			pipe.Set(ctx, key, founding, 0)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return s.claim(ctx, s.keys.identity(), founding)
}

// readIdentity returns "" for a key that is missing.
func (s *Store) readIdentity(ctx context.Context, key string) (string, error) {
	identity, err := s.client.Get(ctx, key).Result()
	if errors.Is(err, goredis.Nil) {
		err = nil
	}
	return identity, err
}

// readIdentities is readIdentity for many keys at once.
func (s *Store) readIdentities(ctx context.Context, keys []string) (copies []string, err error) {
	var replies []*goredis.StringCmd
	pipe := s.client.Pipeline()
	for _, key := range keys {
		replies = append(replies, pipe.Get(ctx, key))
	}
	if _, err := pipe.Exec(ctx); err != nil && !errors.Is(err, goredis.Nil) {
		return nil, err
	}
	for _, reply := range replies {
		if err := reply.Err(); err != nil && !errors.Is(err, goredis.Nil) {
			return nil, err
		}
		copies = append(copies, reply.Val())
	}
	return copies, nil
}

// allBear reports whether every copy of the identity has the given id.
func allBear(copies []string, id string) bool {
	return !slices.ContainsFunc(copies, func(identity string) bool {
		_, other := parseIdentity(identity)
		return other != id
	})
}
