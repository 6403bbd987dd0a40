package inbox_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/inbox"
	"planroom/internal/store"
)

// tornStore has failed over, and is still away when it is first asked for its sessions.
type tornStore struct {
	store.Store
	torn chan struct{}
	back bool
}

func (s *tornStore) Torn() <-chan struct{} { return s.torn }

func (s *tornStore) SessionIDs(ctx context.Context) ([]string, error) {
	if !s.back {
		s.back = true
		return nil, store.ErrUnavailable
	}
	return s.Store.SessionIDs(ctx)
}

func TestListsAreMendedWhenTheStoreIsTorn(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f, ctx := newFixture(t), t.Context()
		db := &tornStore{Store: f.db, torn: make(chan struct{}, 1)}
		in := inbox.New(db, f.sessions, slog.New(slog.DiscardHandler))
		// One session loses its log, and another its line, after the outbox has been settled.
		lost, unlisted := f.ask(nil), f.ask(nil)
		f.waiting(in)
		line := must(db.Get(ctx, "session", unlisted))
		if db.Remove(ctx, lost, must(db.Head(ctx, lost))) != nil || db.Delete(ctx, line.Kind, line.ID, line.Version) != nil {
			t.Fatal("the store was not torn")
		}

		var running sync.WaitGroup
		t.Cleanup(running.Wait)
		running.Go(func() { in.Run(ctx) })
		db.torn <- struct{}{}
		time.Sleep(5 * time.Second) // of the bubble's clock, and long enough for a second try
		lines, total, err := in.Waiting(ctx, "owner", 2)
		if err != nil || total != 1 || len(lines) != 1 || lines[0].ID != unlisted {
			t.Fatalf("the list is %+v, %v", lines, err)
		}
	})
}
