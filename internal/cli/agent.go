package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"planroom/internal/agent/runner"
)

func newAgentCommand() *cobra.Command {
	var (
		link  clientFlags
		flags agentFlags
	)
	cmd := &cobra.Command{
		Use:   "agent",
		Short: "Run an agent in a folder, for a server elsewhere",
		Long: `Connect a runner to a server, after "planroom login". The runner works in the
current folder, and model keys stay with it.

Sessions go to the model that --model names, or to the program that --acp
starts. With neither they go to Runbook, which takes a plan that you write, and
runs the sh and bash blocks of the steps that are approved.

A runner is known by its token, machine, folder and kind of agent. Start it with
the same ones to take up its sessions again.`,
		Example: `  planroom agent --model anthropic/NAME --check "make test"
  planroom agent --acp "kimi acp" --worktree --worktree-setup "npm ci"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			at, start, err := flags.choose(cmd)
			if err != nil {
				return err
			}
			c, err := link.dial(ctx, true, cmd.ErrOrStderr())
			if err == nil {
				err = c.RequireSockets(ctx)
			}
			if err != nil {
				return unlessStopped(ctx, err)
			}
			at.secrets = secretFolders()
			agent, err := start(ctx, at)
			if err != nil {
				return err
			}
			describeTracking(at.out, at.tracker())
			// One token may be on several machines, each with the same folder.
			cfg := agent.config(c, "agent-"+fingerprint(hostname()), at, terminalLog(cmd.ErrOrStderr()))
			return runAll(ctx, []runner.Config{cfg}, func() {
				fmt.Fprintf(at.out, "%s is ready for sessions at %s\n", agent.name, c.Server())
			})
		},
	}
	link.register(cmd)
	flags.register(cmd)
	return cmd
}

// agentFlags describe a runner.
type agentFlags struct {
	modelFlags
	acp       acpFlags
	tracking  trackingFlags
	worktree  worktreeFlags
	workspace string
}

func (f *agentFlags) register(cmd *cobra.Command) {
	f.modelFlags.register(cmd)
	f.acp.register(cmd)
	f.tracking.register(cmd)
	f.worktree.register(cmd)
	cmd.Flags().StringVar(&f.workspace, "workspace", "", "the `DIR` in which the agent works (default: the current folder)")
}

// choose checks the flags, and picks the kind of agent. It changes nothing.
func (f *agentFlags) choose(cmd *cobra.Command) (at site, start starter, err error) {
	at.out = cmd.OutOrStdout()
	if at.workspace, err = resolveWorkspace(f.workspace); err != nil {
		return at, nil, err
	}
	if err := f.tracking.validate(cmd); err != nil {
		return at, nil, err
	}
	at.tracking = f.tracking
	if at, err = f.worktree.apply(cmd, at); err != nil {
		return at, nil, err
	}
	given := cmd.Flags().Changed
	switch {
	case given("plan-prompt") && f.planPrompt == "":
		err = errors.New("--plan-prompt needs the name of a file")
	case given("model") && given("acp"):
		err = errors.New("--model and --acp each name the agent; give one of them")
	case given("acp-idle") && !given("acp"):
		err = errors.New(`--acp-idle is for an ACP agent; add --acp "COMMAND"`)
	case given("model"):
		start, err = f.modelFlags.choose()
	case given("plan-prompt"), given("model-context"), given("model-api"):
		err = errors.New("--plan-prompt, --model-context and --model-api are for a model; add --model anthropic/NAME or --model openai/NAME")
	case given("acp"):
		start, err = f.acp.choose()
	default:
		start = func(_ context.Context, at site) (hosted, error) {
			suggestModel(at.out)
			return hostRunbook(at), nil
		}
	}
	return at, start, err
}

func hostname() string {
	name, _ := os.Hostname() // empty if it fails
	return cmp.Or(name, "this machine")
}

// unlessStopped drops an error that only comes of being asked to stop.
func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
