package runner

import (
	"context"
	"errors"

	"planroom/internal/agent/client"
	"planroom/internal/wire"
	"planroom/planmode"
)

// maxSurprises is how often in a row a turn starts over because the session was
// not in the state that the agent last saw, before that counts as its failure.
const maxSurprises = 5

// serve runs turns until the session has no open one.
func (r *Runner) serve(ctx context.Context, id string) error {
	var surprises int
	for {
		t, err := r.claim(ctx, id)
		if err != nil {
			return err
		}
		state := t.State
		switch err := t.catchUp(ctx); {
		case err == nil && state.Undo.Waits():
			continue // it has ended, and may have opened a turn
		case err != nil || !state.Turn.Open():
			return err
		}
		t.reclaim = func(ctx context.Context) (wire.Session, error) {
			_, state, err := r.cfg.Client.Claim(ctx, r.lease.Lease, id)
			return state, err
		}
		t.inherited = t.Waiting(planmode.EventConfirmStep)
		err = r.runTurn(ctx, t)
		switch code := planmode.CodeOf(err); {
		case ctx.Err() != nil:
			t.reportShutdown(ctx)
			return nil
		case errors.Is(err, errCancelled):
			surprises, err = 0, nil
		case surprises < maxSurprises && outdated(code):
			// A person acted meanwhile, or the log was reset. The next claim shows which.
			surprises, err = surprises+1, nil
		case !errors.Is(err, client.ErrReset):
			surprises, err = 0, t.end(ctx, err)
		}
		if errors.Is(err, client.ErrReset) {
			err = r.raiseReset(ctx, id)
		}
		if err != nil {
			return err
		}
	}
}

// claim takes hold of a session, and finds where it works.
func (r *Runner) claim(ctx context.Context, id string) (*Turn, error) {
	session, state, err := r.cfg.Client.Claim(ctx, r.lease.Lease, id)
	steps := r.steps
	if placer, ok := r.cfg.Agent.(Placer); ok && err == nil {
		steps, err = placer.Place(ctx, session, state, steps)
	}
	if err != nil {
		return nil, err
	}
	return &Turn{Session: session, State: state, steps: steps.For(state), lease: r.lease, watch: newWatch(state.Seq)}, nil
}

// catchUp reports the attempt that a Cancel, a crash or an error ended in an
// earlier turn, makes a commit that is due, answers an undo that waits, and says where the agent works.
func (t *Turn) catchUp(ctx context.Context) error {
	err := t.reportAndCommit(ctx)
	if err == nil {
		err = t.undo(ctx)
	}
	if err == nil {
		err = t.steps.Follow(ctx, t.tracked(), t.State)
	}
	if ctx.Err() != nil {
		t.reportShutdown(ctx)
	}
	return err
}

// outdated reports whether a refusal only shows that the session has changed since the agent read it.
func outdated(code planmode.Code) bool {
	return code == planmode.CodeWrongState || code == planmode.CodeNoSuchCall || code == planmode.CodeStaleLease
}

// runTurn runs the agent for one turn, while following the log for a reason to stop it.
func (r *Runner) runTurn(ctx context.Context, t *Turn) error {
	id := t.State.ID
	at, ok := r.seen.Get(id)
	if !ok {
		at = client.Position{Seq: t.State.Seq}
	}
	ctx, stop := context.WithCancelCause(ctx)
	t.stop = stop
	followed := make(chan error)
	go func() {
		err := t.Follow(ctx, &at, func(e planmode.Event) error { return t.watch.see(e, stop) })
		stop(err)
		followed <- err
	}()

	err := t.prepare(ctx)
	if err == nil {
		err = r.cfg.Agent.Turn(ctx, t)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	stop(nil)
	if reason := <-followed; errors.Is(reason, client.ErrReset) {
		return reason
	}
	r.seen.Add(id, at)
	return err
}

// prepare clears up what an earlier turn left unfinished, and gets the session's folder ready.
func (t *Turn) prepare(ctx context.Context) error {
	if step, ok := t.State.Plan.Running(); ok {
		if err := t.Interrupt(ctx, step); err != nil {
			return err
		}
	}
	if err := t.awaitReset(ctx); err != nil {
		return err
	}
	if err := t.steps.Prepare(ctx, t.tracked(), t.State); err != nil {
		return err
	}
	return t.Refresh(ctx)
}

// end closes the turn, with the agent's error if it had one.
func (t *Turn) end(ctx context.Context, failure error) error {
	if !t.State.Turn.Open() {
		return nil
	}
	ended := planmode.TurnEnded{Through: t.State.Turn.Message}
	if failure != nil {
		ended.Error = failure.Error()
		if step, ok := t.watch.running(); ok {
			if err := t.Interrupt(ctx, step); err != nil {
				return err
			}
		}
	}
	// In a log that has lost the turn's work, its end would hide the loss.
	return t.PostAfter(ctx, t.watch.lastStart(), planmode.EventTurnEnded, ended)
}

// reportShutdown tells people that the running step ended with the runner, and what it had
// changed. Waiting calls stay, for the next runner.
func (t *Turn) reportShutdown(ctx context.Context) {
	ctx, cancel := Parting(ctx)
	defer cancel()
	// What there is no time for, the next claim does.
	if step, ok := t.watch.running(); ok {
		_ = t.Interrupt(ctx, step)
	}
	_ = t.steps.Recover(ctx, t.tracked())
}
