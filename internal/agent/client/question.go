package client

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"planroom/internal/agent/show"
	"planroom/planmode"
)

// AwaitQuestions is [Session.Await] for an agent that has declared [planmode.CanAnswer].
// It also returns a review's call while that is pending, if reviewers' questions wait.
func (s Session) AwaitQuestions(ctx context.Context, id string) (planmode.Call, error) {
	return s.await(ctx, s.read(callPath(id), url.Values{"questions": {"true"}}))
}

// Answer gives a question its answer, in Markdown, cut to the length that the server takes.
// Coming too late is no error, since the review's call tells what happened instead.
func (s Session) Answer(ctx context.Context, questionID, text string) error {
	if strings.TrimSpace(text) == "" {
		return s.Decline(ctx, questionID, "The agent's reply was empty.")
	}
	return s.closeQuestion(ctx, questionID, planmode.AnswerQuestion{Text: show.Abridge(strings.TrimSpace(text), planmode.MaxAnswer)})
}

// Decline tells whoever asked a question why it gets no answer.
func (s Session) Decline(ctx context.Context, questionID, reason string) error {
	return s.closeQuestion(ctx, questionID, planmode.AnswerQuestion{Error: show.Abridge(strings.TrimSpace(reason), planmode.MaxReason)})
}

func (s Session) closeQuestion(ctx context.Context, id string, answer planmode.AnswerQuestion) error {
	err := s.command(ctx, "/questions/"+url.PathEscape(id)+"/answer", answer)
	if planmode.CodeOf(err) == planmode.CodeWrongState {
		return nil
	}
	return err
}

// Answerer works out the answer to a question, and stops when its context ends. Its error is shown to people.
type Answerer func(context.Context, planmode.Question) (string, error)

// AwaitAnswering is [Session.Await] for a review, which answers its questions meanwhile, oldest first.
// A verdict ends the context of the answer in hand, and is returned only once answer has
// returned, so nothing that follows a verdict overlaps the answering.
func (s Session) AwaitAnswering(ctx context.Context, id string, answer Answerer) (planmode.Call, error) {
	for {
		call, err := s.AwaitQuestions(ctx, id)
		if err != nil || call.State != planmode.CallPending {
			return call, err
		}
		if err := s.answerDuring(ctx, id, call.Questions[0], answer); err != nil {
			return planmode.Call{}, err
		}
	}
}

func (s Session) answerDuring(ctx context.Context, id string, q planmode.Question, answer Answerer) error {
	review, stop := context.WithTimeout(ctx, planmode.AnswerWithin*time.Second)
	watched := make(chan error)
	go func() {
		_, err := s.Await(review, id)
		stop()
		watched <- err
	}()
	text, err := answer(review, q)
	overtaken := review.Err() != nil
	stop()
	switch watchErr := <-watched; {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case overtaken && errors.Is(review.Err(), context.Canceled):
		return watchErr
	case overtaken:
		return s.Decline(ctx, q.ID, "The agent took too long.")
	case err != nil:
		return s.Decline(ctx, q.ID, err.Error())
	}
	return s.Answer(ctx, q.ID, text)
}
