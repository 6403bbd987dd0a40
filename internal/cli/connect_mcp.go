package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"planroom/internal/agent/settings"
	"planroom/internal/agent/show"
)

// mcpConnection is what `connect mcp` was asked for.
type mcpConnection struct {
	connection
	host settings.MCPHost
}

func newConnectMCPCommand() *cobra.Command {
	var c mcpConnection
	hosts := settings.MCPHosts()
	var names []string
	for _, host := range hosts {
		names = append(names, host.Name)
	}
	cmd := &cobra.Command{
		Use:   "mcp " + strings.Join(names, "|"),
		Short: "Add Planroom's MCP server to a host's settings",
		Long: `Add "planroom mcp" to a host's settings for the current folder. Then restart the
host, and ask its model to "plan this with Planroom". The model is asked to wait
for the team, but Planroom cannot block the host's other tools.

  HOST    in the project      with --user
  claude  .mcp.json           .claude.json in ~ or $CLAUDE_CONFIG_DIR
  codex   .codex/config.toml  config.toml in ~/.codex or $CODEX_HOME
  cursor  .cursor/mcp.json    ~/.cursor/mcp.json
  vscode  .vscode/mcp.json    mcp.json of the default profile

In any other host, add a stdio server that runs "planroom mcp" in the project.

The rest of the file is kept, and no token is put in it. The entry holds the
full path of planroom, and the flags that you give here. Keep it out of version
control, and connect again, with the same flags, after moving planroom.`,
		Example: `  planroom connect mcp codex --check "make test"
  planroom connect mcp codex --remove`,
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(names, args[0]) {
				return fmt.Errorf("name one host: %s. In any other, add a stdio server that runs `planroom mcp`", strings.Join(names, ", "))
			}
			c.host = hosts[slices.Index(names, args[0])]
			return c.run(cmd)
		},
	}
	c.register(cmd)
	c.tracking.register(cmd)
	cmd.Flags().BoolVar(&c.user, "user", false, "use your own settings, which hold in every project")
	cmd.Flags().BoolVar(&c.remove, "remove", false, "take the server out again")
	return cmd
}

func (c mcpConnection) run(cmd *cobra.Command) error {
	path, file, err := c.open(c.user)
	if err != nil {
		return err
	}
	if c.remove {
		return c.disconnect(cmd.OutOrStdout(), path, file)
	}
	program, err := ownPath()
	if err != nil {
		return err
	}
	if err := cmp.Or(checkLasting(program), c.tracking.validate(cmd)); err != nil {
		return err
	}
	if c.host.Expands && strings.Contains(c.tracking.check, "${") {
		return fmt.Errorf("%s would replace ${…} in --check before any shell saw it; write $NAME, or put the command in a script", c.host.Title)
	}
	server, warning, err := c.settleServer(cmd)
	if err != nil {
		return err
	}
	changed, err := file.Add(settings.MCPServer{Program: program, Flags: c.flags(server), Env: folderVariables()})
	if err != nil {
		return err
	}
	c.explain(cmd.OutOrStdout(), path, server, changed)
	if warning != "" {
		cmd.PrintErrln("Warning:", show.Printable(warning))
	}
	return nil
}

func (c mcpConnection) open(user bool) (path string, file *settings.MCPFile, err error) {
	if path, err = c.host.Path(user); err == nil {
		file, err = settings.OpenMCP(c.host, path)
	}
	return path, file, err
}

// flags are those of `planroom mcp`.
func (c mcpConnection) flags(server string) (flags []string) {
	if server != "" {
		flags = append(flags, "--server", server)
	}
	if c.host.Workspace != "" {
		flags = append(flags, "--workspace", c.host.Workspace)
	}
	return append(flags, c.tracking.arguments()...)
}

// folderVariables are those that move Planroom's tokens, snapshots and data. Codex
// does not pass them on, and an editor that was not started from a shell lacks them.
func folderVariables() map[string]string {
	env := map[string]string{}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "PLANROOM_DATA"} {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return env
}

func (c mcpConnection) disconnect(w io.Writer, path string, file *settings.MCPFile) error {
	switch changed, err := file.Remove(); {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(w, "Removed Planroom's server from %s. Restart %s if it is running.\n", show.Printable(path), c.host.Title)
	default:
		fmt.Fprintf(w, "%s has no server of Planroom's.\n", show.Printable(path))
	}
	if otherPath, other, err := c.open(!c.user); err == nil && other.Has() {
		fmt.Fprintf(w, "It is still in %s. To remove that: %s\n", show.Printable(otherPath), c.removal(!c.user))
	}
	return nil
}

func (c mcpConnection) explain(w io.Writer, path, server string, changed bool) {
	if changed {
		fmt.Fprintf(w, "Added Planroom's server to %s. Restart %s if it is running.\n", show.Printable(path), c.host.Title)
	} else {
		fmt.Fprintf(w, "Planroom's server is in %s already.\n", show.Printable(path))
	}
	if !c.user {
		fmt.Fprintln(w, c.host.ProjectHint)
		fmt.Fprintln(w, "The entry holds no token, but names a program on this machine: keep it out of version control.")
	}
	if c.tracking.check != "" {
		fmt.Fprintf(w, "Check, before the first step and after each: %s\n", show.Printable(c.tracking.check))
	} else {
		fmt.Fprintln(w, `It runs no check. To have one after each step, connect again with --check "COMMAND".`)
	}
	files := "\n  - the files that a plan names, and a diff of each step, unless you connect with --no-diff"
	if c.tracking.noDiff {
		files = ""
	}
	fmt.Fprintf(w, `
Ask the model to "plan this with Planroom". Then this is sent to %s,
and shown to everyone who may see the session:
  - its plans, questions and accounts of each step, and any check's output%s
The model is asked to wait for the team. Planroom cannot block %s's other tools.

To undo this: %s
`, show.Printable(cmp.Or(server, "the server that you log in to")), files, c.host.Title, c.removal(c.user))
}

func (c mcpConnection) removal(user bool) string {
	if user {
		return "planroom connect mcp " + c.host.Name + " --user --remove"
	}
	return "planroom connect mcp " + c.host.Name + " --remove"
}
