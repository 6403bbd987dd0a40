package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/runner"
	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/tools"
	"planroom/planmode"
)

// useTool uses one of the tools that work on the machine, if the gate allows it.
func (s *session) useTool(ctx context.Context, u use) (outcome, error) {
	tool, ok := named(tools.All(), u.Name)
	if !ok {
		return failure(fmt.Sprintf("There is no tool named %q. Use one of those that you were given.", u.label())), nil
	}
	m := s.mode()
	if m == planning {
		if err := s.planFile().restore(s.turn.State.Plan); err != nil {
			return outcome{}, err
		}
	}
	s.markUsed()
	env := s.environment(m)
	if m == stepping && tool.Effect == tools.Runs {
		live := s.turn.StepOutput(ctx, *s.attempt.order.Step)
		defer func() { _ = live.Close() }() // a batch that fails is no loss, since the result follows
		env.Output = live
	}
	action, err := tool.Prepare(env, u.Input)
	if err != nil && u.asked {
		return s.abandon(ctx, u, err.Error())
	}
	if err != nil {
		return failure(err.Error()), nil
	}
	rule := s.agent.gate(m, tool.Effect, action.PlanFile)
	if !rule.allowed {
		return failure(rule.why), nil
	}

	// A question from before a restart stands, even if there is a sandbox now.
	if rule.ask || u.asked {
		if refusal, err := s.approve(ctx, u, action, rule.why); err != nil || refusal.failed {
			return refusal, err
		}
	}
	if err := s.store(ctx, record{Started: u.ID}, u.starting()); err != nil {
		return outcome{}, err
	}
	return s.launch(ctx, action, m)
}

func named(among []tools.Tool, name string) (tools.Tool, bool) {
	if i := slices.IndexFunc(among, func(tool tools.Tool) bool { return tool.Name == name }); i >= 0 {
		return among[i], true
	}
	return tools.Tool{}, false
}

func (s *session) environment(m mode) tools.Env {
	at := s.turn.Site()
	env := tools.Env{
		Workspace: at.Folder, ReadOnly: at.ReadOnly, Hidden: s.agent.Hidden, Sandbox: s.agent.sandboxAt(at), Policy: sandbox.Planning,
		PlanFile: string(s.planFile()), Scratch: s.agent.scratch(s.turn.State.ID),
	}
	if m == normal || m == stepping {
		env.Policy = sandbox.Working
	}
	return env
}

// launch runs an action that the gate allowed in mode m, for as long as the
// lease and that mode hold.
func (s *session) launch(ctx context.Context, action tools.Action, m mode) (outcome, error) {
	var out outcome
	err := s.inMode(ctx, func(ctx context.Context) error {
		return s.turn.Leased(ctx, func(ctx context.Context) error {
			// An answer or an outage can take days, in which the session may have moved on.
			if err := s.sync(ctx); err != nil {
				return err
			}
			if s.overtaken() || s.mode() != m {
				out = outcome{text: textOvertaken, failed: true, last: true}
				return nil
			}
			text, err := action.Run(ctx)
			if out = (outcome{text: text}); err == nil {
				return nil
			}
			if out = failure(err.Error()); errors.Is(err, runner.ErrLapsed) {
				return runner.ErrLapsed
			}
			return context.Cause(ctx)
		})
	})
	if errors.Is(err, runner.ErrPlanMode) {
		return interrupted(), nil
	}
	return out, err
}

// inMode ends work that began outside Plan Mode if that comes on. The other
// ways out of a mode end the turn's context, or the step's.
func (s *session) inMode(ctx context.Context, work func(context.Context) error) error {
	if s.turn.State.PlanMode {
		return work(ctx)
	}
	return s.turn.UntilPlanMode(ctx, work)
}

// proposal is the input of approve_tool: a write, or a command.
type proposal struct {
	FilePath       string `json:"file_path,omitempty"`
	Diff           string `json:"diff,omitempty"`
	Command        string `json:"command,omitempty"`
	TimeoutSeconds int    `json:"timeout_seconds,omitempty"`
	Reason         string `json:"reason,omitempty"`
}

// approve waits for a person's word. Anything but a yes is a failed outcome.
func (s *session) approve(ctx context.Context, u use, action tools.Action, reason string) (outcome, error) {
	input, err := json.Marshal(proposal{
		FilePath: action.Path, Diff: action.Diff, Command: action.Command, TimeoutSeconds: action.TimeoutSeconds, Reason: reason,
	})
	if err != nil {
		return outcome{}, err
	}
	if len(input) > planmode.MaxToolInput {
		return s.abandon(ctx, u, "Not run: this is too large for a person to review. Do it in smaller parts.")
	}
	// After a restart this takes over the waiting call, if it shows the very same action.
	call, err := s.turn.Open(ctx, planmode.CallApproveTool, u.id, planmode.ToolArguments{Tool: u.Name, Input: input})
	if err == nil && call.State == planmode.CallPending {
		u.asked = true
		err = s.inMode(ctx, func(ctx context.Context) (err error) {
			call, err = s.turn.Await(ctx, u.id)
			return err
		})
	}
	switch {
	case errors.Is(err, runner.ErrPlanMode):
		return s.abandon(ctx, u, textOvertaken)
	case planmode.CodeOf(err) == planmode.CodeToolCallIDReused:
		return s.abandon(ctx, u, "Not run: it would no longer do what the user was shown. Look again before you repeat it.")
	case err != nil, call.Granted():
		return outcome{}, err
	case call.Result == nil:
		return outcome{text: textUnanswered, failed: true, last: true}, nil
	}
	text := "The user denied this call, so it was not run. Do not try to get the same effect another way."
	if call.Result.Feedback != "" {
		text = prompt.Paragraphs(text, "Their feedback:\n"+call.Result.Feedback)
	}
	return outcome{text: text, failed: true, last: true}, nil
}
