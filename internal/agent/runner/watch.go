package runner

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"planroom/planmode"
)

var (
	errCancelled = errors.New("the plan was cancelled")
	errStepEnded = errors.New("the step was ended by someone else")
)

// watch is what a turn has learned from following the log.
type watch struct {
	// since is the head of the log when the turn began. Events up to it are history.
	since uint64
	// working is the seq at which the attempt that is being carried out started, or zero.
	working atomic.Uint64

	mu sync.Mutex
	// latest is the last attempt that started, or nil. started is closed when
	// another takes its place.
	latest  *attempt
	started chan struct{}
	// planned is the last place at which Plan Mode was seen to come on.
	// onPlanning, if set, is told when it moves.
	planned    uint64
	onPlanning func(seq uint64)
}

// attempt is one run of a step. Its context lasts while the log shows it running.
type attempt struct {
	step planmode.Step
	ctx  context.Context
	end  context.CancelFunc
}

func newWatch(since uint64) *watch { return &watch{since: since, started: make(chan struct{})} }

// see takes in the next event, and calls stop if that ends the turn.
func (w *watch) see(e planmode.Event, stop context.CancelCauseFunc) error {
	if e.Name == planmode.EventPlanModeEntered {
		w.planning(e.Seq)
	}
	if e.Seq <= w.since || e.Name != planmode.EventPlanProgress {
		return nil
	}
	progress, err := planmode.PayloadOf[planmode.Progress](e)
	if err != nil {
		return err
	}
	if progress.Status == planmode.PlanCancelled {
		stop(errCancelled)
	}
	if progress.Step == nil {
		return nil
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.latest != nil {
		w.latest.end()
	}
	if progress.Step.Status == planmode.StepRunning {
		w.latest = &attempt{step: *progress.Step}
		w.latest.ctx, w.latest.end = context.WithCancel(context.Background())
		close(w.started)
		w.started = make(chan struct{})
	}
	return nil
}

// running returns the step that started in this turn and has not ended.
func (w *watch) running() (planmode.Step, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.latest == nil || w.latest.ctx.Err() != nil {
		return planmode.Step{}, false
	}
	return w.latest.step, true
}

// lastStart returns when a step last started in this turn, or zero.
func (w *watch) lastStart() planmode.Moment {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.latest == nil {
		return planmode.Moment{}
	}
	return w.latest.step.Started
}

// during waits until the log shows the start of this very attempt, and calls
// work with a context that ends when the attempt does. An order from a log that
// was reset never gets that far: the reset arrives first, and ends ctx.
func (w *watch) during(ctx context.Context, step planmode.Step, work func(context.Context) error) error {
	if step.Started.Seq <= w.since {
		return planmode.Refuse(planmode.CodeWrongState, "Step %d began before this turn. It is not run again.", step.Number)
	}
	a, err := w.await(ctx, step.Started)
	if err != nil {
		return err
	}
	if a.ctx.Err() != nil {
		return errStepEnded
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer context.AfterFunc(a.ctx, func() { end(errStepEnded) })()
	w.working.Store(step.Started.Seq)
	defer w.working.Store(0)
	return work(ctx)
}

func (w *watch) await(ctx context.Context, start planmode.Moment) (*attempt, error) {
	for {
		w.mu.Lock()
		a, started := w.latest, w.started
		w.mu.Unlock()
		// A log that was reset uses its numbers again, but not its times.
		if a != nil && a.step.Started.Seq == start.Seq && a.step.Started.At.Equal(start.At) {
			return a, nil
		}
		select {
		case <-started:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
