package model

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/agent/runner"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// attempt is the step that the model is carrying out.
type attempt struct {
	order planmode.Result
	// outcome is set once the model has reported.
	outcome *step.Outcome
}

// nextStep carries out the next step of an approved plan, if people let it.
func (s *session) nextStep(ctx context.Context, plan *planmode.Plan) error {
	if err := s.planFile().write(plan.Text); err != nil {
		return err
	}
	return s.turn.Step(ctx, func(ctx context.Context, _ *runner.Turn, order planmode.Result) (step.Outcome, error) {
		s.attempt, s.replies = &attempt{order: order}, 0
		defer func() { s.attempt, s.replies = nil, 0 }()

		outcome, err := s.execute(ctx)
		if ctx.Err() != nil {
			return step.Outcome{}, context.Cause(ctx)
		}
		if stuck, ok := errors.AsType[stuckError](err); ok {
			// As a failed step it can be retried, which the end of the turn would not offer.
			return step.Outcome{Trouble: stuck.Error()}, nil
		}
		return outcome, err
	})
}

// execute lets the model work until it reports. One that falls silent is
// reminded once, and has then failed.
func (s *session) execute(ctx context.Context) (step.Outcome, error) {
	instruction, reminded := "step", false
	for s.attempt.outcome == nil {
		if err := s.sync(ctx); err != nil {
			return step.Outcome{}, err
		}
		if s.mode() != stepping {
			return step.Outcome{}, planmode.Refuse(planmode.CodeWrongState, "Step %d is no longer running.", s.attempt.order.Step.Number)
		}
		if instruction != "" {
			if err := s.instruct(ctx, instruction); err != nil {
				return step.Outcome{}, err
			}
			instruction = ""
		}
		switch idle, err := s.advance(ctx); {
		case err != nil:
			return step.Outcome{}, err
		case idle && reminded:
			return step.Outcome{Trouble: "The model stopped without reporting how the step went."}, nil
		case idle:
			instruction, reminded = "reminder", true
		}
	}
	return *s.attempt.outcome, nil
}

// instruct tells the model the news, and then the prompt with the given name.
func (s *session) instruct(ctx context.Context, name string) error {
	if err := s.passOnNews(ctx); err != nil {
		return err
	}
	text, err := s.prompts.render(name, s.facts())
	if err != nil {
		return err
	}
	return s.store(ctx, record{Text: text})
}

// finishStep takes the model's report, which ends the step and the reply.
func (s *session) finishStep(u use) outcome {
	report, err := decode[struct {
		Status  planmode.StepStatus `json:"status"`
		Summary string              `json:"summary"`
	}](u)
	if err != nil {
		return failure(err.Error())
	}
	if report.Status != planmode.StepCompleted && report.Status != planmode.StepFailed {
		return failure(`status must be "completed" or "failed".`)
	}
	if report.Status == planmode.StepCompleted && s.conversation.hasUnreadFailure() {
		return failure("Not reported: a call earlier in this reply failed. Read its result, and then report.")
	}
	s.attempt.outcome = &step.Outcome{Reported: report.Status, Reply: report.Summary}
	return outcome{text: fmt.Sprintf("Step %d is reported as %s.", s.attempt.order.Step.Number, report.Status), last: true, seen: true}
}
