package redis

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/store"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/store/storetest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	conforms(t, redistest.Start(t, "--appendonly", "no").URL+"?")
}

// conforms gives each test a prefix, so it also shows that prefixes keep installations apart.
func conforms(t *testing.T, base string) {
	t.Helper()
	storetest.Run(t, storetest.Backend{Shared: true, New: func(t *testing.T) func() (store.Store, error) {
		url := base + "prefix=" + rand.Text()
		return func() (store.Store, error) { return Open(t.Context(), url, slog.New(slog.DiscardHandler)) }
	}})
}

func open(t *testing.T, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url, slog.New(slog.DiscardHandler))
	ok(t, err)
	t.Cleanup(func() { ok(t, s.Close()) })
	return s.(*Store)
}

// refused checks that Open fails, for a reason that shows no password.
func refused(t *testing.T, url, says string) {
	t.Helper()
	s, err := Open(t.Context(), url, slog.New(slog.DiscardHandler))
	if err == nil {
		_ = s.Close()
	}
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Fatalf("opening %s: error %v, want one saying %q", url, err, says)
	}
	hidesPassword(t, err)
}

// next returns an append that follows after, and puts the session in the outbox.
func next(after store.Position) store.Append {
	return store.Append{ID: rand.Text(), Session: "s", After: after, Events: [][]byte{[]byte("event")}, Outbox: true}
}

func head(t *testing.T, s *Store) store.Position {
	t.Helper()
	head, err := s.Head(t.Context(), "s")
	ok(t, err)
	return head
}

func outbox(t *testing.T, s *Store) []store.OutboxEntry {
	t.Helper()
	entries, err := s.Outbox(t.Context(), 10)
	ok(t, err)
	return entries
}

func entry(a store.Append) []store.OutboxEntry {
	return []store.OutboxEntry{{Session: a.Session, Epoch: a.ID}}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err, want error, says string) {
	t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), says) {
		t.Fatalf("error %v, want %q saying %q", err, want, says)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
