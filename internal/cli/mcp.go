package cli

import (
	"os"
	"path/filepath"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"planroom/internal/agent/credentials"
	"planroom/internal/agent/mcp"
)

func newMCPCommand() *cobra.Command {
	var (
		flags    clientFlags
		tracking trackingFlags
		folder   string
		config   mcp.Config
	)
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve Planroom's tools to an MCP host",
		Long: `An MCP host runs this, once "planroom connect mcp HOST" has set it up. It speaks
the Model Context Protocol on standard input and output, and ends when its input
does. Its tools are submit_plan, next_step, finish_step, ask_team,
answer_question and wait.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := tracking.validate(cmd); err != nil {
				return err
			}
			folder, err := resolveWorkspace(folder)
			if err != nil {
				return err
			}
			tokens, err := credentials.Dir()
			if err != nil {
				return err
			}
			config.Version, config.Dial, config.Dir = version(), flags.resume, filepath.Join(filepath.Dir(tokens), "mcp")
			config.Steps = tracking.tracker(folder, secretFolders(config.Dir))
			if isatty.IsTerminal(os.Stdin.Fd()) {
				cmd.PrintErrln("This waits for an MCP host on standard input. To set one up, press Ctrl-C and run `planroom connect mcp HOST`.")
			}
			return mcp.Serve(cmd.Context(), config, os.Stdin, os.Stdout)
		},
	}
	flags.register(cmd)
	tracking.register(cmd)
	cmd.Flags().StringVar(&folder, "workspace", ".", "the `DIR` that the host's model works in")
	// Tests shorten these.
	cmd.Flags().DurationVar(&config.Wait, "wait", mcp.MaxWait, "how long a call waits before it says pending")
	cmd.Flags().DurationVar(&config.Patience, "patience", defaultPatience, "how long the server may be away before a call fails")
	cmd.Flags().Lookup("wait").Hidden, cmd.Flags().Lookup("patience").Hidden = true, true
	return cmd
}
