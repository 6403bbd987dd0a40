package acp

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/agent/client"
	"planroom/internal/agent/runner"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

const (
	// maxReminders is how often in a row a program that a refusal has silenced is asked to plan on.
	maxReminders = 2
	enterReason  = "I would like to have a plan reviewed before I go on."
)

// chat passes on the news outside any plan.
func (s *session) chat(ctx context.Context, news []note) error {
	r, err := s.prompt(ctx, facts{News: news})
	if err != nil {
		return err
	}
	if r.plan != nil {
		_, err := s.turn.Open(ctx, planmode.CallEnterPlanMode, client.NewID("enter"), planmode.EnterArguments{Reason: enterReason})
		if err != nil {
			return err
		}
	}
	return errors.Join(s.markHeard(ctx), r.cutShort())
}

// draft passes on the news in Plan Mode, and puts up for review the plan that comes of it.
func (s *session) draft(ctx context.Context, news []note) error {
	r, err := s.prompt(ctx, facts{News: news, Planning: true})
	for i := 0; err == nil && r.plan == nil && r.refusal != "" && i < maxReminders; i++ {
		r, err = s.prompt(ctx, facts{News: []note{{Kind: noteRefused, Text: r.refusal}}, Planning: true})
	}
	if err != nil {
		return err
	}
	problem := r.cutShort()
	switch {
	case r.plan != nil:
		if err := s.turn.Observe(ctx); err != nil {
			return err
		}
		s.turn.Attach(ctx, r.plan.Plan)
		_, err := s.turn.Open(ctx, planmode.CallExitPlanMode, client.NewID("plan"), r.plan)
		if planmode.CodeOf(err) == planmode.CodeInvalid {
			problem = fmt.Errorf("the agent's plan cannot be put up for review: %w", err)
		} else if err != nil {
			return err
		}
	case r.refusal != "":
		problem = fmt.Errorf("the agent stopped without a plan, after this was refused: %s", r.refusal)
	}
	return errors.Join(s.markHeard(ctx), problem)
}

// execute has the program carry out one step. It is prompted again only to hear
// why a person denied it something, or an answer that its question had no room for.
func (s *session) execute(ctx context.Context, t *runner.Turn, order planmode.Result) (step.Outcome, error) {
	s.denial = step.Denial{}
	for {
		if err := t.Refresh(ctx); err != nil {
			return step.Outcome{}, err
		}
		news, err := s.news(ctx)
		if err != nil {
			return step.Outcome{}, err
		}
		r, err := s.prompt(ctx, facts{News: news, Order: &order})
		_, stuck := errors.AsType[trouble](err)
		switch {
		case ctx.Err() != nil:
			return step.Outcome{}, context.Cause(ctx)
		case stuck, errors.Is(err, runner.ErrPlanMode):
			// As a failed step it can be retried, which the end of the turn would not offer.
			return step.Outcome{Trouble: err.Error()}, nil
		case err != nil:
			return step.Outcome{}, err
		}
		if err := s.markHeard(ctx); err != nil || !r.corrected {
			return step.Outcome{Trouble: r.trouble(), Denial: s.denial, Reply: r.text}, err
		}
	}
}

// trouble says why a step's prompt ended as it should not have, if it did.
func (r reply) trouble() string {
	if r.plan != nil {
		return "The agent proposed another plan instead of doing the step. To let it, choose Revise remaining plan."
	}
	if err := r.cutShort(); err != nil {
		return err.Error()
	}
	return ""
}
