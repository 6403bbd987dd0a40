// Package shell runs scripts so that they can always be stopped.
//
// A script gets a session of its own, with no terminal and no input. That session
// and its descendants end with the script, when its context ends, and when this
// process dies, by kill -9 too. They are suspended while this process is: see
// [Clearance]. Only a daemon, which has left the session and lost its parent,
// lives on. This is not a sandbox.
package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Script is a program for a shell. It stops at its first failing command,
// unless it is Lenient.
type Script struct {
	// Shell is "sh" or "bash". In bash, a failure anywhere in a pipeline counts.
	Shell string
	Text  string
	// Dir is the working folder.
	Dir string
	// Env is added to what [Environment] leaves of this process's own.
	Env []string
	// Lenient carries on after a failing command, as a terminal does.
	Lenient bool
	// Wrapper is a program, with its arguments, that is to start the shell.
	Wrapper []string
	// WrapperInput, of at most 4 KiB, is there to be read from descriptor 4.
	WrapperInput []byte
}

// Run runs the script to its end, and writes all that it prints to out. The
// error is an [*os/exec.ExitError] if the script failed, the context's cause or
// the error of its [Clearance] if one of those ended it, and [ErrLapsed] if the
// clearance ran out.
func (s Script) Run(ctx context.Context, out io.Writer) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	strict := []string{"-e"}
	switch s.Shell {
	case "sh":
	case "bash":
		strict = append(strict, "-o", "pipefail")
	default:
		return fmt.Errorf("%q is not a supported shell; use sh or bash", s.Shell)
	}
	if s.Lenient {
		strict = nil
	}
	argv := slices.Concat(s.Wrapper, []string{s.Shell}, strict, []string{"-c", "--", s.Text, s.Shell})
	program := Program{Argv: argv, Dir: s.Dir, Env: append(Environment(os.Environ()), s.Env...)}
	return supervise(ctx, program, s.WrapperInput, out)
}

// Program is a command that no shell interprets. It ends as a [Script] does.
type Program struct {
	Argv []string
	Dir  string
	// Env is its whole environment.
	Env []string
	// Stdin and Stdout, if both are set, are for talking to it.
	Stdin, Stdout *os.File
}

// Run is like [Script.Run]. out gets what does not go to Stdout.
func (p Program) Run(ctx context.Context, out io.Writer) error { return supervise(ctx, p, nil, out) }

// Environment returns env without Planroom's settings and the models' keys, and
// without any other variable that holds one of those keys or tokens.
func Environment(env []string) []string { return Without(env, "PLANROOM_", "ANTHROPIC_", "OPENAI_") }

// Without is [Environment] for the variables that begin with the given prefixes.
func Without(env []string, private ...string) []string {
	const shortestKey = 16 // a local model's key is often a word such as "ollama"
	// Never nil, which os/exec would take to mean everything.
	kept := make([]string, 0, len(env))
	var secrets []string
	for _, entry := range env {
		switch name, value, _ := strings.Cut(entry, "="); {
		case !slices.ContainsFunc(private, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			kept = append(kept, entry)
		case len(value) >= shortestKey && (strings.HasSuffix(name, "_KEY") || strings.HasSuffix(name, "_TOKEN")):
			secrets = append(secrets, value)
		}
	}
	return slices.DeleteFunc(kept, func(entry string) bool {
		return slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(entry, secret) })
	})
}
