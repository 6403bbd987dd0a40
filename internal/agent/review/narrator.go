package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

// errTurnOver ends the following of a session, for a look at how it stands.
var errTurnOver = errors.New("the turn is over")

// narrator tells a terminal how a run is going.
type narrator struct {
	out io.Writer
	// midLine is set while a step's output has not ended its line.
	midLine bool
	// decision is the result of the last one, and approval that of the last which approved the plan.
	decision, approval planmode.Result
	// failure came with the last turn's end.
	failure string
	warned  []planmode.Warning
}

// follow narrates from the given seq until no turn is open, and returns the session then.
func (n *narrator) follow(ctx context.Context, session client.Session, after uint64) (wire.Session, error) {
	at := client.Position{Seq: after}
	for {
		err := session.Follow(ctx, &at, n.narrate)
		reset := errors.Is(err, client.ErrReset)
		if !reset && !errors.Is(err, errTurnOver) {
			return wire.Session{}, err
		}
		state, err := session.Get(ctx)
		if err != nil || !state.Turn.Open() {
			return state, err
		}
		if reset {
			n.say("The server lost the end of the session's log. See its page.")
			at = client.Position{Seq: state.Seq}
		}
	}
}

func (n *narrator) narrate(e planmode.Event) error {
	switch e.Name {
	case planmode.EventStepOutput:
		return wire.WithPayload(e, n.output)
	case planmode.EventPlanProgress:
		return wire.WithPayload(e, n.progress)
	case planmode.EventEvidenceReported:
		return wire.WithPayload(e, func(p planmode.EvidenceReported) { n.say("%s", p.OfStep.Findings(fmt.Sprintf("Step %d", p.Step))) })
	case planmode.EventConfirmStep, planmode.EventAskUser:
		return wire.WithPayload(e, func(p planmode.Prompt) { n.say("Waiting on the page: %s", p.Question) })
	case planmode.EventExitPlanMode, planmode.EventPlanEdited: // whose payloads name their warnings alike
		return wire.WithPayload(e, func(p planmode.Prompt) { n.warn(p.Warnings) })
	case planmode.EventCallClosed:
		return wire.WithPayload(e, n.decided)
	case planmode.EventTurnEnded:
		if err := wire.WithPayload(e, func(ended planmode.TurnEnded) { n.failure = ended.Error }); err != nil {
			return err
		}
		return errTurnOver
	case planmode.EventTurnCancelled:
		return errTurnOver
	}
	return nil
}

// decided reads a call's result, which unlike the response has the comments.
func (n *narrator) decided(c planmode.CallClosed) {
	if c.Result == nil || c.Name != planmode.CallExitPlanMode && c.Name != planmode.CallNextStep {
		return
	}
	n.decision = *c.Result
	if c.Result.Exited == nil || !*c.Result.Exited {
		return
	}
	if n.approval = *c.Result; n.approval.Feedback != "" {
		for line := range strings.Lines("Approved, with a note:\n" + n.approval.Feedback) {
			n.say("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}

// warn gives the warnings of a revision that the one before did not have.
func (n *narrator) warn(warnings []planmode.Warning) {
	for _, w := range warnings {
		if !slices.Contains(n.warned, w) {
			n.say("Warning: %s", w)
		}
	}
	n.warned = warnings
}

func (n *narrator) output(out planmode.StepOutput) {
	if out.Text != "" {
		fmt.Fprint(n.out, show.Printable(out.Text))
		n.midLine = !strings.HasSuffix(out.Text, "\n")
	}
	if out.Truncated {
		n.say("The rest of this step's output is not shown.")
	}
}

func (n *narrator) progress(p planmode.Progress) {
	switch step := p.Step; {
	case step == nil:
	case step.Status == planmode.StepRunning:
		n.say("Step %d: %s", step.Number, step.Title)
	case step.AcceptedBy.ID != "":
		n.say("Step %d was accepted by %s.", step.Number, step.AcceptedBy.Name)
	case step.Summary != "" && step.Status != planmode.StepSkipped: // a skipped step keeps its failure's summary
		n.say("Step %d %s: %s", step.Number, step.Status, step.Summary)
	default:
		n.say("Step %d %s.", step.Number, step.Status)
	}
}

func (n *narrator) say(format string, args ...any) {
	if n.midLine {
		fmt.Fprintln(n.out)
	}
	n.midLine = false
	fmt.Fprintln(n.out, show.Printable(fmt.Sprintf(format, args...)))
}
