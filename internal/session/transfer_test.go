package session_test

import (
	"errors"
	"fmt"
	"testing"

	"planroom/internal/session"
	"planroom/internal/store"
	"planroom/planmode"
)

func transferTo(runner, from string) session.Transfer {
	return session.Transfer{From: from, Runner: &planmode.Runner{ID: runner, Agent: runner, OwnerID: "owner"}, OwnerName: "owner"}
}

func TestATransferThatIsCutShortIsFinishedByTheNext(t *testing.T) {
	for appends := 1; appends <= 2; appends++ {
		t.Run(fmt.Sprint("after append ", appends), func(t *testing.T) {
			db, ctx, owner := openStore(t), t.Context(), person("owner")
			healthy := session.New(db)
			id, left := inReview(t, healthy), appends
			dying := session.New(tampered{db, func(*store.Append) error {
				if left--; left < 0 {
					return store.ErrUnavailable
				}
				return nil
			}})
			if _, err := dying.Transfer(ctx, owner, transferTo("desktop", id)); !errors.Is(err, store.ErrUnavailable) {
				t.Fatalf("the transfer ended with %v", err)
			}
			cut := must(healthy.State(ctx, id))
			if cut.Plan.Status != planmode.PlanCancelled || cut.Transfer.Done() {
				t.Fatalf("the plan is %s, and its transfer %+v", cut.Plan.Status, cut.Transfer)
			}

			to := must(healthy.Transfer(ctx, owner, transferTo("desktop", id)))
			if to.ID != cut.Transfer.SessionID || to.Plan.Status != planmode.PlanInReview || to.Plan.Text != cut.Plan.Text {
				t.Errorf("session %s has %+v, want the plan in review in %s", to.ID, to.Plan, cut.Transfer.SessionID)
			}
			if done := must(healthy.State(ctx, id)).Transfer; done.Agent != "desktop" || done.SessionID != to.ID {
				t.Errorf("the old session has %+v", done)
			}
		})
	}
}

func TestARivalWhoCreatesTheSessionFirstWins(t *testing.T) {
	db, ctx := openStore(t), t.Context()
	other := session.New(db)
	id := inReview(t, other)
	must(other.Do(ctx, person("owner"), id, planmode.SetMember{UserID: "ben", Name: "ben", Role: planmode.Owner}))
	var won planmode.State
	slow := session.New(tampered{db, func(a *store.Append) error {
		if a.Session != id && won.ID == "" {
			won = must(other.Transfer(ctx, person("ben"), transferTo("tower", id)))
		}
		return nil
	}})
	_, err := slow.Transfer(ctx, person("owner"), transferTo("desktop", id))
	if planmode.CodeOf(err) != planmode.CodeWrongState {
		t.Errorf("the loser got %v", err)
	}
	if done := must(other.State(ctx, id)).Transfer; done.Agent != "tower" || done.SessionID != won.ID || won.OwnerID != "ben" {
		t.Errorf("the old session has %+v, and the new one is %s of %s", done, won.ID, won.OwnerID)
	}
}
