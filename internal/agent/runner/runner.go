// Package runner connects an agent to a server, from the machine that has the code.
//
// A runner registers, holds a lease, waits for sessions whose turn is open,
// claims each, and hands it to its [Agent]. Whatever the agent, the runner keeps
// these rules:
//
//   - Cancel ends the turn's context, and so its commands.
//   - A step that was running before the turn began fails as interrupted. It is
//     never taken up again without a person's word.
//   - A step starts only once the runner has seen its start in the log that it
//     follows. If that log is reset, the runner stops and asks.
//   - Every attempt is reported with its diff, however it ended.
//   - Every undo is answered, and one that was cut short is finished first.
//   - In a worktree, each completed step and each undo gets one commit.
//   - Commands end when the lease cannot be renewed.
//   - Commands are suspended while the runner is, and go on only once the server
//     has confirmed that they should.
package runner

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"planroom/internal/agent/client"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// remembered is how many sessions' positions are kept between turns.
const remembered = 4096

// Agent does the work of a session.
type Agent interface {
	// Turn deals with the messages up to that of t.State, and with the plan they
	// lead to. It may find the session in any state, since it is called again
	// after a restart and whenever its context was ended with the turn still
	// open. An error is shown to people. Turns of different sessions overlap.
	Turn(ctx context.Context, t *Turn) error
}

// Placer is an [Agent] that takes some sessions elsewhere than the runner's folder.
type Placer interface {
	// Place returns the tracker for a session, which for most is the usual one.
	Place(ctx context.Context, s client.Session, state wire.Session, usual step.Tracker) (step.Tracker, error)
}

// Config describes a runner.
type Config struct {
	Client       *client.Client
	Registration wire.Registration
	Agent        Agent
	// Steps tracks each attempt. The runner fills in its Runner and Run.
	Steps step.Tracker
	// Logger is told of sessions that had to be given up.
	Logger *slog.Logger
}

// Runner is a registered runner.
type Runner struct {
	cfg   Config
	steps step.Tracker
	lease *lease
	// seen is how far each session's log was followed, by which a reset between
	// two turns is noticed.
	seen *lru.Cache[string, client.Position]

	workers sync.WaitGroup
	mu      sync.Mutex
	// busy has the sessions with a worker, and whether it must look at one again.
	busy map[string]bool
}

// Register announces a runner, in place of any earlier one with its key.
// Sessions can be started on it from then on, and wait for [Runner.Run].
func Register(ctx context.Context, cfg Config) (*Runner, error) {
	seen, err := lru.New[string, client.Position](remembered)
	if err != nil {
		return nil, err
	}
	granted, err := cfg.Client.Register(ctx, cfg.Registration)
	if err != nil {
		return nil, fmt.Errorf("register the runner: %w", err)
	}
	steps := cfg.Steps
	steps.Runner, steps.Run = granted.RunnerID, client.NewID("run")
	return &Runner{cfg: cfg, steps: steps, lease: newLease(granted), seen: seen, busy: map[string]bool{}}, nil
}

// ID names the runner in a new session.
func (r *Runner) ID() string { return r.lease.RunnerID }

// Run works until ctx ends, and then returns nil, or until the server refuses
// the runner. Either way its commands have ended by then. Call it once.
func (r *Runner) Run(ctx context.Context) error {
	working, stop := context.WithCancelCause(ctx)
	r.workers.Go(func() { stop(r.lease.keep(working, r.cfg.Client)) })
	r.workers.Go(func() { r.sweep(working) })
	// A session that was cancelled while the runner was away is on no list of work.
	for _, id := range r.steps.Unreported() {
		r.wake(working, id)
	}
	stop(r.dispatch(working))
	r.workers.Wait()

	parting, cancel := Parting(ctx)
	defer cancel()
	if r.cfg.Registration.Private {
		r.retire(parting)
	}
	_ = r.cfg.Client.Release(parting, r.lease.Lease) // if not, it runs out

	switch err := context.Cause(working); {
	case ctx.Err() != nil:
		return nil
	case planmode.CodeOf(err) == planmode.CodeStaleLease:
		return fmt.Errorf("another runner has taken this one's place: %w", err)
	default:
		return fmt.Errorf("the runner has stopped: %w", err)
	}
}

// retire tells the sessions of a runner that ends with its command what can no longer be asked of it.
func (r *Runner) retire(ctx context.Context) {
	r.steps.Leaving = true
	for _, id := range r.seen.Keys() {
		if t, err := r.claim(ctx, id); err == nil {
			_ = t.steps.Follow(ctx, t.tracked(), t.State) // or else an undo waits for Cancel
		}
	}
}

// sweep removes the snapshots that are no longer needed, now and then every hour, until ctx ends.
func (r *Runner) sweep(ctx context.Context) {
	for tick := time.Tick(time.Hour); ctx.Err() == nil; {
		for _, id := range r.steps.Sweep(ctx, r.cfg.Client) {
			r.forget(ctx, id)
		}
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
}

// forget drops what is kept for a session that has been deleted.
func (r *Runner) forget(ctx context.Context, id string) {
	r.seen.Remove(id)
	r.steps.Forget(id)
	if err := r.steps.Release(ctx, id); err != nil && ctx.Err() == nil {
		r.cfg.Logger.Warn("a deleted session's worktree is left for you to remove", "session", id, "error", err)
	}
}

// dispatch gives each session that needs the runner a worker.
func (r *Runner) dispatch(ctx context.Context) error {
	var cursor string
	var listed map[wire.WorkItem]bool
	for {
		work, err := r.cfg.Client.Work(ctx, r.lease.Lease, cursor)
		if err != nil {
			return err
		}
		// An unchanged list comes when the wait is over. It gives the sessions that
		// were given up another chance, which a change to some other session does not.
		again := work.Cursor == cursor
		before := listed
		cursor, listed = work.Cursor, map[wire.WorkItem]bool{}
		for _, item := range work.Sessions {
			listed[item] = true
			if again || !before[item] {
				r.wake(ctx, item.ID)
			}
		}
	}
}

// wake makes sure that a worker looks at the session from now on.
func (r *Runner) wake(ctx context.Context, id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, hasWorker := r.busy[id]
	r.busy[id] = true
	if hasWorker {
		return
	}
	r.workers.Go(func() {
		for r.due(id) {
			switch err := r.serve(ctx, id); {
			case planmode.CodeOf(err) == planmode.CodeNotFound:
				r.forget(ctx, id)
				r.cfg.Logger.Info("a session was deleted, so work on it has stopped", "session", id)
			case err != nil && ctx.Err() == nil:
				r.cfg.Logger.Warn("cannot work on a session", "session", id, "error", err)
			}
		}
	})
}

// due reports whether the session was woken since its worker last asked, and
// retires the worker if not.
func (r *Runner) due(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.busy[id] {
		delete(r.busy, id)
		return false
	}
	r.busy[id] = false
	return true
}
