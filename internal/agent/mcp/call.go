package mcp

import (
	"context"
	"errors"
	"time"

	"planroom/internal/agent/prompt"
)

// intent is what a call of a tool does to the stored requests.
type intent struct {
	// repeats reports whether the call only repeats a stored request, or else may refuse it.
	repeats func(state) (bool, error)
	// store adds the request. It is quick, and the model is told if it fails, so that
	// wait never gives an older request's result for one that was not taken.
	store func(context.Context, *conversation) error
}

// waitIntent adds no request.
func waitIntent(arguments) intent {
	return intent{repeats: func(state) (bool, error) { return true, nil }}
}

// call answers one call of a tool. Even with an error, the result names the session if there is one.
func (s *server) call(ctx context.Context, host string, t tool, a arguments, in intent) (result, error) {
	deadline := time.Now().Add(s.Wait)
	ctx, stop := context.WithTimeout(ctx, MaxWait)
	defer stop()
	defer context.AfterFunc(s.life, stop)()

	if t == toolSubmit && a.Session == "" {
		var err error
		if a.Session, err = s.create(ctx, host, a.Plan); err != nil {
			return result{}, err
		}
	}
	stored, err := s.peek(a.Session)
	if err != nil {
		return result{}, err
	}
	var r result
	if err = s.storeRequest(ctx, &stored, in); err == nil {
		ctx, stop := context.WithDeadline(ctx, deadline)
		defer stop()
		r, err = s.awaitResult(ctx, t, stored)
	}
	r.Session, r.URL = stored.Session, stored.URL
	return r, err
}

// storeRequest stores a call's request, unless it repeats one, and brings stored up to date.
func (s *server) storeRequest(ctx context.Context, stored *state, in intent) error {
	if repeats, err := in.repeats(*stored); repeats || err != nil {
		return err
	}
	c, err := s.acquire(ctx, stored.Session)
	if errors.Is(err, context.DeadlineExceeded) {
		return errBusy
	}
	if err != nil {
		return err
	}
	repeats, err := in.repeats(c.state) // a parallel call may have come first
	if !repeats && err == nil {
		err = in.store(ctx, c)
	}
	*stored = c.state
	return errors.Join(err, c.release())
}

// awaitResult follows the request of a tool until it is settled, or ctx ends and it is still pending.
func (s *server) awaitResult(ctx context.Context, t tool, admitted state) (result, error) {
	for {
		r, err := s.advanceLocked(ctx, admitted.Session, func(ctx context.Context, c *conversation) (result, error) {
			return c.advanceFor(ctx, t, admitted)
		})
		if err != nil || len(r.awaits) == 0 {
			return r, err
		}
		if err := s.awaitAny(ctx, admitted, r.awaits); ctx.Err() != nil {
			return r, nil
		} else if err != nil {
			return result{}, err
		}
	}
}

// advanceLocked runs advance under the session's lock. If ctx ends first, as it does during a long
// check, advance goes on and the result is pending. Only a result that is returned counts as heard.
func (s *server) advanceLocked(ctx context.Context, session string, advance func(context.Context, *conversation) (result, error)) (result, error) {
	working := result{State: pending, Next: sayWorking}
	c, err := s.acquire(ctx, session)
	if err != nil && ctx.Err() != nil {
		return working, nil
	}
	if err != nil {
		return result{}, err
	}
	var r result
	handed := make(chan error)
	s.jobs.Go(func() {
		var err error
		r, err = advance(s.life, c)
		s.follow(c)
		s.watchQuestions(c.state)
		select {
		case handed <- err:
		case <-ctx.Done():
			_ = c.release() // the next call works the result out again, or meets the same error
		}
	})
	select {
	case err := <-handed:
		switch {
		case err != nil, r.State == pending:
		case r.State == asked:
			c.noteGiven(r.QuestionID)
		default:
			c.deliver(&r)
		}
		return r, errors.Join(err, c.release())
	case <-ctx.Done():
		return working, nil
	}
}

// advanceFor takes the request that a tool was admitted with as far as it goes without a person.
func (c *conversation) advanceFor(ctx context.Context, t tool, admitted state) (result, error) {
	switch {
	case t == toolAsk && c.Question.Key == admitted.Question.Key:
		return c.advanceQuestion(ctx)
	case t == toolWait, t == toolAnswer:
		return c.advanceEither(ctx)
	case t != toolAsk && c.Request.Key == admitted.Request.Key:
		return c.advanceRequest(ctx)
	}
	return result{}, errOvertaken
}

// advanceEither gives whichever pending request is settled first. With none
// pending it repeats the last result, which a host may have dropped.
func (c *conversation) advanceEither(ctx context.Context) (result, error) {
	if c.Question.Tool == "" || c.Request.pending() && !c.Question.pending() {
		return c.advanceRequest(ctx)
	}
	question, err := c.advanceQuestion(ctx)
	switch {
	case errors.Is(err, errCancelled):
		return c.advanceRequest(ctx)
	case err != nil, question.State != pending, !c.Request.pending():
		return question, err
	}
	r, err := c.advanceRequest(ctx)
	if r.State == pending {
		r.awaits = append(r.awaits, question.awaits...)
	}
	return r, err
}

func (c *conversation) advanceRequest(ctx context.Context) (r result, err error) {
	switch c.Request.Tool {
	case toolSubmit:
		r, err = c.advancePlan(ctx)
	case toolNext:
		r, err = c.advanceNext(ctx, true)
	case toolFinish:
		r, err = c.advanceFinish(ctx)
	default:
		err = errNotApproved
	}
	r.of = &c.Request
	return r, err
}

// deliver adds what else the model should know to a settled result, and records that it has heard it.
func (c *conversation) deliver(r *result) {
	var again, notes, question string
	if r.of.Heard == r.State {
		again = sayAgain
	}
	if r.of == &c.Request {
		notes = c.Notes
		if r.State == cancelled || !c.Question.pending() {
			c.Question = request{}
		} else {
			question = sayQuestionOpen
		}
	}
	r.of.Heard, r.Next = r.State, prompt.Paragraphs(again, notes, r.Next, question)
}

// awaitAny returns once one of a session's calls has closed, or a reviewer has a question. It outlasts any outage.
func (s *server) awaitAny(ctx context.Context, of state, calls []string) error {
	api, err := s.Dial(ctx, of.Server)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	closed := make(chan error, len(calls))
	for _, id := range calls {
		go func() {
			_, err := api.Session(of.Session).AwaitQuestions(ctx, id)
			closed <- err
		}()
	}
	return <-closed
}
