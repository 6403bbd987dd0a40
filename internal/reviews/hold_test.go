package reviews

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/store/bolt"
)

// inBubble runs a test on a real store, under a clock that moves only when everything waits.
func inBubble(t *testing.T, test func(*testing.T, holds)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		db, err := bolt.Open(t.TempDir())
		must(t, err)
		defer func() { must(t, db.Close()) }()
		hs := newHolds(db)
		must(t, hs.take(t.Context(), "s", "first"))
		test(t, hs)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectTakeover checks that a second process gets the hold after a time, and the first loses it.
func expectTakeover(t *testing.T, hs holds, after time.Duration) {
	t.Helper()
	began := time.Now()
	must(t, hs.take(t.Context(), "s", "second"))
	if took := time.Since(began); took < after || took > after+2*knockEvery {
		t.Errorf("it took %s, want %s", took, after)
	}
	if err := hs.renew(t.Context(), "s", "first"); !errors.Is(err, errHeld) {
		t.Errorf("the first process renewed its hold: %v", err)
	}
}

func TestAHolderThatAnswersKeepsItsHold(t *testing.T) {
	inBubble(t, func(t *testing.T, hs holds) {
		answered := make(chan error)
		go func() {
			answered <- errors.Join(hs.awaitKnock(t.Context(), "s", "first", time.Minute), hs.renew(t.Context(), "s", "first"))
		}()
		time.Sleep(time.Second)
		if err := hs.take(t.Context(), "s", "second"); !errors.Is(err, errHeld) {
			t.Errorf("the second process got %v", err)
		}
		must(t, <-answered)
	})
}

func TestASilentHolderLosesItsHold(t *testing.T) {
	inBubble(t, func(t *testing.T, hs holds) { expectTakeover(t, hs, silence) })
}

func TestAHolderThatHungUpLosesItsHoldSooner(t *testing.T) {
	inBubble(t, func(t *testing.T, hs holds) {
		ctx, hangUp := context.WithTimeout(t.Context(), time.Second)
		defer hangUp()
		must(t, hs.awaitKnock(ctx, "s", "first", time.Minute))
		expectTakeover(t, hs, silenceOnceDropped)
	})
}

func TestAReleasedHoldIsFreeAtOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, hs holds) {
		must(t, hs.release(t.Context(), "s", "first"))
		expectTakeover(t, hs, 0)
	})
}

func TestOnlyForgottenHoldsAreSwept(t *testing.T) {
	inBubble(t, func(t *testing.T, hs holds) {
		time.Sleep(forgetAfter)
		must(t, hs.take(t.Context(), "recent", "second"))
		must(t, (&Service{holds: hs}).Sweep(t.Context()))
		_, kept := hs.table.Get(t.Context(), "recent")
		if left, err := hs.table.Count(t.Context(), byRenewal); left != 1 || err != nil || kept != nil {
			t.Errorf("%d holds are left: %v, %v", left, err, kept)
		}
	})
}
