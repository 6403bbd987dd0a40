package runner

import (
	"context"
	"errors"
	"time"

	"planroom/internal/wire"
	"planroom/planmode"
)

// cancelPollEvery is how long a command can outlast a Cancel that the socket did not bring.
const cancelPollEvery = 2 * time.Second

// pollForCancel reads the session while a command runs, and ends the turn if the
// command should have stopped. A socket can be down, or silently dead, while
// requests still renew the lease.
func (t *Turn) pollForCancel(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(cancelPollEvery):
		}
		// Any other error is an outage, which the lease bounds.
		err := t.checkStillWanted(ctx, t.Get)
		deleted := planmode.CodeOf(err) == planmode.CodeNotFound
		if deleted || errors.Is(err, errCancelled) && ctx.Err() == nil {
			t.stop(err)
			return
		}
	}
}

// checkStillWanted reads the session, and returns [errCancelled] if it shows that the turn,
// or the attempt that is being carried out, has ended.
func (t *Turn) checkStillWanted(ctx context.Context, read func(context.Context) (wire.Session, error)) error {
	started := t.watch.working.Load()
	state, err := read(ctx)
	if err != nil {
		return err
	}
	if state.PlanMode {
		t.watch.planning(state.Seq)
	}
	step, _ := state.Plan.Running()
	inStep := started != 0 && started == t.watch.working.Load() // the agent may have finished it meanwhile
	if state.Turn.Cancelled || inStep && step.Started.Seq != started {
		return errCancelled
	}
	return nil
}
