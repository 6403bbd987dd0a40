package review

import (
	"context"
	"errors"
	"fmt"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

// setupTime is how long past [Review.Wait] a server that has stopped answering is given to take the
// plan or hand over the verdict. The run then ends with an error.
const setupTime = 30 * time.Second

// round is one process's part in a plain review.
type round struct {
	*Review
	story   narrator
	process string
	session client.Session
	// state is the session as last seen, and call the id of the submission whose verdict is wanted.
	state wire.Session
	call  string
	// earlier is what reviewers said that no process collected, and that is no verdict on this text.
	earlier string
}

// Ask puts the plan up, unless it is up already, and waits for a verdict. Any verdict but
// an approval is an error: [ErrMorePlanning], [ErrPending], or one that says that the plan was cancelled.
func (r *Review) Ask(ctx context.Context) error {
	rd := round{Review: r, story: narrator{out: r.Stderr}, process: client.NewID("process")}
	began := time.Now()
	if r.Wait != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, began.Add(*r.Wait).Add(setupTime), errSilent)
		defer cancel()
	}
	if err := rd.open(ctx); err != nil {
		return err
	}
	ctx, release := rd.hold(ctx)
	defer release()

	err := rd.putUp(ctx)
	var call planmode.Call
	if err == nil {
		call, err = rd.await(ctx, began)
	}
	switch {
	case ctx.Err() != nil:
		return rd.stop(ctx)
	case err != nil:
		return err
	}
	return rd.deliver(ctx, call)
}

// putUp submits the plan, unless a verdict on this very text is due.
func (rd *round) putUp(ctx context.Context) error {
	if last := rd.state.Review; last.DueFor(planmode.TextSum(rd.plan)) {
		rd.call = last.ToolCallID
		fmt.Fprintf(rd.Stderr, "Continuing: this text is up already, as revision %d.\n", rd.state.Plan.Revision)
		if rd.Files != nil && len(rd.state.Plan.Files) == 0 {
			fmt.Fprintln(rd.Stderr, "No files are attached to it. They go only with a new revision.")
		}
	} else if err := rd.submit(ctx); err != nil {
		return err
	}
	if rd.state.Plan != nil {
		rd.story.warn(rd.state.Plan.Warnings)
	}
	rd.announce(rd.state)
	return nil
}

func (rd *round) submit(ctx context.Context) error {
	// Once there is a new submission, no process looks at the last one again.
	if err := rd.passOnUncollected(ctx); err != nil {
		return err
	}
	before := rd.state.Review
	rd.attach(ctx)
	rd.call = client.NewID("review")
	if _, err := rd.session.Open(ctx, planmode.CallExitPlanMode, rd.call, planmode.ExitArguments{Plan: rd.plan, Path: rd.path}); err != nil {
		return err
	}
	state, err := rd.session.Get(ctx)
	if err != nil {
		return err
	}
	rd.state = state
	switch {
	case before == nil, state.Plan == nil, state.Plan.Revision == 1:
	case before.PlanSHA256 == planmode.TextSum(rd.plan):
		fmt.Fprintf(rd.Stderr, "Continuing: the text has not changed, and is up again as revision %d.\n", state.Plan.Revision)
	default:
		fmt.Fprintf(rd.Stderr, "Continuing: the new text is up as revision %d.\n", state.Plan.Revision)
	}
	return nil
}

// attach sends the files that the plan names, if that was asked for, and says how it went.
func (rd *round) attach(ctx context.Context) {
	if rd.Files == nil {
		return
	}
	switch sent, err := rd.Files.SendFiles(ctx, rd.session, rd.plan); {
	case ctx.Err() != nil:
	case planmode.CodeOf(err) == planmode.CodeNotFound:
		fmt.Fprintln(rd.Stderr, "Warning: no files are attached: this server's release does not take them.")
	case err != nil:
		fmt.Fprintf(rd.Stderr, "Warning: no files are attached: %s\n", show.Printable(err.Error()))
	default:
		fmt.Fprintf(rd.Stderr, "Files attached: %d\n", sent)
	}
}

// await returns the call once it has closed, or as it stands when the wait is over.
func (rd *round) await(ctx context.Context, began time.Time) (planmode.Call, error) {
	if rd.Wait == nil || rd.state.Review.Verdict != planmode.VerdictPending {
		return rd.session.Await(ctx, rd.call)
	}
	waiting, cancel := context.WithDeadline(ctx, began.Add(*rd.Wait))
	defer cancel()
	call, err := rd.session.Await(waiting, rd.call)
	if err != nil && waiting.Err() != nil {
		return planmode.Call{State: planmode.CallPending}, nil
	}
	return call, err
}

var errSilent = errors.New("the server has stopped answering; run the same command again later")

// stop ends a round whose context has. Only a person's or a shell's signal withdraws the plan, and only without a wait.
func (rd *round) stop(ctx context.Context) error {
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errSilent), errors.Is(cause, errTakenOver):
		return cause
	case rd.Wait != nil:
		return errors.New("stopped, and the plan is not withdrawn; " + rd.howToCollect(rd.state.ID))
	case rd.call == "":
		return errNotUp
	}
	ctx, cancel := parting(ctx)
	defer cancel()
	switch call, err := rd.session.Withdraw(ctx, rd.call); {
	case planmode.CodeOf(err) == planmode.CodeNoSuchCall:
		return errNotUp
	case err != nil:
		return errors.New("stopped, but the server could not be told; cancel the review on its page")
	case call.State == planmode.CallResolved && rd.state.Review != nil:
		return errors.New("stopped just as the verdict came; " + rd.howToCollect(rd.state.ID))
	case call.State == planmode.CallResolved:
		return errors.New("stopped just as the verdict came; it is on the review's page")
	}
	return errors.New("stopped; the plan is withdrawn")
}

var errNotUp = errors.New("stopped before the plan was put up")
