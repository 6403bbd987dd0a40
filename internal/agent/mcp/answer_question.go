package mcp

import (
	"context"
	"strings"
	"time"

	"planroom/internal/agent/prompt"
	"planroom/planmode"
)

// maxTimesGiven is how often the model is given one question of a reviewer's. It is more than once
// because a host may have dropped the first result. If the model still only waits on, the reviewer
// is told that no answer will come.
const maxTimesGiven = 2

// givenQuestion is the reviewer's question that the model was last given, and how often.
type givenQuestion struct {
	ID    string `json:"id"`
	Times int    `json:"times"`
}

// answerIntent sends an answer, and adds no request: the call goes on as wait would.
func answerIntent(a arguments) intent {
	return intent{
		repeats: func(s state) (bool, error) {
			switch {
			case s.Given.ID == "" || s.Given.ID != strings.TrimSpace(a.QuestionID):
				return false, errNotAsked
			case strings.TrimSpace(a.Answer) == "":
				return false, errEmptyAnswer
			}
			return false, nil
		},
		store: func(ctx context.Context, c *conversation) error {
			if err := c.page.Answer(ctx, c.Given.ID, a.Answer); err != nil {
				return err
			}
			// This lists what the model changed as it answered. Failing that, the first step does.
			if now, err := c.page.Get(ctx); err == nil && now.PlanMode {
				_ = c.tracker.Observe(ctx, c.page, now)
			}
			return nil
		},
	}
}

// inReview is the result for a plan that has no verdict: the oldest question about it, or else pending.
func (c *conversation) inReview(ctx context.Context) (result, error) {
	questions, err := c.page.Questions(ctx, c.Request.Call)
	if err != nil {
		return result{}, err
	}
	for _, q := range questions {
		if c.Given.ID != q.ID || c.Given.Times < maxTimesGiven {
			return result{State: asked, QuestionID: q.ID, Next: prompt.Paragraphs(prompt.Question(q), sayHowToAnswer)}, nil
		}
		if err := c.page.Decline(ctx, q.ID, "The agent was given the question, and went on waiting without answering it."); err != nil {
			return result{}, err
		}
	}
	return result{State: pending, Next: sayInReview, awaits: []string{c.Request.Call}}, nil
}

// noteGiven records that the model has been given a question.
func (s *state) noteGiven(id string) {
	if s.Given.ID != id {
		s.Given = givenQuestion{ID: id}
	}
	s.Given.Times++
}

// watchQuestions runs [server.declineUnheard] for a plan in review, unless that is being done.
func (s *server) watchQuestions(of state) {
	if of.Request.Tool != toolSubmit || !of.Request.pending() {
		return
	}
	if _, watched := s.watched.LoadOrStore(of.Request.Call, true); watched {
		return
	}
	s.jobs.Go(func() {
		_ = s.declineUnheard(s.life, of) // the model's next call starts it again
		s.watched.Delete(of.Request.Call)
	})
}

// declineUnheard tells reviewers when a question reaches nobody, until the review ends. A model hears
// only by calling a tool, so one that has stopped waiting would leave each question to run out its time.
func (s *server) declineUnheard(ctx context.Context, of state) error {
	api, err := s.Dial(ctx, of.Server)
	if err != nil {
		return err
	}
	for page := api.Session(of.Session); ; {
		review, err := page.AwaitQuestions(ctx, of.Request.Call)
		if err != nil || review.State != planmode.CallPending {
			return err
		}
		select {
		case <-time.After(s.Wait + s.Patience): // time for one call to end, and the next to come
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		now, err := s.peek(of.Session)
		if oldest := review.Questions[0].ID; err == nil && now.Given.ID != oldest {
			err = page.Decline(ctx, oldest, "The agent has stopped waiting, so it did not hear this. Whoever runs it can tell it to carry on.")
		}
		if err != nil {
			return err
		}
	}
}
