package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"planroom/internal/agent/claude"
	"planroom/internal/agent/codex"
	"planroom/internal/agent/doctor"
	"planroom/internal/agent/settings"
)

// exitFaults tells a fault that was found from an error of the command's own.
const exitFaults = 1

func newDoctorCommand() *cobra.Command {
	var (
		link  clientFlags
		flags agentFlags
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check this machine's set-up, and say how to mend each fault",
		Long: `Check the server, the token, a socket through any proxy, git, the sandbox, the
model, and the agents that are connected in the current folder. Give it the
flags that you give "planroom agent". It changes nothing, and spends no tokens.

Each line begins with ok, with FAULT, or with - for what is not set up or could
not be checked. It exits with 1 if there is a FAULT.

It cannot tell whether Codex trusts its hooks, or whether a host has started the
MCP server. It does not start an ACP agent, run --check, or read an
organisation's managed settings.`,
		Example: `  planroom doctor
  planroom doctor --server https://planroom.example.com --model anthropic/NAME`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			servers := &doctor.Servers{Given: doctor.Login{Server: link.server, Token: link.token}, Fallback: defaultServer}
			checks, err := doctorChecks(cmd, servers, &flags)
			if err != nil {
				return err
			}
			switch faults, err := doctor.Run(cmd.Context(), cmd.OutOrStdout(), checks...); {
			case err != nil:
				return errors.New("stopped")
			case faults > 0:
				return exitError{code: exitFaults, err: fmt.Errorf("faults to mend: %d", faults)}
			}
			fmt.Fprintln(cmd.OutOrStdout(), servers.Conclusion())
			return nil
		},
	}
	link.register(cmd)
	flags.register(cmd)
	return cmd
}

func doctorChecks(cmd *cobra.Command, servers *doctor.Servers, flags *agentFlags) ([]doctor.Check, error) {
	own, err := ownPath()
	if err != nil {
		return nil, err
	}
	at, _, refusal := flags.choose(cmd)
	if at.workspace == "" {
		return nil, refusal
	}
	at.tracking, at.secrets = flags.tracking, secretFolders()
	checks := []doctor.Check{servers.Check, doctor.Git(at.tracker()), doctor.Sandbox(at.workspace, flags.model != "")}
	switch {
	case refusal != nil:
		checks = append(checks, doctor.Flags(refusal))
	case flags.acp.command != "":
		checks = append(checks, doctor.ACP(flags.acp.command))
	default:
		e, _ := flags.endpoint() // It fails only where no model is named, since the flags were not refused.
		checks = append(checks, doctor.Model(flags.model, e.route(), e.lookUp))
	}
	variables := doctor.Login{Server: os.Getenv(variableOf("server")), Token: os.Getenv(variableOf("token"))}
	return append(checks,
		servers.Hooks(claude.Settings(), variables, own),
		servers.Hooks(codex.Settings(), doctor.Login{}, own), // see withoutVariables
		servers.MCP(settings.MCPHosts()),
	), nil
}
