package runbook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"planroom/internal/agent/runner"
	"planroom/internal/agent/shell"
	"planroom/internal/lint"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// execute carries out an approved step.
func (a Agent) execute(ctx context.Context, t *runner.Turn, step planmode.Step) (runner.Outcome, error) {
	commands := markdown.Commands(step.Body)
	if len(commands) == 0 {
		return confirm(ctx, t, step)
	}
	out := t.StepOutput(ctx, step)
	err := t.Leased(ctx, func(ctx context.Context) error { return a.run(ctx, t.State.ID, commands, out) })
	_ = out.Close() // how the step went is worth reporting even if its output was refused

	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return runner.Outcome{}, nil
	case ctx.Err() != nil:
		return runner.Outcome{}, context.Cause(ctx)
	case errors.Is(err, runner.ErrLapsed):
		return runner.Outcome{}, err
	case exited && out.LastLine() != "":
		return runner.Outcome{Failed: true, Summary: exit.Error() + ": " + out.LastLine()}, nil
	default:
		return runner.Outcome{Failed: true, Summary: err.Error()}, nil
	}
}

// run runs each command in a shell of its own, until one fails. If any does not parse, it runs none.
func (a Agent) run(ctx context.Context, session string, commands []markdown.Command, out io.Writer) error {
	if !filepath.IsLocal(session) {
		return fmt.Errorf("the session's id, %q, cannot name a scratch folder", session)
	}
	scratch := filepath.Join(a.Scratch, session)
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return fmt.Errorf("make the scratch folder: %w", err)
	}
	defer func() { _ = os.Remove(scratch) }() // which fails unless it is empty

	for _, command := range commands {
		if err := a.parses(ctx, command, out); err != nil {
			return err
		}
	}
	for _, command := range commands {
		script := shell.Script{
			Shell: command.Shell, Text: command.Script,
			Dir: a.Workspace, Env: []string{"RUNBOOK_SCRATCH=" + scratch},
		}
		if err := script.Run(ctx, out); err != nil {
			return err
		}
	}
	return nil
}

// parses checks a command beforehand, because a shell runs the lines that come before a syntax error.
func (a Agent) parses(ctx context.Context, command markdown.Command, out io.Writer) error {
	const refusal = "nothing was run, because a block does not parse: %w"
	if err := lint.Syntax(command); err != nil {
		return fmt.Errorf(refusal, err)
	}
	if command.Shell != "sh" {
		return nil
	}
	// Only this machine's sh can say how much of bash's syntax it knows. After set -n it reads on, and runs nothing.
	err := shell.Script{Shell: "sh", Text: "set -n; " + command.Script, Dir: a.Workspace}.Run(ctx, out)
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return fmt.Errorf(refusal, errors.New("this machine's sh refuses it, so try marking it bash"))
	}
	return err
}
