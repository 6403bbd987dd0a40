package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"planroom/internal/agent/show"
)

// exitFailure is the status of any error. 1 is left for an answer that is no, such as a plan that
// is sent back or a server that is not ready.
const exitFailure = 2

// exitError ends the program with a status of the command's choosing.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string { return e.err.Error() }
func (e exitError) Unwrap() error { return e.err }

// Main runs a command line, and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	hideFromChildren()
	root := newRootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln("planroom:", show.Printable(err.Error()))
	if exit, chosen := errors.AsType[exitError](err); chosen {
		return exit.code
	}
	return exitFailure
}

func newRootCommand() *cobra.Command {
	root := newUpCommand()
	root.Use = "planroom"
	root.Long = `Planroom is where a team reviews an AI agent's plan, lets it run one step at a
time, sees what each step changed, and can undo it.

With no command it does what "planroom up" does, and takes the same flags.
Any command exits with 2 on an error.`
	root.Example = `  planroom                         # try it, with no account or model
  planroom --model anthropic/NAME  # have a model work in this folder
  planroom connect claude          # review what Claude Code plans here
  planroom review PLAN.md          # get a verdict on a file`
	root.Args = nil // so that a mistyped command gets a suggestion
	root.Version = version()
	root.SetVersionTemplate("planroom {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return readVariables(cmd.Flags()) }
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	root.SetUsageFunc(printUsage)
	addCommands(root, "Running Planroom", newUpCommand(), newServeCommand(), newAgentCommand())
	addCommands(root, "Bringing plans to it", newLoginCommand(), newConnectCommand(), newReviewCommand())
	addCommands(root, "Looking after it", newDoctorCommand(), newHealthCommand(), newExportCommand(), newImportCommand())
	addCommands(root, "Run by an agent that you have connected", newHookCommand(), newMCPCommand())
	root.AddCommand(newVersionCommand())
	return root
}

// readVariables fills each flag that was not given from PLANROOM_<NAME>. A
// hidden flag has no variable: it is how one of our processes starts another.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		name := variableOf(f.Name)
		value := os.Getenv(name)
		if _, cobras := f.Annotations[cobra.FlagSetByCobraAnnotation]; cobras || f.Hidden || f.Changed || value == "" {
			return
		}
		if flags.Set(f.Name, value) != nil {
			err = errors.Join(err, fmt.Errorf("%s must be a %s, as for --%s", name, f.Value.Type(), f.Name))
		}
	})
	return err
}

func variableOf(flag string) string {
	return "PLANROOM_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}
