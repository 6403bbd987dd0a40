package runner

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/agent/shell"
	"planroom/internal/wire"
	"planroom/planmode"
)

func runningSince(seq uint64) wire.Session {
	step := planmode.Step{Number: 1, Status: planmode.StepRunning, Started: planmode.Moment{Seq: seq}}
	return wire.Session{Plan: &planmode.Plan{Steps: []planmode.Step{step}}}
}

// The sleeps are on the bubble's clock.
func TestAfterASilenceCommandsWaitForTheServersWord(t *testing.T) {
	stale := planmode.Refuse(planmode.CodeStaleLease, "stale")
	for name, c := range map[string]struct {
		state   wire.Session
		refusal error
		down    bool
		want    error
	}{
		"still running": {state: runningSince(7)},
		"interrupted":   {want: errCancelled},
		"retried":       {state: runningSince(9), want: errCancelled},
		"replaced":      {refusal: stale, want: stale},
		"unreachable":   {down: true, want: ErrLapsed},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				turn := &Turn{watch: newWatch(0), stop: func(error) {}}
				turn.watch.working.Store(7)
				turn.term.Store(newTerm(time.Now().Add(30 * time.Second)))
				turn.reclaim = func(context.Context) (wire.Session, error) { return runningSince(7), nil }
				if _, err := turn.Clearance(t.Context()); err != nil {
					t.Fatal(err)
				}

				turn.reclaim = func(ctx context.Context) (wire.Session, error) {
					if c.down {
						return c.state, untilEnded(ctx)
					}
					return c.state, c.refusal
				}
				time.Sleep(shell.Silence / 2)
				if _, err := turn.Clearance(t.Context()); err != nil {
					t.Fatalf("without a silence: %v", err)
				}
				time.Sleep(shell.Silence)
				if _, err := turn.Clearance(t.Context()); !errors.Is(err, c.want) {
					t.Errorf("after a silence: %v, want %v", err, c.want)
				}
			})
		})
	}
}
