package mcp

import (
	"context"
	"errors"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// retryAfter is the pause before a follower tries again what failed.
const retryAfter = 2 * time.Second

// errMoved ends a follower's listening.
var errMoved = errors.New("the plan has moved")

// follow watches a running plan, unless that is being done. The model may be deep in a step,
// or have given up waiting, and neither a cancelled attempt's diff nor an undo should wait for it.
func (s *server) follow(c *conversation) {
	if !c.planIs(planmode.PlanRunning) {
		return
	}
	if _, followed := s.followed.LoadOrStore(c.Session, true); followed {
		return
	}
	of := c.state
	s.jobs.Go(func() {
		for {
			over, err := s.followOnce(s.life, of)
			if planmode.CodeOf(err) == planmode.CodeNotFound {
				s.Steps.Forget(of.Session)
			}
			switch _, lost := errors.AsType[misstep](err); {
			case over:
				return
			case lost, planmode.CodeOf(err) != "", s.life.Err() != nil:
				s.followed.Delete(of.Session) // the next call meets the same error, and tells of it
				return
			case !errors.Is(err, errMoved):
				select {
				case <-time.After(retryAfter):
				case <-s.life.Done():
				}
			}
		}
	})
}

// followOnce catches up with the page, and then listens until the plan moves, unless its run is over.
func (s *server) followOnce(ctx context.Context, of state) (over bool, err error) {
	c, err := s.acquire(ctx, of.Session)
	if err != nil {
		return false, err
	}
	if c.Request.Tool == toolNext && c.Request.pending() {
		_, err = c.advanceNext(ctx, false)
	} else {
		err = c.sync(ctx)
	}
	if over = err == nil && !c.planIs(planmode.PlanRunning); over {
		s.followed.Delete(of.Session) // under the lock, as it was added
	}
	if err := errors.Join(err, c.release()); err != nil || over {
		return over, err
	}

	// The host's tools give no sign of work, so its being there has to stand for one.
	running, _ := c.now.Plan.Running()
	s.Steps.TouchWhile(of.Session, step.Attempt{StepID: running.ID, Attempt: running.Attempt}, func() {
		err = c.page.Follow(ctx, &client.Position{Seq: c.now.Seq}, func(e planmode.Event) error {
			switch e.Name {
			case planmode.EventPlanProgress, planmode.EventCallResolved, planmode.EventCallClosed:
				return errMoved
			}
			return nil
		})
	})
	return false, err
}
