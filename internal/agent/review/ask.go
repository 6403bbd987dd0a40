package review

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Ask puts the plan up, and waits for a verdict.
func (r *Review) Ask(ctx context.Context) error {
	created, err := r.Client.Create(ctx, wire.NewSession{Title: r.title(), PlanMode: true})
	if err != nil {
		return err
	}
	session, id := r.Client.Session(created.ID), client.NewID("review")
	r.attach(ctx, session)
	call, err := session.Open(ctx, planmode.CallExitPlanMode, id, planmode.ExitArguments{Plan: r.plan, Path: r.path})
	story := narrator{out: r.Stderr}
	if err == nil {
		// If this read fails, the warnings still come with the verdict.
		if state, err := session.Get(ctx); err == nil && state.Plan != nil {
			story.warn(state.Plan.Warnings)
		}
		r.announce(created)
		call, err = session.Await(ctx, id)
	}
	if call.Result != nil {
		story.warn(call.Result.Warnings)
	}

	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	switch {
	case ctx.Err() != nil:
		return withdraw(parting, session, id)
	case err != nil:
		return err
	case call.Result == nil:
		return errCancelled
	case !call.Granted():
		_ = session.Say(parting, "The verdict went back to the terminal that asked. A revised plan will have a session of its own.")
		return r.sendBack(call.Result.Feedback)
	}
	// The verdict stands whether or not the page gets this explanation.
	_ = session.Say(parting, "The approved plan went back to the terminal that asked. Its steps are not run or tracked here.")
	if call.Result.Feedback != "" {
		fmt.Fprintf(r.Stderr, "Approved, with a note:\n%s\n", show.Printable(call.Result.Feedback))
	}
	return printResult(r.Stdout, call.Result.Plan)
}

// attach sends the files that the plan names, if that was asked for, and says how it went.
func (r *Review) attach(ctx context.Context, session client.Session) {
	if r.Files == nil {
		return
	}
	switch sent, err := r.Files.SendFiles(ctx, session, r.plan); {
	case ctx.Err() != nil:
	case planmode.CodeOf(err) == planmode.CodeNotFound:
		fmt.Fprintln(r.Stderr, "Warning: no files are attached: this server's release does not take them.")
	case err != nil:
		fmt.Fprintf(r.Stderr, "Warning: no files are attached: %s\n", show.Printable(err.Error()))
	default:
		fmt.Fprintf(r.Stderr, "Files attached: %d\n", sent)
	}
}

func withdraw(ctx context.Context, session client.Session, id string) error {
	switch call, err := session.Withdraw(ctx, id); {
	case planmode.CodeOf(err) == planmode.CodeNoSuchCall:
		return errors.New("stopped before the plan was put up")
	case err != nil:
		return errors.New("stopped, but the server could not be told; cancel the review on its page")
	case call.State == planmode.CallResolved:
		return errors.New("stopped just as the verdict came; it is on the review's page")
	}
	return errors.New("stopped; the plan is withdrawn")
}
