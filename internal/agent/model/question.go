package model

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"planroom/planmode"
)

// isQuestion reports whether a tool is the session's call of the same name, which a person answers.
func isQuestion(tool string) bool {
	name := planmode.CallName(tool)
	return name == planmode.CallAskUser || name == planmode.CallEnterPlanMode || name == planmode.CallExitPlanMode
}

// question puts a call to people, and waits for their answer.
func (s *session) question(ctx context.Context, u use) (outcome, error) {
	arguments, err := s.arguments(u)
	if err != nil {
		return failure(err.Error()), nil
	}
	if submitted, ok := arguments.(planmode.ExitArguments); ok {
		if err := s.turn.Observe(ctx); err != nil {
			return outcome{}, err
		}
		s.turn.Attach(ctx, submitted.Plan)
	}
	_, err = s.turn.Open(ctx, planmode.CallName(u.Name), u.id, arguments)
	if planmode.CodeOf(err) == planmode.CodeInvalid {
		return failure(err.Error()), nil
	}
	if err != nil {
		return outcome{}, err
	}
	return s.awaitAnswer(ctx, u)
}

// awaitAnswer waits for the answer to a question that has been put, in this turn or an earlier one.
func (s *session) awaitAnswer(ctx context.Context, u use) (outcome, error) {
	await := s.turn.Await
	if u.Name == string(planmode.CallExitPlanMode) {
		if err := s.fileSubmission(u); err != nil {
			return outcome{}, err
		}
		await = s.awaitReview
	}
	if s.overtaken() {
		await = s.turn.Withdraw // which returns an answered call as it stands
	}
	call, err := await(ctx, u.id)
	if err != nil {
		return outcome{}, err
	}
	return s.verdict(ctx, call)
}

// arguments checks the model's input. Its errors are for the model.
func (s *session) arguments(u use) (any, error) {
	if len(u.Input) > maxArguments {
		return nil, fmt.Errorf("the arguments have %d bytes, and the limit is %d", len(u.Input), maxArguments)
	}
	switch planmode.CallName(u.Name) {
	case planmode.CallAskUser:
		return decode[planmode.AskArguments](u)
	case planmode.CallEnterPlanMode:
		return decode[planmode.EnterArguments](u)
	default:
		return s.submission(u)
	}
}

// maxArguments bounds the bytes in the arguments of a call that people answer, so that it fits in
// one request however its text is escaped.
const maxArguments = 320 << 10

func decode[T any](u use) (T, error) {
	var arguments T
	err := planmode.Decode("the arguments", u.Input, &arguments)
	return arguments, err
}

// submission returns the plan that a call gives, or else the plan file's.
func (s *session) submission(u use) (planmode.ExitArguments, error) {
	file := s.planFile()
	arguments, err := decode[planmode.ExitArguments](u)
	if err != nil {
		return arguments, err
	}
	arguments.Path = string(file)
	if strings.TrimSpace(arguments.Plan) == "" {
		arguments.Plan, err = file.read()
	}
	if err == nil && s.news.keptPlanning && resubmits(s.turn.State.Plan, arguments.Plan) {
		err = errors.New("not submitted: the user has sent back this same text, and has said nothing since. " +
			"Investigate further, or use ask_user to learn what is missing, and then change the plan")
	}
	return arguments, err
}

// fileSubmission puts the text that a call gave into the plan file. It comes after the server
// has taken the call, so that a refused one costs the model no draft.
func (s *session) fileSubmission(u use) error {
	arguments, err := decode[planmode.ExitArguments](u)
	if err != nil || strings.TrimSpace(arguments.Plan) == "" {
		return err
	}
	return s.planFile().write(arguments.Plan)
}

// resubmits reports whether text is, white space aside, the plan that was sent back.
func resubmits(plan *planmode.Plan, text string) bool {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return plan != nil && plan.Status == planmode.PlanRevising && words(plan.Text) == words(text)
}

// verdict puts a person's answer into words. The model is told nothing that
// could pass for a yes unless it was one.
func (s *session) verdict(ctx context.Context, call planmode.Call) (outcome, error) {
	if call.Result == nil {
		return outcome{text: textUnanswered, failed: true, last: true, seen: true}, nil
	}
	if call.Name == planmode.CallAskUser {
		return outcome{text: "The user answered:\n" + strings.Join(call.Result.Answers, "\n"), seen: true}, nil
	}
	if err := s.sync(ctx); err != nil {
		return outcome{}, err
	}
	facts := s.facts()
	facts.Result = call.Result
	var prompt string
	switch entering := call.Name == planmode.CallEnterPlanMode; {
	case entering && call.Granted():
		prompt = "entered"
	case entering:
		prompt = "declined"
	case call.Granted():
		prompt = "approved"
		if err := s.planFile().write(call.Result.Plan); err != nil {
			return outcome{}, err
		}
	default:
		prompt = "rejected"
	}
	text, err := s.prompts.render(prompt, facts)
	return outcome{text: text, last: true, seen: true}, err
}
