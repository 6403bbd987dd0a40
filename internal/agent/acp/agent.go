package acp

import (
	"context"
	"errors"
	"slices"
	"time"

	"planroom/internal/agent/runner"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// Config describes the program.
type Config struct {
	Command Command
	// Idle is how long a process is kept after a prompt.
	Idle time.Duration
}

// Agent implements [runner.Agent], with a process for each session.
type Agent struct {
	cfg     Config
	prompts prompts
	idle    *pool
}

// New returns an agent. It starts no process until a session needs one.
func New(cfg Config) (*Agent, error) {
	prompts, err := newPrompts()
	return &Agent{cfg: cfg, prompts: prompts, idle: &pool{keep: cfg.Idle}}, err
}

// session is one turn's work on a session.
type session struct {
	*Agent
	turn *runner.Turn
	// heard is how far into the log the program has been told the news.
	heard uint64
	// answered is how far into the log its questions were answered within their prompts, which makes those no news.
	answered uint64
	// denial spans the prompts of the step that is being carried out.
	denial step.Denial
}

// Turn lets the program answer what people wrote, and sees an approved plan to its end.
func (a *Agent) Turn(ctx context.Context, t *runner.Turn) error {
	s := &session{Agent: a, turn: t}
	err := s.run(ctx)
	if ctx.Err() != nil || t.State.Turn.Cancelled {
		// After Cancel, nothing that the program started may go on.
		if c := a.idle.take(t.State.ID); c != nil {
			c.close()
		}
	}
	return err
}

func (s *session) run(ctx context.Context) error {
	// The process that asked is gone, so a permission would reach nobody.
	if err := s.turn.WithdrawAll(ctx, planmode.EventApproveTool); err != nil {
		return err
	}
	if err := s.loadMark(ctx); err != nil {
		return err
	}
	for s.turn.State.Turn.Open() {
		if done, err := s.advance(ctx); done || err != nil {
			return err
		}
		if err := s.turn.Refresh(ctx); err != nil {
			return err
		}
	}
	return nil
}

// advance does the one thing that the session's state calls for, and reports
// whether there was nothing.
func (s *session) advance(ctx context.Context) (done bool, err error) {
	t := s.turn
	if waited, err := s.awaitReview(ctx); waited {
		return false, err
	}
	if waited, err := t.AwaitPlanCall(ctx); waited {
		return false, err
	}
	if plan := t.State.Plan; plan != nil && plan.Status == planmode.PlanRunning {
		return false, t.Step(ctx, s.execute)
	}
	news, err := s.news(ctx)
	if err != nil || !slices.ContainsFunc(news, note.wantsReply) {
		return true, err
	}
	if t.State.PlanMode {
		return false, s.draft(ctx, news)
	}
	if err := s.chat(ctx, news); !errors.Is(err, runner.ErrPlanMode) {
		return false, err
	}
	return false, nil
}
