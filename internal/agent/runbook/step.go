package runbook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"planroom/internal/agent/runner"
	"planroom/internal/agent/shell"
	"planroom/internal/agent/step"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// execute carries out an approved step.
func (a Agent) execute(ctx context.Context, t *runner.Turn, order planmode.Result) (step.Outcome, error) {
	commands := markdown.Commands(order.Step.Body)
	if len(commands) == 0 {
		return confirm(ctx, t, *order.Step)
	}
	out := t.StepOutput(ctx, *order.Step)
	err := t.Leased(ctx, func(ctx context.Context) error { return a.run(ctx, t, commands, out) })
	_ = out.Close() // how the step went is worth reporting even if its output was refused

	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return step.Outcome{Reported: planmode.StepCompleted}, nil
	case ctx.Err() != nil:
		return step.Outcome{}, context.Cause(ctx)
	case errors.Is(err, runner.ErrLapsed):
		return step.Outcome{}, err
	case exited && out.LastLine() != "":
		return step.Outcome{Trouble: err.Error() + ": " + out.LastLine()}, nil
	default:
		return step.Outcome{Trouble: err.Error()}, nil
	}
}

// run runs each command in a shell of its own, until one fails. If any does not parse, it runs none.
func (a Agent) run(ctx context.Context, t *runner.Turn, commands []markdown.Command, out io.Writer) error {
	session, folder := t.State.ID, t.Site().Folder
	if !filepath.IsLocal(session) {
		return fmt.Errorf("the session's id, %q, cannot name a scratch folder", session)
	}
	scratch := filepath.Join(a.Scratch, session)
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return fmt.Errorf("make the scratch folder: %w", err)
	}
	defer func() { _ = os.Remove(scratch) }() // which fails unless it is empty

	for _, command := range commands {
		if err := parses(ctx, folder, command, out); err != nil {
			return err
		}
	}
	for _, command := range commands {
		script := shell.Script{
			Shell: command.Shell, Text: command.Script,
			Dir: folder, Env: []string{"RUNBOOK_SCRATCH=" + scratch},
		}
		if err := script.Run(ctx, out); err != nil {
			return err
		}
	}
	return nil
}

// parses has a command's own shell read it without running it, because a shell
// that runs a script carries out the lines before a syntax error.
func parses(ctx context.Context, folder string, command markdown.Command, out io.Writer) error {
	check := command.Shell + " -n"
	if command.Shell == "bash" && strings.Contains(command.Script, "extglob") {
		check += " -O extglob" // since the line that turns this syntax on is not run
	}
	// Some shells ignore -n for a script that is given with -c.
	script := shell.Script{Shell: "sh", Text: `printf %s "$BLOCK" | ` + check, Dir: folder, Env: []string{"BLOCK=" + command.Script}}
	if err := script.Run(ctx, out); err != nil {
		return fmt.Errorf("nothing was run, because %s could not parse a block: %w", command.Shell, err)
	}
	return nil
}
