package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/shell"
)

const (
	// A command is stopped after defaultTimeout seconds, unless the model asks for up to maxTimeout.
	defaultTimeout = 120
	maxTimeout     = 3600
	// maxCommand is the most bytes in a command, which bash gets as one argument. Linux allows 128 KiB.
	maxCommand = 100 << 10
	// maxEnd is how much is kept of each end of a command's output.
	maxEnd = 16 << 10
)

type bashArguments struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout_seconds"`
}

func bash() Tool {
	return define(Tool{
		Name: "bash", Effect: Runs,
		Description: "Run a command with bash in the workspace, and get what it prints. Each call starts afresh, with no terminal or input, " +
			"and background processes end with it. Keep temporary files in $TMPDIR. Of long output you get the start and the end.",
	}, prepareBash,
		parameter{name: "command", kind: "string", description: "The command."},
		parameter{"timeout_seconds", "integer", fmt.Sprintf("When to stop it: %d by default, at most %d.", defaultTimeout, maxTimeout), true},
	)
}

func prepareBash(env Env, args bashArguments) (Action, error) {
	switch {
	case strings.TrimSpace(args.Command) == "":
		return Action{}, errors.New("command is empty")
	case strings.ContainsRune(args.Command, 0):
		return Action{}, errors.New("command holds a NUL character; write it as an escape")
	case len(args.Command) > maxCommand:
		return Action{}, fmt.Errorf("command is longer than %d KiB; put it in a file", maxCommand>>10)
	case args.Timeout < 0 || args.Timeout > maxTimeout:
		return Action{}, fmt.Errorf("timeout_seconds must be from 1 to %d", maxTimeout)
	}
	seconds := cmp.Or(args.Timeout, defaultTimeout)
	return Action{Command: args.Command, TimeoutSeconds: seconds, Run: func(ctx context.Context) (string, error) {
		overdue := fmt.Errorf("the command was stopped after %d s; timeout_seconds allows it longer", seconds)
		ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, overdue)
		defer cancel()
		var printed ends
		err := env.run(ctx, args.Command, io.MultiWriter(&printed, cmp.Or(env.Output, io.Discard)))
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
			err = fmt.Errorf("exit code %d", exit.ExitCode())
			if env.Sandbox != nil && env.Policy == sandbox.Planning {
				err = fmt.Errorf("%w (while planning, only $TMPDIR is writable and there is no network)", err)
			}
		}
		if err != nil {
			return "", fmt.Errorf("%w\n%s", err, printed.String())
		}
		return printed.String(), nil
	}}, nil
}

func (e Env) run(ctx context.Context, command string, out io.Writer) error {
	script := shell.Script{Shell: "bash", Text: command, Dir: e.Workspace, Lenient: true}
	if e.Sandbox == nil {
		return script.Run(ctx, out)
	}
	return e.Sandbox.Run(ctx, e.Policy, e.Scratch, script, out)
}

// ends keeps the start and the end of what is written to it.
type ends struct {
	head, tail []byte
	dropped    int
}

func (e *ends) Write(p []byte) (int, error) {
	n := min(len(p), maxEnd-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if extra := len(e.tail) - maxEnd; extra > 0 {
		e.tail, e.dropped = e.tail[extra:], e.dropped+extra
	}
	return len(p), nil
}

func (e *ends) String() string {
	var gap string
	if e.dropped > 0 {
		gap = fmt.Sprintf("\n[%d bytes are left out. To see them, filter the output with grep, head or sed.]\n", e.dropped)
	}
	return cmp.Or(strings.ToValidUTF8(string(e.head)+gap+string(e.tail), "\uFFFD"), "[No output.]")
}
