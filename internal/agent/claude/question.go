package claude

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"planroom/internal/agent/terminal"
	"planroom/internal/wire"
	"planroom/planmode"
)

// askQuestions relays AskUserQuestion, to which a bare yes would be no answer.
func askQuestions(ctx context.Context, c *terminal.Conversation) (terminal.Reply, error) {
	var asked struct {
		Questions []struct {
			Question    string
			Options     []struct{ Label string }
			MultiSelect bool
		}
	}
	var fields map[string]any
	if json.Unmarshal(c.Event.ToolInput, &asked) != nil || json.Unmarshal(c.Event.ToolInput, &fields) != nil || len(asked.Questions) == 0 {
		return terminal.Reply{}, errors.New("the model's questions cannot be read, so they are asked only here")
	}
	answers := map[string]string{}
	for _, q := range asked.Questions {
		arguments := planmode.AskArguments{Question: q.Question, AllowMultiple: q.MultiSelect}
		for _, option := range q.Options {
			arguments.Options = append(arguments.Options, option.Label)
		}
		call, refused, err := c.AskInStep(ctx, planmode.CallAskUser, func(wire.Session) any { return arguments })
		if err != nil {
			return terminal.Reply{}, err
		}
		if refused != nil {
			return *refused, nil
		}
		answers[q.Question] = strings.Join(call.Result.Answers, ", ")
	}
	fields["answers"] = answers
	return terminal.Allow(fields), nil
}
