package model

import (
	"context"
	"slices"

	"planroom/internal/agent/runner"
	"planroom/planmode"
)

// session is one turn's work on a session.
type session struct {
	agent   Agent
	turn    *runner.Turn
	prompts prompts
	// guide is the workspace's AGENTS.md.
	guide string

	conversation conversation
	news         news
	// dealt is the seq of the last message that this turn answers for.
	dealt uint64
	// replies counts those since a person last wrote, or a step began or ended.
	replies int
	// attempt is nil unless a step is being carried out.
	attempt *attempt
}

// run does what the session's state calls for, until it calls for nothing.
func (s *session) run(ctx context.Context) error {
	for {
		if err := s.sync(ctx); err != nil || !s.turn.State.Turn.Open() {
			return err
		}
		var err error
		if slices.Contains(s.turn.Waiting(planmode.EventExitPlanMode), planmode.ReceivedCall) {
			_, err = s.awaitReview(ctx, planmode.ReceivedCall)
		} else if plan := s.turn.State.Plan; len(s.conversation.unanswered()) == 0 && running(plan) {
			err = s.nextStep(ctx, plan)
		} else {
			var idle bool
			if idle, err = s.advance(ctx); idle {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// advance answers the model's next call, or else gets its next reply. It
// reports whether there was neither to do.
func (s *session) advance(ctx context.Context) (idle bool, err error) {
	if calls := s.conversation.unanswered(); len(calls) > 0 {
		return false, s.resolveNextCall(ctx, calls)
	}
	if err := s.passOnNews(ctx); err != nil {
		return false, err
	}
	if !s.conversation.modelsTurn() {
		return true, nil
	}
	return false, s.nextReply(ctx)
}

// sync brings the state and the news up to the same place in the log.
func (s *session) sync(ctx context.Context) error {
	if err := s.turn.Refresh(ctx); err != nil {
		return err
	}
	if err := s.news.catchUp(ctx, s.turn, s.turn.State.Seq); err != nil {
		return err
	}
	s.turn.SawCancel(s.news.cancelled)
	return context.Cause(ctx)
}

func running(plan *planmode.Plan) bool { return plan != nil && plan.Status == planmode.PlanRunning }
