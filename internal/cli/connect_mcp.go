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
			c.words = connectWords{
				agent: c.host.Title, command: "planroom connect mcp " + c.host.Name, thing: "server",
				already: "Planroom's server is in %s already.", elsewhere: "It is still in %s. To remove that: %s", noCheck: "It runs no check.",
			}
			return c.run(cmd)
		},
	}
	c.register(cmd)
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
	printWarnings(cmd, warning)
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
	changed, err := file.Remove()
	if err != nil {
		return err
	}
	c.printRemoved(w, path, changed)
	if otherPath, other, err := c.open(!c.user); err == nil && other.Has() {
		c.printStillIn(w, otherPath)
	}
	return nil
}

func (c mcpConnection) explain(w io.Writer, path, server string, changed bool) {
	c.printAdded(w, path, changed, c.host.ProjectHint+"\nThe entry holds no token, but names a program on this machine: keep it out of version control.")
	fmt.Fprintf(w, `
Ask the model to "plan this with Planroom". Then this is sent to %s,
and shown to everyone who may see the session:
  - its plans, questions and accounts of each step, and any check's output%s
The model is asked to wait for the team. Planroom cannot block %s's other tools.

To undo this: %s
`, serverName(server), c.codeSent(), c.host.Title, c.removal(c.user))
}
