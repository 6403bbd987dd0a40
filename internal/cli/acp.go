package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/acp"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

// acpFlags describe another program that does the work.
type acpFlags struct {
	command string
	idle    time.Duration
}

func (f *acpFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.command, "acp", "", "have the Agent Client Protocol agent that this `COMMAND` starts do the work, such as \"kimi acp\". No shell runs it, so nothing is expanded. It runs its own tools, with your permissions")
	cmd.Flags().DurationVar(&f.idle, "acp-idle", 30*time.Minute, "the `TIME` for which a session's ACP agent is kept running with nothing to do")
}

// choose checks the flags. A missing program is only a warning, since it can be installed later.
func (f *acpFlags) choose() (starter, error) {
	command, err := acp.ParseCommand(f.command)
	if err != nil {
		return nil, fmt.Errorf("--acp: %w", err)
	}
	if f.idle <= 0 {
		return nil, errors.New("--acp-idle must be more than zero, such as 30m")
	}
	return func(_ context.Context, at site) (hosted, error) {
		name := command.Name()
		fmt.Fprintf(at.out, "Agent: %s, working in %s\nIt runs its own tools, outside Planroom's sandbox.\n", show.Printable(name), show.Printable(at.workspace))
		if _, err := command.Locate(); err != nil {
			fmt.Fprintln(at.out, show.Printable(err.Error()))
		}
		agent, err := acp.New(acp.Config{Command: command, Idle: f.idle})
		return hosted{kind: planmode.KindACP, name: name, agent: agent, answers: true}, err
	}, nil
}
