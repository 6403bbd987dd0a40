package runner

import (
	"context"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/planmode"
)

const (
	// resetPrefix begins the id of the question about a reset, by which a later
	// turn or runner knows it.
	resetPrefix   = "log-reset"
	resetQuestion = "The server lost the end of this session's log, so I have stopped. " +
		"Steps may have run, and decisions may have been made, that it no longer shows. " +
		"Check the workspace before you go on: a step shown as pending will be run. To stop here, use Cancel."
	// Stopping is not an option of the question, because only Cancel itself holds
	// if the runner dies before it hears the answer.
	resetContinue = "Continue from what the log shows"
)

// raiseReset puts the question about a reset to people. Until it is stored, the
// old position is kept, so that every turn finds the reset again.
func (r *Runner) raiseReset(ctx context.Context, id string) error {
	session, state, err := r.cfg.Client.Claim(ctx, r.lease.Lease, id)
	if err != nil {
		return err
	}
	if !state.Turn.Open() {
		r.seen.Remove(id)
		return nil
	}
	t := &Turn{Session: session, State: state}
	question := planmode.AskArguments{Question: resetQuestion, Options: []string{resetContinue}}
	call, err := t.Open(ctx, planmode.CallAskUser, client.NewID(resetPrefix), question)
	if err != nil {
		return err
	}
	r.seen.Remove(id)
	if err := t.stopSteps(ctx); err != nil {
		return err
	}
	return t.awaitResetAnswer(ctx, call.ToolCallID)
}

// stopSteps leaves no step running, and no question whose answer would start one.
func (t *Turn) stopSteps(ctx context.Context) error {
	if err := t.Refresh(ctx); err != nil {
		return err
	}
	if err := t.WithdrawAll(ctx, planmode.EventConfirmStep); err != nil {
		return err
	}
	if step, ok := t.State.Plan.Running(); ok {
		return t.Interrupt(ctx, step)
	}
	return nil
}

// awaitReset holds the turn while a question about a reset, from before a restart, waits.
func (t *Turn) awaitReset(ctx context.Context) error {
	for _, id := range t.Waiting(planmode.EventAskUser) {
		if strings.HasPrefix(id, resetPrefix) {
			if err := t.awaitResetAnswer(ctx, id); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitResetAnswer waits for the answer. Any but a plain "continue" cancels.
func (t *Turn) awaitResetAnswer(ctx context.Context, id string) error {
	call, err := t.Await(ctx, id)
	switch {
	case err != nil:
		return err
	case call.State == planmode.CallCancelled:
		return nil // by Cancel itself, after which a new message may have come
	case call.Result != nil && slices.Equal(call.Result.Answers, []string{resetContinue}):
		return nil
	}
	return t.Cancel(ctx)
}
