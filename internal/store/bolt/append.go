package bolt

import (
	"context"

	"go.etcd.io/bbolt"

	"planroom/internal/store"
	"planroom/internal/store/internal/field"
)

// Append implements [store.Log].
func (s *Store) Append(ctx context.Context, a store.Append) error {
	if err := a.Check(); err != nil {
		return err
	}
	return s.submit(ctx, &write{frees: a.Frees, apply: func(tx *bbolt.Tx) error {
		events := child(sessionBucket(tx, a.Session), eventsBucket)
		head, err := lastPosition(events)
		switch {
		case err != nil:
			return err
		case head == a.After:
			return extend(tx, a)
		case applied(events, a):
			return nil
		}
		return store.ErrConflict
	}})
}

// applied needs no index of ids: the append's first event would bear its epoch.
func applied(events *bbolt.Bucket, a store.Append) bool {
	epoch, _, ok := field.Cut(get(events, encodeNumber(a.After.Seq+1)))
	return ok && string(epoch) == a.ID
}

func extend(tx *bbolt.Tx, a store.Append) error {
	session, err := top(tx, sessionsBucket).CreateBucketIfNotExists([]byte(a.Session))
	if err != nil {
		return err
	}
	for i, data := range a.Events {
		seq := a.After.Seq + 1 + uint64(i)
		if err := put(session, eventsBucket, encodeNumber(seq), append(field.Append(nil, a.ID), data...)); err != nil {
			return err
		}
	}
	// Events arrive in key order, so their pages need no room for inserts.
	child(session, eventsBucket).FillPercent = 1

	for key, value := range a.Entries {
		if err := put(session, entriesBucket, entryKey(key), value); err != nil {
			return err
		}
	}
	for number, fact := range a.Facts {
		if err := put(session, factsBucket, encodeNumber(uint64(number)), fact); err != nil {
			return err
		}
	}
	if a.Snapshot != nil {
		if err := put(session, snapshotBucket, []byte(snapshotKey), a.Snapshot); err != nil {
			return err
		}
	}
	if a.Outbox {
		return top(tx, outboxBucket).Put([]byte(a.Session), []byte(a.ID))
	}
	return nil
}

func put(session *bbolt.Bucket, part string, key, value []byte) error {
	bucket, err := session.CreateBucketIfNotExists([]byte(part))
	if err != nil {
		return err
	}
	return set(bucket, key, value)
}

// Remove implements [store.Log].
func (s *Store) Remove(ctx context.Context, session string, head store.Position) error {
	return s.writeWithReserve(ctx, func(tx *bbolt.Tx) error {
		bucket := sessionBucket(tx, session)
		if bucket == nil {
			return nil
		}
		stored, err := lastPosition(child(bucket, eventsBucket))
		if err != nil {
			return err
		}
		if stored != head {
			return store.ErrConflict
		}
		// The session's bucket exists, so deleting it can fail only if a bucket inside it is damaged.
		if top(tx, sessionsBucket).DeleteBucket([]byte(session)) != nil {
			return errUnreadable
		}
		return nil
	})
}

// Settle implements [store.Log].
func (s *Store) Settle(ctx context.Context, entries []store.OutboxEntry) error {
	if len(entries) == 0 {
		return nil
	}
	return s.writeWithReserve(ctx, func(tx *bbolt.Tx) error {
		outbox := top(tx, outboxBucket)
		for _, entry := range entries {
			if string(outbox.Get([]byte(entry.Session))) != entry.Epoch {
				continue
			}
			if err := outbox.Delete([]byte(entry.Session)); err != nil {
				return err
			}
		}
		return nil
	})
}
