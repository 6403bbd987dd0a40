package sharing_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"planroom/internal/account"
	"planroom/internal/inbox"
	"planroom/internal/roster"
	"planroom/internal/session"
	"planroom/internal/sharing"
	"planroom/internal/store"
	"planroom/internal/store/bolt"
	"planroom/internal/wire"
	"planroom/planmode"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// watchedStore counts the reads of lists, and cannot read the record with the id in damaged.
type watchedStore struct {
	store.Store
	listings int
	damaged  string
}

func (s *watchedStore) List(ctx context.Context, q store.Query) ([]store.Record, error) {
	s.listings++
	return s.Store.List(ctx, q)
}

func (s *watchedStore) Get(ctx context.Context, kind, id string) (store.Record, error) {
	if id == s.damaged {
		return store.Record{}, store.ErrDamaged
	}
	return s.Store.Get(ctx, kind, id)
}

// installation has one person, whose agents wait in sessions.
type installation struct {
	*sharing.Service
	t        *testing.T
	db       *watchedStore
	accounts *account.Accounts
	sessions *session.Service
	userID   string
}

func newInstallation(t *testing.T) *installation {
	db := &watchedStore{Store: must(bolt.Open(t.TempDir()))}
	in := &installation{t: t, db: db, accounts: account.New(db), sessions: session.New(db)}
	t.Cleanup(func() {
		in.sessions.Wait()
		_ = db.Close()
	})
	in.sessions.SetPolicy(session.Policy{Ended: in.accounts.Ended})
	in.Service = sharing.New(sharing.Config{
		Records: db, Sessions: in.sessions, Accounts: in.accounts, Runners: roster.New(db),
		Inbox: inbox.New(db, in.sessions, slog.New(slog.DiscardHandler)),
	})
	in.userID = must(in.accounts.FirstAdmin(t.Context())).ID
	return in
}

// waitingAgent returns a session in which the agent of a new token waits for an answer.
func (in *installation) waitingAgent() planmode.State {
	token := must(in.accounts.NewToken(in.t.Context(), in.userID, wire.AgentToken, "Agent"))
	agent := session.Caller{Actor: planmode.Actor{ID: token.ID, Kind: planmode.Agent}, UserID: in.userID}
	created := must(in.sessions.Create(in.t.Context(), agent, session.Draft{}))
	ask := planmode.MakeCall{Name: planmode.CallAskUser, ToolCallID: "q", Arguments: []byte(`{"question":"Which?"}`)}
	return must(in.sessions.Do(in.t.Context(), agent, created.ID, ask)).State
}

func (in *installation) stillWaits(s planmode.State) bool {
	owner := session.Caller{Actor: planmode.Actor{ID: in.userID, Kind: planmode.Person}, UserID: in.userID}
	return len(must(in.sessions.Get(in.t.Context(), owner, s.ID)).Pending) > 0
}

func TestOnlyRevokingAnAgentTokenSearchesTheSessions(t *testing.T) {
	in := newInstallation(t)
	waiting := in.waitingAgent()
	personal := must(in.accounts.NewToken(t.Context(), in.userID, wire.PersonalToken, "Script"))

	in.db.listings = 0
	if err := in.RevokeToken(t.Context(), in.userID, personal.ID); err != nil || in.db.listings > 0 {
		t.Errorf("revoking a personal token read %d lists (%v)", in.db.listings, err)
	}
	if !must(in.accounts.Ended(t.Context(), personal.ID)) {
		t.Error("the personal token still works")
	}
	if err := in.RevokeToken(t.Context(), in.userID, waiting.AgentID); err != nil || in.stillWaits(waiting) {
		t.Errorf("a call outlived its agent's token (%v)", err)
	}
}

func TestATokenThatCannotBeReadHoldsUpNoOrphan(t *testing.T) {
	in := newInstallation(t)
	waiting := []planmode.State{in.waitingAgent(), in.waitingAgent()}
	// Sessions are searched in the order of their agents' ids.
	slices.SortFunc(waiting, func(a, b planmode.State) int { return strings.Compare(a.AgentID, b.AgentID) })
	in.db.damaged = waiting[0].AgentID

	if err := in.RevokeToken(t.Context(), in.userID, waiting[1].AgentID); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want the damage reported", err)
	}
	if !in.stillWaits(waiting[0]) || in.stillWaits(waiting[1]) {
		t.Error("want the revoked agent's call cancelled, and no other")
	}
}
