package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/shell"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Turn is an agent's hold on a claimed session. It is for one goroutine, though
// the embedded handle may be shared.
type Turn struct {
	client.Session
	// State is the session as last read. When the agent returns, the messages up
	// to that of State count as dealt with, and a later one opens another turn.
	State wire.Session

	lease *lease
	watch *watch
	// term is that of the lease during Leased, and otherwise nil.
	term atomic.Pointer[term]
	// cleared is when Clearance last let commands run.
	cleared atomic.Pointer[time.Time]
	// reclaim claims the session again under the same lease, which changes nothing.
	reclaim func(context.Context) (wire.Session, error)
	// stop ends the turn's context.
	stop context.CancelCauseFunc
	// inherited names the question about a step that waited when the turn began,
	// until it is taken over. It may be answered before the agent gets to it.
	inherited []string
}

// Outcome is how a step went.
type Outcome struct {
	Failed  bool
	Summary string
}

// StepFunc carries out a step. Its context ends if the step is cancelled or
// marked as interrupted. An error means that nobody knows how the step went.
type StepFunc func(ctx context.Context, t *Turn, step planmode.Step) (Outcome, error)

// Refresh reads State again.
func (t *Turn) Refresh(ctx context.Context) error {
	state, err := t.Get(ctx)
	if err == nil {
		t.State = state
	}
	return err
}

// SawCancel ends the turn's context if the Cancel that the agent has read at seq
// came during the turn. The socket would too, but perhaps only after the agent
// had begun on a later message.
func (t *Turn) SawCancel(seq uint64) {
	if seq > t.watch.since {
		t.stop(errCancelled)
	}
}

// Waiting returns the ids of the waiting calls in State that have the given event.
func (t *Turn) Waiting(event string) []string {
	var ids []string
	for _, e := range t.State.Pending {
		if ref, err := planmode.PayloadOf[planmode.Ref](e); err == nil && e.Name == event {
			ids = append(ids, ref.ToolCallID)
		}
	}
	return ids
}

// WithdrawAll takes back the waiting calls in State that have the given event.
func (t *Turn) WithdrawAll(ctx context.Context, event string) error {
	for _, id := range t.Waiting(event) {
		if _, err := t.Withdraw(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// AwaitPlanCall waits for the answer to a request in State to enter or to exit
// Plan Mode, and reports whether there was one. If so, State is out of date.
func (t *Turn) AwaitPlanCall(ctx context.Context) (waited bool, err error) {
	ids := slices.Concat(t.Waiting(planmode.EventEnterPlanMode), t.Waiting(planmode.EventExitPlanMode))
	if len(ids) == 0 {
		return false, nil
	}
	_, err = t.Await(ctx, ids[0])
	return true, err
}

// StepOutput shows what is written to it under a step. It must be closed.
func (t *Turn) StepOutput(ctx context.Context, step planmode.Step) *shell.Output {
	return shell.NewOutput(planmode.MaxStepOutput, func(batch shell.Batch) error {
		return t.Post(ctx, planmode.EventStepOutput, planmode.StepOutput{
			Step: step.Number, Attempt: step.Attempt, Text: batch.Text, Truncated: batch.Truncated,
		})
	})
}

// Step asks what to do next in a running plan. If that is to execute a step, it
// calls do and reports the outcome. State is out of date afterwards.
func (t *Turn) Step(ctx context.Context, do StepFunc) error {
	call, err := t.next(ctx)
	if err != nil || call.Result == nil || call.Result.Action != planmode.ActionExecute || call.Result.Step == nil {
		return err
	}
	step := *call.Result.Step

	var outcome Outcome
	err = t.watch.during(ctx, step, func(ctx context.Context) (err error) {
		outcome, err = do(ctx, t, step)
		return err
	})
	switch {
	case err == nil:
		return t.finish(ctx, step, outcome)
	case errors.Is(err, errStepEnded):
		return nil
	case errors.Is(err, ErrLapsed):
		return t.Interrupt(ctx, step)
	default:
		return err
	}
}

// next takes over the question that waits, or else asks under a new id. Either
// way the answer is given during this turn: a stored one is never an order.
func (t *Turn) next(ctx context.Context) (planmode.Call, error) {
	waiting := slices.Concat(t.inherited, t.Waiting(planmode.EventConfirmStep))
	if t.inherited = nil; len(waiting) > 0 {
		return t.Await(ctx, waiting[0])
	}
	return t.Call(ctx, planmode.CallNextStep, client.NewID("next"), struct{}{})
}

func (t *Turn) finish(ctx context.Context, step planmode.Step, outcome Outcome) error {
	report := planmode.FinishArguments{
		Step: step.Number, Attempt: &step.Attempt, Status: planmode.StepCompleted,
		Summary: fmt.Sprintf("%.*s", planmode.MaxSummary, outcome.Summary),
	}
	if outcome.Failed {
		report.Status = planmode.StepFailed
	}
	_, err := t.Call(ctx, planmode.CallFinishStep, client.NewID("finish"), report)
	return err
}
