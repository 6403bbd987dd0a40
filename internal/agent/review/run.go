package review

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/agent/client"
	"planroom/internal/agent/runner"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Run has a private runner, which cfg describes, see the plan through, and returns nil only once
// its steps are completed. That runner ends with the process, so each run has a session of its own,
// and a plan that is sent back without a new text is cancelled.
func (r *Review) Run(ctx context.Context, cfg runner.Config) error {
	if err := r.Client.RequireSockets(ctx); err != nil {
		return err
	}
	cfg.Registration.Private = true
	own, err := runner.Register(ctx, cfg)
	if err != nil {
		return err
	}
	created, err := r.Client.Create(ctx, wire.NewSession{Title: r.title(), RunnerID: own.ID(), PlanMode: true, Text: r.plan})
	if err != nil {
		return err
	}
	r.announce(created)
	session := r.Client.Session(created.ID)

	working, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() {
		err := own.Run(working)
		stop()
		stopped <- err
	}()
	story := narrator{out: r.Stderr}
	final, err := story.follow(working, session, created.Seq)
	stop()
	if failure := <-stopped; failure != nil {
		err = failure
	}

	switch {
	case err != nil:
		return abandon(ctx, session, err)
	case story.failure != "":
		return abandon(ctx, session, errors.New(story.failure))
	}
	result := outcomeOf(planmode.VerdictCancelled, final)
	switch {
	case final.Plan == nil, final.Turn.Cancelled:
	case final.Plan.Status == planmode.PlanCompleted:
		result.Verdict, result.Plan = planmode.VerdictApproved, final.Plan.Text
		result.Feedback, result.Comments = story.approval.Feedback, story.approval.Comments
	case final.Plan.Status == planmode.PlanRevising:
		result.Verdict, result.Feedback, result.Comments = planmode.VerdictRejected, story.decision.Feedback, story.decision.Comments
		defer closeSentBack(ctx, session)
	}
	return r.print(result)
}

// closeSentBack ends a plan whose runner is gone for good, so that its page does not await a revision for ever.
// The verdict stands whether or not the server hears of this.
func closeSentBack(ctx context.Context, session client.Session) {
	ctx, cancel := parting(ctx)
	defer cancel()
	_ = session.Cancel(ctx)
}

// abandon cancels a session whose runner is gone for good.
func abandon(ctx context.Context, session client.Session, cause error) error {
	if ctx.Err() != nil {
		cause = errors.New("stopped")
	}
	ctx, cancel := parting(ctx)
	defer cancel()
	if err := session.Cancel(ctx); err != nil {
		return fmt.Errorf("%w; nothing more will run, but the server could not be told", cause)
	}
	return fmt.Errorf("%w; the plan is cancelled", cause)
}
