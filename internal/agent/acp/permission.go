package acp

import (
	"context"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/client"
	"planroom/internal/agent/runner"
	"planroom/planmode"
)

// errMoot ends the wait for an answer that the program no longer wants.
var errMoot = errors.New("the agent no longer waits for an answer")

// answerByRule answers a request if the rules do, and reports whether they did. The rest are for a person.
func (x *exchange) answerByRule(p *permission) bool {
	d, t := x.child.dialect, x.track(p.ToolCall)
	_, once := d.option(p.Options, true)
	switch {
	case x.cancelled: // which has answered it
	case x.answering && d.switchesMode(t):
		x.cancelAnswering("submitting a plan")
	case d.switchesMode(t):
		plan, err := d.planOf(t, p.Options)
		if err != nil {
			x.refuse(p, fmt.Sprintf("a change of mode (%v)", err))
			break
		}
		x.plan = &plan
		x.unsay(plan.Plan) // Codex says it too
		x.cancel()
	case x.planning && !x.answering && d.writesOwnPlan(t, x.turn.Site().Folder):
		x.answer(p, true)
	case x.planning:
		x.refuse(p, t.gist())
	case !once:
		x.refuse(p, t.gist()+" (it offered no way to allow just this call)")
	case len(t.proposal()) > planmode.MaxToolInput, d.diffsEveryFile && t.lacksDiffs():
		x.refuse(p, t.gist()+" (it is too large for a person to review)")
	default:
		return false
	}
	return true
}

func (x *exchange) refuse(p *permission, what string) {
	if x.planning {
		x.refusal = what
	} else {
		x.denied = what
		x.denial.Add(what, false)
	}
	x.answer(p, false)
}

func (x *exchange) answer(p *permission, allow bool) {
	outcome := sdk.NewRequestPermissionOutcomeCancelled()
	if id, ok := x.child.dialect.option(p.Options, allow); ok {
		outcome = sdk.NewRequestPermissionOutcomeSelected(id)
	}
	p.response <- sdk.RequestPermissionResponse{Outcome: outcome}
}

// askPermission puts a request for permission to people.
func (x *exchange) askPermission(ctx context.Context, p *permission) (planmode.Call, error) {
	t := x.tools[p.ToolCall.ToolCallId]
	arguments := planmode.ToolArguments{Tool: t.label(), Input: t.proposal(), Edits: x.turn.Edits(t.edited())}
	return x.call(ctx, p.waiter, planmode.CallApproveTool, client.NewID("permit"), arguments)
}

// call waits for people on a request's behalf. If the program stops waiting, the call is taken back.
func (x *exchange) call(ctx context.Context, w waiter, name planmode.CallName, id string, arguments any) (planmode.Call, error) {
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		select {
		case <-w.wanted.Done():
			stop(errMoot)
		case <-waiting.Done():
		}
	}()

	call, err := x.turn.Open(ctx, name, id, arguments)
	if err == nil {
		call, err = x.turn.Await(waiting, id)
	}
	switch {
	case err == nil:
		return call, nil
	case ctx.Err() == nil && errors.Is(context.Cause(waiting), errMoot):
		_, err := x.turn.Withdraw(ctx, id)
		return planmode.Call{}, err
	case name == planmode.CallAskUser && !errors.Is(context.Cause(ctx), runner.ErrPlanMode):
		return planmode.Call{}, err // an answer, unlike a permission, is of use to the next process
	}
	parting, cancel := runner.Parting(ctx)
	defer cancel()
	_, _ = x.turn.Withdraw(parting, id) // if not, the next turn does it
	return planmode.Call{}, err
}

// passOnDecision passes on what people decided.
func (x *exchange) passOnDecision(ctx context.Context, p *permission, verdict planmode.Call) error {
	t := x.tools[p.ToolCall.ToolCallId]
	switch {
	case verdict.Granted():
		if _, err := x.stillOpen(ctx); err != nil {
			return err
		}
		if err := x.announce(ctx, t); err != nil {
			return err
		}
		x.answer(p, true)
	case verdict.Result != nil && verdict.Result.Feedback != "":
		// An answer has no room for feedback, so that takes another prompt.
		x.corrected = true
		x.denial.Add(t.gist(), true)
		x.cancel()
	default:
		x.refuse(p, t.gist())
	}
	return nil
}

// stillOpen checks that the session is where it was when the prompt was sent, and returns
// the end of its log. An answer or an outage can take days, and the socket may not have said.
func (x *exchange) stillOpen(ctx context.Context) (seq uint64, err error) {
	state, err := x.turn.Get(ctx)
	if err != nil {
		return 0, err
	}
	step, _ := state.Plan.Running()
	if state.PlanMode && !x.planning || state.Turn.Cancelled || x.order != nil && step.Started.Seq != x.order.Step.Started.Seq {
		return 0, planmode.Refuse(planmode.CodeWrongState, "The session moved on before the agent could be answered.")
	}
	return state.Seq, nil
}
