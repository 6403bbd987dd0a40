package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/planmode"
)

// askIntent puts one question at a time. One whose answer has been heard is asked afresh, since that answer may no longer hold.
func askIntent(a arguments) intent {
	return intent{
		repeats: func(s state) (bool, error) {
			switch asked := s.Question.Ask; {
			case !s.Question.pending():
				return false, nil
			case asked.Question != a.Question || !slices.Equal(asked.Options, a.Options):
				return false, errOneQuestion
			}
			return true, nil
		},
		store: func(ctx context.Context, c *conversation) (err error) {
			if c.now, err = c.page.Get(ctx); err != nil {
				return err
			}
			if c.wasCancelled() {
				return errCancelled
			}
			c.Question = newRequest(toolAsk)
			c.Question.Ask = planmode.AskArguments{Question: a.Question, Options: a.Options}
			if err := c.save(); err != nil {
				return err
			}
			_, err = c.openQuestion(ctx)
			return err
		},
	}
}

// openQuestion forgets a question that the server will never take.
func (c *conversation) openQuestion(ctx context.Context) (planmode.Call, error) {
	call, err := c.page.Open(ctx, planmode.CallAskUser, c.Question.Call, c.Question.Ask)
	if client.IsUnfit(err) {
		c.Question = request{}
		err = misstep(fmt.Sprintf("The question was not asked. %v\n\nMend it, and call ask_team again.", err))
	}
	return call, err
}

func (c *conversation) advanceQuestion(ctx context.Context) (result, error) {
	call, err := c.openQuestion(ctx)
	if err != nil {
		return result{}, err
	}
	if call.State == planmode.CallPending {
		return result{State: pending, Next: sayUnanswered, awaits: []string{call.ToolCallID}}, nil
	}
	switch err := c.sync(ctx); {
	case err != nil:
		return result{}, err
	case c.wasCancelled():
		c.Question = request{}
		return result{}, errCancelled
	case call.Result == nil:
		c.Question = request{}
		return result{}, errNoAnswer
	}
	answer := strings.Join(call.Result.Answers, "\n")
	next := sayAnswered
	if c.Request.Heard == execute && !c.runs(c.now.Plan) {
		next = prompt.Paragraphs(sayStopped(c.Attempt.Number), sayAskNext)
	}
	return result{State: answered, Answer: answer, Next: prompt.Paragraphs(sayAnswer(answer), next), of: &c.Question}, nil
}

// dropQuestion takes down a question that nobody is left to hear the answer to. One that has an answer leaves it as a note.
func (c *conversation) dropQuestion(ctx context.Context) error {
	if !c.Question.pending() {
		return nil
	}
	call, err := c.page.Withdraw(ctx, c.Question.Call)
	if err != nil && planmode.CodeOf(err) != planmode.CodeNoSuchCall {
		return err
	}
	if call.Result != nil {
		c.note(sayAnswer(strings.Join(call.Result.Answers, "\n")))
	}
	c.Question = request{}
	return nil
}

func sayAnswer(answer string) string {
	return prompt.Labelled("The team answered your question:", answer)
}
