package runner

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/shell"
	"planroom/internal/agent/step"
	"planroom/internal/agent/workspace"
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

	// steps is nil in a turn that only asks about a reset.
	steps *step.Tracker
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

// StepFunc carries out the step of an order to execute. Its context ends if the step
// is cancelled or marked as interrupted. An error means that nobody knows how the step went.
type StepFunc func(ctx context.Context, t *Turn, order planmode.Result) (step.Outcome, error)

// Refresh reads State again. Every agent does so before it acts on a change of
// mode, so this is also where the snapshot at the start of planning is taken.
func (t *Turn) Refresh(ctx context.Context) error {
	state, err := t.Get(ctx)
	if err != nil {
		return err
	}
	began := state.PlanMode && !t.State.PlanMode
	if t.State = state; began && t.steps != nil {
		return t.steps.Follow(ctx, t.tracked(), state)
	}
	return nil
}

// Observe reports what has changed in the workspace outside any step. An agent
// calls it just before it submits a plan.
func (t *Turn) Observe(ctx context.Context) error { return t.steps.Observe(ctx, t.tracked(), t.State) }

// Attach sends the files that a plan names. An agent calls it just before it submits that plan.
func (t *Turn) Attach(ctx context.Context, plan string) { t.steps.Attach(ctx, t.tracked(), plan) }

// Edits returns what a request for a tool that changes only these files may give as its edits.
func (t *Turn) Edits(paths []string) []string { return t.steps.Edits(t.State, paths) }

// Site returns where the session works: the runner's folder, or its place in the session's own worktree.
func (t *Turn) Site() workspace.Site { return t.steps.Site() }

func (t *Turn) tracked() step.Session { return step.Session{Session: t.Session, Leased: t.Leased} }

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
// calls do between the two halves of the attempt. State is out of date afterwards.
func (t *Turn) Step(ctx context.Context, do StepFunc) error {
	call, err := t.next(ctx)
	if err != nil || call.Result == nil {
		return err
	}
	// A person may have accepted the last step meanwhile.
	if err := t.steps.Commit(ctx, t.tracked()); err != nil {
		return err
	}
	order := *call.Result
	if order.Action == planmode.ActionUndo {
		if err := t.Refresh(ctx); err != nil {
			return err
		}
		return t.undo(ctx)
	}
	if order.Action != planmode.ActionExecute || order.Step == nil {
		return nil
	}
	err = t.watch.during(ctx, *order.Step, func(ctx context.Context) error {
		attempt, err := t.steps.Begin(ctx, t.tracked(), *order.Step)
		if err != nil {
			return err
		}
		var outcome step.Outcome
		t.steps.TouchWhile(t.ID(), attempt, func() { outcome, err = do(ctx, t, order) })
		if err != nil {
			return err
		}
		return t.steps.End(ctx, t.tracked(), attempt, outcome)
	})
	switch {
	case err == nil, errors.Is(err, errStepEnded): // which the log may say before finish_step has returned
		return t.reportAndCommit(ctx)
	case errors.Is(err, ErrLapsed):
		if err := t.steps.Recover(ctx, t.tracked()); err != nil {
			return err
		}
		return t.Interrupt(ctx, *order.Step)
	}
	return err
}

// undo answers the undo that waits in State, if there is one. Agents read of it in the log.
func (t *Turn) undo(ctx context.Context) error {
	if !t.State.Undo.Waits() {
		return nil
	}
	if _, err := t.steps.Undo(ctx, t.tracked(), t.State); err != nil {
		return err
	}
	return t.steps.Commit(ctx, t.tracked())
}

// reportAndCommit reports the attempts that have ended unreported, and makes a commit if one is due.
func (t *Turn) reportAndCommit(ctx context.Context) error {
	if err := t.steps.Recover(ctx, t.tracked()); err != nil {
		return err
	}
	return t.steps.Commit(ctx, t.tracked())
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
