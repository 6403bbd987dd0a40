package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// permission puts one of Claude Code's own dialogs on the page as well. The
// dialog stays live in the terminal, and Claude Code takes the first answer.
func (c *conversation) permission(ctx context.Context) (out output, err error) {
	switch {
	case c.in.Tool == toolExitPlan:
		return c.review(ctx)
	case c.Phase == halted:
		return c.in.halt(), nil
	case !c.Phase.reviewed():
		return output{}, nil
	case c.Phase == revising && c.in.Tool == toolEnterPlan:
		return allow(c.in.ToolInput), nil
	case c.in.Tool == toolAsk:
		out, err = c.askQuestions(ctx)
	default:
		out, err = c.askTool(ctx)
	}
	if errors.Is(err, errOvertaken) || ctx.Err() != nil {
		return output{}, nil
	}
	return out, err
}

func (c *conversation) askTool(ctx context.Context) (output, error) {
	call, refused, err := c.askInStep(ctx, planmode.CallApproveTool, planmode.ToolArguments{Tool: c.in.Tool, Input: c.in.ToolInput})
	switch {
	case err != nil:
		return output{}, err
	case refused != nil:
		return *refused, nil
	case call.Granted():
		c.note(prompt.Labelled("The reviewer who allowed "+c.in.Tool+" wrote:", call.Result.Feedback))
		return allow(c.in.ToolInput), nil
	}
	c.Step.Denial.Add(c.in.gist(), call.Result.Feedback != "")
	return c.denyRequest(ctx, prompt.Paragraphs("A reviewer denied this use of "+c.in.Tool+".", call.Result.Feedback)), nil
}

// askQuestions relays AskUserQuestion, to which a bare yes would be no answer.
func (c *conversation) askQuestions(ctx context.Context) (output, error) {
	var asked struct {
		Questions []struct {
			Question    string
			Options     []struct{ Label string }
			MultiSelect bool
		}
	}
	var fields map[string]any
	if json.Unmarshal(c.in.ToolInput, &asked) != nil || json.Unmarshal(c.in.ToolInput, &fields) != nil || len(asked.Questions) == 0 {
		return output{}, errors.New("the model's questions cannot be read, so they are asked only here")
	}
	answers := map[string]string{}
	for _, q := range asked.Questions {
		arguments := planmode.AskArguments{Question: q.Question, AllowMultiple: q.MultiSelect}
		for _, option := range q.Options {
			arguments.Options = append(arguments.Options, option.Label)
		}
		call, refused, err := c.askInStep(ctx, planmode.CallAskUser, arguments)
		if err != nil {
			return output{}, err
		}
		if refused != nil {
			return *refused, nil
		}
		answers[q.Question] = strings.Join(call.Result.Answers, ", ")
	}
	fields["answers"] = answers
	return allow(fields), nil
}

// askInStep makes a call for the open attempt, and returns it resolved, or else
// the reply that refuses the request. The attempt may end at any time after its
// tool passed the gate, so the session is read before asking and after a yes.
func (c *conversation) askInStep(ctx context.Context, name planmode.CallName, arguments any) (call planmode.Call, refused *output, err error) {
	from := c.Step.Attempt
	if refused, err = c.refuseUnlessOpen(ctx, from); refused != nil || err != nil {
		return call, refused, err
	}
	switch call, err = c.ask(ctx, name, arguments); {
	case err != nil:
	case call.State != planmode.CallResolved:
		// This is a no in any case. The session only says whether the whole plan has ended.
		refused, _ = c.refuseUnlessOpen(ctx, from)
		refused = cmp.Or(refused, new(c.in.halt()))
	case call.Granted(), name == planmode.CallAskUser:
		refused, err = c.refuseUnlessOpen(ctx, from)
	}
	return call, refused, err
}

// refuseUnlessOpen returns nil if the gate would still let the attempt use the event's tool.
func (c *conversation) refuseUnlessOpen(ctx context.Context, from step.Attempt) (*output, error) {
	switch reason, err := c.askObjection(ctx, from); {
	case err != nil:
		return nil, err
	case c.Phase == halted:
		return new(c.in.halt()), nil
	case reason != "":
		return new(c.denyRequest(ctx, reason)), nil
	}
	return nil, nil
}

// denyRequest refuses a permission request, and shows its tool as failed.
func (c *conversation) denyRequest(ctx context.Context, reason string) output {
	_ = c.relayOnce(ctx, c.toolEnded(c.toolUseID(c.in.use()), reason, true)...)
	return c.in.deny(reason)
}
