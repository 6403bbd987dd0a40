package monitor

import (
	"context"

	"planroom/internal/store"
)

// Append implements [store.Log].
func (s *Store) Append(ctx context.Context, a store.Append) error {
	return timedNoResult(ctx, s, "append", func(ctx context.Context) error {
		return s.Store.Append(ctx, a)
	})
}

// Head implements [store.Log].
func (s *Store) Head(ctx context.Context, session string) (store.Position, error) {
	return timed(ctx, s, "head", func(ctx context.Context) (store.Position, error) {
		return s.Store.Head(ctx, session)
	})
}

// View implements [store.Log].
func (s *Store) View(ctx context.Context, session string, known store.Position, keys []string) (store.View, error) {
	return timed(ctx, s, "view", func(ctx context.Context) (store.View, error) {
		return s.Store.View(ctx, session, known, keys)
	})
}

// Events implements [store.Log].
func (s *Store) Events(ctx context.Context, session string, after uint64, limit int) ([]store.Event, error) {
	return timed(ctx, s, "events", func(ctx context.Context) ([]store.Event, error) {
		return s.Store.Events(ctx, session, after, limit)
	})
}

// Facts implements [store.Log].
func (s *Store) Facts(ctx context.Context, session string) ([][]byte, error) {
	return timed(ctx, s, "facts", func(ctx context.Context) ([][]byte, error) {
		return s.Store.Facts(ctx, session)
	})
}

// Fact implements [store.Log].
func (s *Store) Fact(ctx context.Context, session string, number int) ([]byte, error) {
	return timed(ctx, s, "facts", func(ctx context.Context) ([]byte, error) {
		return s.Store.Fact(ctx, session, number)
	})
}

// Remove implements [store.Log].
func (s *Store) Remove(ctx context.Context, session string, head store.Position) error {
	return timedNoResult(ctx, s, "remove", func(ctx context.Context) error {
		return s.Store.Remove(ctx, session, head)
	})
}

// Outbox implements [store.Log].
func (s *Store) Outbox(ctx context.Context, limit int) ([]store.OutboxEntry, error) {
	return timed(ctx, s, "outbox", func(ctx context.Context) ([]store.OutboxEntry, error) {
		return s.Store.Outbox(ctx, limit)
	})
}

// Settle implements [store.Log].
func (s *Store) Settle(ctx context.Context, entries []store.OutboxEntry) error {
	return timedNoResult(ctx, s, "settle", func(ctx context.Context) error {
		return s.Store.Settle(ctx, entries)
	})
}

// Get implements [store.Records].
func (s *Store) Get(ctx context.Context, kind, id string) (store.Record, error) {
	return timed(ctx, s, "get", func(ctx context.Context) (store.Record, error) {
		return s.Store.Get(ctx, kind, id)
	})
}

// Put implements [store.Records].
func (s *Store) Put(ctx context.Context, r store.Record) (string, error) {
	return timed(ctx, s, "put", func(ctx context.Context) (string, error) {
		return s.Store.Put(ctx, r)
	})
}

// Delete implements [store.Records].
func (s *Store) Delete(ctx context.Context, kind, id, version string) error {
	return timedNoResult(ctx, s, "delete", func(ctx context.Context) error {
		return s.Store.Delete(ctx, kind, id, version)
	})
}

// List implements [store.Records].
func (s *Store) List(ctx context.Context, q store.Query) ([]store.Record, error) {
	return timed(ctx, s, "list", func(ctx context.Context) ([]store.Record, error) {
		return s.Store.List(ctx, q)
	})
}

// Count implements [store.Records].
func (s *Store) Count(ctx context.Context, kind, list string) (int, error) {
	return timed(ctx, s, "count", func(ctx context.Context) (int, error) {
		return s.Store.Count(ctx, kind, list)
	})
}
