package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"planroom/internal/agent/claude"
	"planroom/internal/agent/client"
	"planroom/internal/agent/codex"
	"planroom/internal/agent/credentials"
)

// connection is what every kind of `connect` is asked for.
type connection struct {
	clientFlags
	tracking     trackingFlags
	user, remove bool
	words        connectWords
}

func (c *connection) register(cmd *cobra.Command) {
	c.clientFlags.register(cmd)
	c.tracking.register(cmd)
	cmd.Flags().BoolVar(&c.user, "user", false, "use your own settings, which hold in every project")
	cmd.Flags().BoolVar(&c.remove, "remove", false, "take Planroom out of the settings again")
}

func newConnectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "connect",
		Short: "Have the plans of an agent that you already use reviewed",
		Long: `Go on working in an agent that you already use, while the team reviews its plans
in the browser. With hooks, its tools are refused between steps. With MCP, which
any host can use, its model is only asked to wait. Use one, and not both.`,
		Example: `  planroom connect claude
  planroom connect mcp cursor --check "make test"`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name the agent: `planroom connect claude`, `planroom connect codex` or `planroom connect mcp HOST`")
		},
	}
	cmd.AddCommand(newConnectHooksCommand(claude.Settings()), newConnectHooksCommand(codex.Settings()), newConnectMCPCommand())
	return cmd
}

// settleServer returns the server that the connection is tied to, so that a later
// login cannot send a project's work elsewhere. A token that was given is
// checked, and saved where a hook or the MCP server looks for it. No server need be running otherwise.
func (c connection) settleServer(cmd *cobra.Command) (server, warning string, err error) {
	if c.token != "" {
		api, err := c.dial(cmd.Context(), false, cmd.ErrOrStderr())
		if err != nil {
			return "", "", err
		}
		return api.Server(), "", credentials.Credential{Server: api.Server(), Token: c.token}.Save()
	}
	if c.server != "" {
		if server, err = client.ServerURL(c.server); err != nil {
			return "", "", fmt.Errorf("--server: %w", err)
		}
	}
	chosen, missing := c.choose(cmd.Context())
	if missing != nil {
		warning = "no plan can be approved yet: " + missing.Error()
	}
	return cmp.Or(server, chosen.Server), warning, nil
}

var builtByGoRun = regexp.MustCompile(`/go-build\d*/`)

// checkLasting refuses a program that will be gone when an agent comes to run it.
func checkLasting(program string) error {
	if builtByGoRun.MatchString(filepath.ToSlash(program)) {
		return errors.New("this planroom is a temporary build of `go run`, which the agent would lose; install it, and connect again")
	}
	return nil
}

// ownPath returns the path of this program. It prefers the name on PATH, which is often a link that
// outlives an upgrade.
func ownPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program: %w", err)
	}
	if onPath, err := exec.LookPath("planroom"); err == nil {
		mine, _ := os.Stat(program)
		if theirs, err := os.Stat(onPath); err == nil && os.SameFile(mine, theirs) {
			return onPath, nil
		}
	}
	return program, nil
}
