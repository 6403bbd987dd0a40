package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"planroom/internal/agent/client"
	"planroom/internal/agent/llm"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/tools"
	"planroom/planmode"
)

const (
	textInReview = "The plan is submitted, and waits for a verdict."
	// maxAnswerReplies is how often the model is asked for one reviewer's question.
	maxAnswerReplies = 20
	// maxRecalled is how many of a review's earlier questions the model is reminded of.
	maxRecalled = 10
)

// awaitReview waits for the verdict on a plan, and answers reviewers' questions meanwhile.
func (s *session) awaitReview(ctx context.Context, id string) (planmode.Call, error) {
	return s.turn.AwaitAnswering(ctx, id, s.answerReviewer)
}

// answerReviewer works on a copy of the conversation, which is never stored. So a restart
// only begins the answer again, and a question that no approval carries cannot steer a step.
func (s *session) answerReviewer(ctx context.Context, q planmode.Question) (string, error) {
	if err := s.sync(ctx); err != nil {
		return "", err
	}
	question := prompt.Paragraphs(prompt.Answered(s.news.answered), prompt.Question(q))
	// Unless the plan came from another session, the model's call that submitted it is the first of these.
	if calls := s.conversation.unanswered(); len(calls) > 0 {
		aside := s.conversation.fork()
		results := append([]llm.Result{{CallID: calls[0].ID, Text: textInReview}}, skipped(calls[1:])...)
		aside.apply(record{Results: results, Text: question})
		if answer, err := s.readUntilAnswered(ctx, aside); !errors.Is(err, llm.ErrContextFull) {
			return answer, err
		}
	}
	var aside conversation
	aside.apply(record{Text: prompt.Paragraphs(prompt.Labelled("The plan in review:", s.turn.State.Plan.Text), question)})
	return s.readUntilAnswered(ctx, aside)
}

// readUntilAnswered lets the model read and search until it replies without a call, and returns that reply.
func (s *session) readUntilAnswered(ctx context.Context, aside conversation) (string, error) {
	system, err := s.prompts.render("system", s.facts())
	if err != nil {
		return "", err
	}
	for range maxAnswerReplies {
		reply, err := s.agent.Provider.Stream(ctx, llm.Request{System: system, Messages: aside.messages, Tools: describe(readers())}, nil)
		if err != nil {
			return "", err
		}
		if err := s.turn.PostAll(ctx, usage(reply)); err != nil {
			return "", err
		}
		if notice := reply.Stop.Notice(); notice != "" {
			return "", errors.New(notice)
		}
		if len(reply.Calls) == 0 {
			return reply.Text, nil
		}
		reply.Role = llm.Assistant
		aside.apply(record{Reply: &reply.Message})
		for _, call := range reply.Calls {
			u := use{Call: call, id: client.NewID("lookup")}
			out := s.lookUp(ctx, u)
			if err := s.turn.PostAll(ctx, u.starting(), u.ending(out)); err != nil {
				return "", err
			}
			aside.apply(record{Results: []llm.Result{{CallID: u.ID, Text: out.text, Failed: out.failed}}})
		}
	}
	return "", fmt.Errorf("the model was stopped at the limit of %d replies for one question", maxAnswerReplies)
}

// readers are the only tools that run during a review.
func readers() []tools.Tool {
	return slices.DeleteFunc(tools.All(), func(tool tools.Tool) bool { return tool.Effect != tools.Reads })
}

// lookUp runs a call if it only reads, whichever tools the model was offered.
func (s *session) lookUp(ctx context.Context, u use) outcome {
	tool, ok := named(readers(), u.Name)
	if !ok {
		return failure("Refused: while the plan is in review you can only read and search. Give your answer as an ordinary reply.")
	}
	action, err := tool.Prepare(s.environment(planning), u.Input)
	if err != nil {
		return failure(err.Error())
	}
	text, err := action.Run(ctx)
	if err != nil {
		return failure(err.Error())
	}
	return outcome{text: text}
}
