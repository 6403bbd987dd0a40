package monitor_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/metrics"
	"planroom/internal/store"
	"planroom/internal/store/monitor"
)

// freezer answers nothing while it is frozen. A real store could not run on the test's clock.
type freezer struct {
	store.Store
	frozen atomic.Bool
}

func (f *freezer) Ping(ctx context.Context) error {
	if f.frozen.Load() {
		<-ctx.Done()
	}
	return ctx.Err()
}

func (f *freezer) Head(ctx context.Context, _ string) (store.Position, error) {
	return store.Position{}, f.Ping(ctx)
}

func (f *freezer) Remove(ctx context.Context, _ string, _ store.Position) error { return f.Ping(ctx) }

// Every list waits while a deleted session is erased.
func TestOutageEndsARemoval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := new(freezer)
		db.frozen.Store(true)
		watched := monitor.New(db, metrics.New("test"), slog.New(slog.DiscardHandler))
		go func() { _ = watched.Ping(t.Context()) }()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := watched.Remove(ctx, "session", store.Position{}); !errors.Is(err, monitor.ErrAway) {
			t.Errorf("got %v, want %v", err, monitor.ErrAway)
		}
	})
}

func TestOutageEndsWaitsAndPassesByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		db := new(freezer)
		watched := monitor.New(db, metrics.New("test"), slog.New(slog.NewTextHandler(&log, nil)))
		go watched.Run(t.Context())
		expect := func(want error, within time.Duration) {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			began := time.Now()
			if _, err := watched.Head(ctx, "session"); !errors.Is(err, want) || time.Since(began) > within {
				t.Errorf("got %v after %s, want %v within %s", err, time.Since(began), want, within)
			}
		}
		synctest.Wait()
		expect(nil, 0)

		db.frozen.Store(true)
		expect(store.ErrUnavailable, 3*time.Second)
		time.Sleep(time.Minute)
		db.frozen.Store(false)
		expect(store.ErrUnavailable, 0) // the store is not even asked

		time.Sleep(3 * time.Second)
		synctest.Wait()
		expect(nil, 0)
		if strings.Count(log.String(), "is away") != 1 || strings.Count(log.String(), "is back") != 1 {
			t.Errorf("the log is:\n%s", &log)
		}
	})
}
