package terminal

import (
	"context"
	"errors"
	"sync"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// lookEvery is how often the session is read while a check runs, and so how long that can outlast a Cancel.
const lookEvery = time.Second

// ErrStepEnded ends a check whose step a person has cancelled, or marked as interrupted.
var ErrStepEnded = errors.New("the step was ended on the page")

// Steps returns a session for a [step.Tracker]. Snapshots and checks take as long
// as they take, so the link's patience bounds each request instead of their sum.
func (l *Link) Steps(ctx context.Context, to Contact, id string) (step.Session, error) {
	c, err := l.Dial(ctx, to.Server)
	if err != nil {
		return step.Session{}, err
	}
	c.Patience = l.Patience
	session := c.Session(id)
	return step.Session{Session: session, Leased: func(ctx context.Context, work func(context.Context) error) error {
		return whileStepRuns(ctx, session, work)
	}}, nil
}

// whileStepRuns stands in for a runner's lease and socket, which a hook lacks.
// An outage does not end the work, which has a time limit of its own.
func whileStepRuns(ctx context.Context, session client.Session, work func(context.Context) error) error {
	state, err := session.Get(ctx)
	if err != nil {
		return err
	}
	began, running := state.Plan.Running()
	if !running {
		return ErrStepEnded
	}
	ctx, end := context.WithCancelCause(ctx)
	var looking sync.WaitGroup
	defer looking.Wait()
	defer end(nil)
	looking.Go(func() {
		for tick := time.Tick(lookEvery); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-tick:
				state, err := session.Get(ctx)
				if now, _ := state.Plan.Running(); gone(err) || err == nil && now.Started.Seq != began.Started.Seq {
					end(ErrStepEnded)
				}
			}
		}
	})
	return work(ctx)
}

// gone reports whether the session was deleted, or the token revoked.
func gone(err error) bool {
	code := planmode.CodeOf(err)
	return code == planmode.CodeNotFound || code == wire.CodeUnauthorized
}
