package roster_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/roster"
)

func TestEachComingAndGoingIsNotedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ro, bot, reg := setUp(t)
		expect := func(when string, want int, during func() error) {
			t.Helper()
			got := 0
			_ = ro.EachChanged(t.Context(), func(context.Context, string) error { got++; return during() })
			if got != want {
				t.Errorf("%s: %d changes were noted, want %d", when, got, want)
			}
		}
		succeed := func() error { return nil }
		runner := must(ro.Register(t.Context(), bot, reg))
		renew := func() error { _, err := ro.Renew(t.Context(), bot, runner.ID, runner.Lease); return err }

		expect("on registering", 1, func() error { return errors.New("the store is away") })
		time.Sleep(time.Second)
		_ = renew()
		expect("after a note that failed", 1, succeed)
		for range 3 {
			time.Sleep(roster.LeaseTime / 2)
			_ = renew()
			expect("while it renews", 0, succeed)
		}
		time.Sleep(roster.LeaseTime + time.Second)
		expect("once its lease has run out", 1, renew)
		expect("after it returned during that note", 1, succeed)
		expect("with nothing new", 0, succeed)
		_ = ro.Release(t.Context(), bot, runner.ID, runner.Lease)
		expect("on leaving", 1, succeed)
		time.Sleep(time.Hour)
		expect("while it stays away", 0, succeed)
	})
}

func TestARunnerThatCannotBeNotedHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ro, bot, reg := setUp(t)
		first := must(ro.Register(t.Context(), bot, reg))
		time.Sleep(time.Second)
		reg.Key = "bank"
		second := must(ro.Register(t.Context(), bot, reg))

		damaged := errors.New("a session's line is damaged")
		for _, want := range [][]string{{first.ID, second.ID}, {first.ID}} {
			var noted []string
			err := ro.EachChanged(t.Context(), func(_ context.Context, id string) error {
				if noted = append(noted, id); id == first.ID {
					return damaged
				}
				return nil
			})
			if !errors.Is(err, damaged) || !slices.Equal(noted, want) {
				t.Errorf("noted %v with %v, want %v with the first one's error", noted, err, want)
			}
		}
	})
}
