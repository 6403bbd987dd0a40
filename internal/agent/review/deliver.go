package review

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"planroom/internal/agent/show"
	"planroom/planmode"
)

// deliver gives the verdict that a call came to. Feedback is printed and then collected, so a
// process that dies in between loses none. An approval goes the other way, so it is never given twice.
func (rd *round) deliver(ctx context.Context, call planmode.Call) error {
	if call.State == planmode.CallPending {
		return rd.print(rd.outcome(planmode.VerdictPending, nil))
	}
	if call.Result != nil {
		rd.story.warn(call.Result.Warnings)
	}
	if rd.state.Review == nil {
		return rd.deliverUncollected(ctx, call)
	}
	if call.Result != nil && !call.Granted() && rd.state.Review.Verdict != planmode.VerdictCancelled {
		rd.refresh(ctx)
		verdict := rd.print(rd.outcome(planmode.VerdictRejected, call.Result))
		if errors.Is(verdict, ErrMorePlanning) {
			ctx, cancel := parting(ctx)
			defer cancel()
			_ = rd.collect(ctx) // if this fails, the next process is given the feedback again
		}
		return verdict
	}

	// A signal must not come between the collection and the printing, if that can be helped.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(partingTime, cancel) })()
	switch err := rd.collect(lasting); {
	case lasting.Err() != nil:
		return errors.New("there is a verdict, but the server stopped answering as it was collected; it is on the review's page")
	case err != nil:
		return err
	case !call.Granted(), rd.state.Review.Verdict != planmode.VerdictApproved:
		rd.printEarlier("Before the plan was cancelled, a reviewer wrote:", feedbackOf(call))
		return rd.print(rd.outcome(planmode.VerdictCancelled, nil))
	}
	return rd.approve(call.Result)
}

// deliverUncollected is deliver for a server that keeps no record of it, whose page is told in words.
func (rd *round) deliverUncollected(ctx context.Context, call planmode.Call) error {
	if call.Result == nil {
		return rd.print(rd.outcome(planmode.VerdictCancelled, nil))
	}
	rd.refresh(ctx)
	saying, cancel := parting(ctx)
	defer cancel()
	// The verdict stands whether or not the page gets this explanation.
	if !call.Granted() {
		_ = rd.session.Say(saying, "The verdict went back to the terminal that asked. A revised plan will have a session of its own.")
		return rd.print(rd.outcome(planmode.VerdictRejected, call.Result))
	}
	_ = rd.session.Say(saying, "The approved plan went back to the terminal that asked. Its steps are not run or tracked here.")
	return rd.approve(call.Result)
}

func (rd *round) approve(result *planmode.Result) error {
	if result.Feedback != "" {
		fmt.Fprintf(rd.Stderr, "Approved, with a note:\n%s\n", show.Printable(result.Feedback))
	}
	if err := rd.print(rd.outcome(planmode.VerdictApproved, result)); err != nil {
		return fmt.Errorf("%w; the approved text is on the review's page", err)
	}
	if rd.fileChanged() {
		fmt.Fprintf(rd.Stderr, "Warning: %s has changed since it was put up. The approval is for the text that is printed, not for the file.\n", rd.path)
	}
	return nil
}

func (rd *round) collect(ctx context.Context) error {
	state, err := rd.session.Collect(ctx, planmode.Collect{ToolCallID: rd.call, Process: rd.process})
	if err == nil {
		rd.state = state
	}
	return err
}

// refresh learns of a revision that a reviewer's edit has made. Only JSON needs its number.
func (rd *round) refresh(ctx context.Context) {
	if !rd.JSON {
		return
	}
	ctx, cancel := parting(ctx)
	defer cancel()
	if state, err := rd.session.Brief(ctx); err == nil {
		rd.state.Plan = state.Plan
	}
}

func (rd *round) outcome(verdict planmode.ReviewVerdict, result *planmode.Result) outcome {
	o := outcomeOf(verdict, rd.state)
	o.EarlierFeedback = rd.earlier
	if result != nil {
		o.Plan, o.Feedback, o.Comments = result.Plan, result.Feedback, result.Comments
	}
	return o
}

// passOnUncollected passes on what reviewers made of the last submission, if no process has collected that.
func (rd *round) passOnUncollected(ctx context.Context) error {
	last, plan := rd.state.Review, rd.state.Plan
	if last == nil || plan == nil || last.CollectedBy != "" {
		return nil
	}
	call, err := rd.session.Await(ctx, last.ToolCallID) // which has closed
	if err != nil {
		return err
	}
	rd.printEarlier(fmt.Sprintf("Feedback on revision %d, which was never collected, and is no verdict on this text:", plan.Revision), feedbackOf(call))
	if planmode.TextSum(plan.Text) != last.PlanSHA256 {
		edited := fmt.Sprintf("revision %d", plan.Revision)
		rd.printEarlier("A reviewer had edited the plan. This is how their text differs from yours:", udiff.Unified(rd.path, edited, rd.plan, plan.Text))
	}
	return nil
}

// printEarlier prints words at once, since this process may not live to print an outcome.
func (rd *round) printEarlier(heading, words string) {
	if words == "" {
		return
	}
	said := heading + "\n" + strings.TrimSuffix(words, "\n")
	fmt.Fprintln(rd.Stderr, show.Printable(said))
	rd.earlier = strings.TrimPrefix(rd.earlier+"\n\n"+said, "\n\n")
}

func feedbackOf(call planmode.Call) string {
	if call.Result == nil {
		return ""
	}
	return call.Result.Feedback
}
