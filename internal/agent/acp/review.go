package acp

import (
	"context"
	"errors"

	"planroom/planmode"
)

// awaitReview waits for the verdict on the plan in review, if there is one, and has the
// program answer reviewers' questions meanwhile. State is out of date afterwards.
func (s *session) awaitReview(ctx context.Context) (waited bool, err error) {
	reviews := s.turn.Waiting(planmode.EventExitPlanMode)
	if len(reviews) == 0 {
		return false, nil
	}
	_, err = s.turn.AwaitAnswering(ctx, reviews[0], s.answerReviewer)
	return true, err
}

// answerReviewer puts a reviewer's question to the program, as a prompt in its plan mode.
// Nothing that comes of that prompt is taken as a plan.
func (s *session) answerReviewer(ctx context.Context, q planmode.Question) (string, error) {
	// A new process is told the conversation as far as State.
	if err := s.turn.Refresh(ctx); err != nil {
		return "", err
	}
	r, err := s.prompt(ctx, facts{Planning: true, Question: &q})
	for i := 0; err == nil && r.refusal != "" && i < maxReminders; i++ {
		r, err = s.prompt(ctx, facts{Planning: true, Question: &q, Refused: r.refusal})
	}
	if ctx.Err() == nil {
		// Reviewers see what it changed unasked before they read its answer.
		err = errors.Join(err, s.turn.Observe(ctx))
	}
	switch {
	case err != nil:
		return "", err
	case r.refusal != "":
		return "", troublef("The agent stopped without an answer, after this was refused: %s", r.refusal)
	}
	return r.text, r.cutShort()
}

// cancelAnswering ends the prompt for a reviewer's question, because the program asked for
// something that an answer may not do.
func (x *exchange) cancelAnswering(what string) {
	x.refusal = what
	x.cancel()
}
