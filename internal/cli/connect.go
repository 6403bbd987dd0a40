package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/claude"
	"planroom/internal/agent/client"
	"planroom/internal/agent/codex"
	"planroom/internal/agent/credentials"
	"planroom/internal/agent/settings"
	"planroom/internal/agent/show"
)

// connection is what every kind of `connect` is asked for.
type connection struct {
	clientFlags
	tracking     trackingFlags
	user, remove bool
}

// hookConnection is a connection by an agent's hooks.
type hookConnection struct {
	connection
	agent    settings.Agent
	patience time.Duration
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

func newConnectHooksCommand(agent settings.Agent) *cobra.Command {
	c := hookConnection{agent: agent}
	cmd := &cobra.Command{
		Use:   agent.Command,
		Short: "Add Planroom's hooks to " + agent.Name + "'s settings",
		Long: fmt.Sprintf(`Add Planroom's hooks to %s's settings, so that its plans wait for
review and run one step at a time. This needs version %s or later.

  in the project  %s/%s
  with --user     %s in ~/%[3]s or $%[6]s

The rest of the file is kept, and no token is put in it.

Once a conversation plans, the server gets its prompts, replies and tool calls,
with the contents of files that it reads. Unless you give --no-diff, it also
gets the files that a plan names, and each step's diff.

The hooks hold the full path of planroom, and the flags that you give here. Keep
the file out of version control, and connect again, with the same flags, after
moving or upgrading planroom.`, agent.Name, agent.Since, agent.Folder, agent.ProjectFile, agent.UserFile, agent.FolderVariable),
		Example: fmt.Sprintf(`  planroom connect %s --check "make test"
  planroom connect %[1]s --remove`, agent.Command),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd) },
	}
	c.register(cmd)
	c.tracking.register(cmd)
	registerPatience(cmd, &c.patience)
	cmd.Flags().BoolVar(&c.user, "user", false, "use your own settings, which hold in every project")
	cmd.Flags().BoolVar(&c.remove, "remove", false, "take the hooks out again")
	return cmd
}

func (c hookConnection) run(cmd *cobra.Command) error {
	path, err := c.agent.Path(c.user)
	if err != nil {
		return err
	}
	file, err := settings.Open(path)
	if err != nil {
		return err
	}
	command := settings.Command{Agent: c.agent}
	if command.Program, err = ownPath(); err != nil {
		return err
	}
	if c.remove {
		return c.disconnect(cmd.OutOrStdout(), path, file, command)
	}
	if err := cmp.Or(checkLasting(command.Program), c.tracking.validate(cmd)); err != nil {
		return err
	}
	if c.patience <= 0 {
		return errors.New("--patience must be more than zero, such as 30s")
	}
	if command.Flags = c.tracking.arguments(); c.patience != defaultPatience {
		command.Flags = append(command.Flags, "--patience", c.patience.String())
	}
	var warning string
	if command.Server, warning, err = c.settleServer(cmd); err != nil {
		return err
	}
	changed, err := file.Add(command)
	if err != nil {
		return err
	}
	c.explain(cmd.OutOrStdout(), path, command.Server, changed)
	_, shortfall := c.agent.Installed(cmd.Context())
	for _, warning := range append(c.conflicts(command), shortfall, warning) {
		if warning != "" {
			cmd.PrintErrln("Warning:", show.Printable(warning))
		}
	}
	return nil
}

func (c hookConnection) disconnect(w io.Writer, path string, file *settings.File, command settings.Command) error {
	changed, err := file.Remove(command)
	switch {
	case err != nil:
		return err
	case changed:
		fmt.Fprintf(w, "Removed Planroom's hooks from %s. Restart %s if it is running.\n", show.Printable(path), c.agent.Name)
	default:
		fmt.Fprintf(w, "%s has no hooks of Planroom's.\n", show.Printable(path))
	}
	if otherPath, other := c.otherScope(); other != nil {
		if found, _ := other.Has(command); found {
			fmt.Fprintf(w, "They are still in %s. To remove those: %s\n", show.Printable(otherPath), c.removal(!c.user))
		}
	}
	return nil
}

// settleServer returns the server that the hooks are tied to, so that a later
// login cannot send a project's work elsewhere. A token that was given is
// checked, and saved where the hook looks for it. No server need be running otherwise.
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

func (c hookConnection) explain(w io.Writer, path, server string, changed bool) {
	if changed {
		fmt.Fprintf(w, "Added Planroom's hooks to %s. Restart %s if it is running.\n", show.Printable(path), c.agent.Name)
	} else {
		fmt.Fprintf(w, "Planroom's hooks are in %s already.\n", show.Printable(path))
	}
	if !c.user {
		fmt.Fprintln(w, "That file is yours alone: keep it out of version control. It holds no token.")
	}
	diffs := "\n  - a diff of the files that each step changes, unless you connect with --no-diff"
	if c.tracking.noDiff {
		diffs = ""
	}
	if c.tracking.check != "" {
		fmt.Fprintf(w, "Check, before the first step and after each: %s\n", show.Printable(c.tracking.check))
	} else {
		fmt.Fprintln(w, `The hooks run no check. To have one after each step, connect again with --check "COMMAND".`)
	}
	fmt.Fprintf(w, `
Once a conversation starts planning, this is sent to %s, and shown to
everyone who may see the session:
  - your prompts, and the model's replies and plans
  - each tool call with its input and output, which can hold file contents and secrets%s
A conversation that never plans sends nothing.

To undo this: %s
`, show.Printable(cmp.Or(server, "the server that you log in to")), diffs, c.removal(c.user))
	if c.agent.Advice != "" {
		fmt.Fprintf(w, "\n%s\n", c.agent.Advice)
	}
}

// conflicts tells of settings that would keep the hooks from working.
func (c hookConnection) conflicts(command settings.Command) (warnings []string) {
	for _, path := range c.agent.InForce() {
		if file, err := settings.Open(path); err == nil && file.Hindrance(c.agent) != "" {
			warnings = append(warnings, path+" "+file.Hindrance(c.agent)+", and then no plan waits for review")
		}
	}
	if otherPath, other := c.otherScope(); other != nil {
		if _, differs := other.Has(command); differs {
			warnings = append(warnings, fmt.Sprintf("%s has hooks for another planroom, server or check, and both sets would run; remove those with `%s`",
				otherPath, c.removal(!c.user)))
		}
	}
	return warnings
}

// otherScope returns the settings that were not asked for, or nil if they cannot be read.
func (c hookConnection) otherScope() (string, *settings.File) {
	path, err := c.agent.Path(!c.user)
	if err != nil {
		return "", nil
	}
	file, _ := settings.Open(path)
	return path, file
}

func (c hookConnection) removal(user bool) string {
	if user {
		return "planroom connect " + c.agent.Command + " --user --remove"
	}
	return "planroom connect " + c.agent.Command + " --remove"
}

var builtByGoRun = regexp.MustCompile(`/go-build\d*/`)

// checkLasting refuses a program that will be gone when an agent comes to run it.
func checkLasting(program string) error {
	if builtByGoRun.MatchString(filepath.ToSlash(program)) {
		return errors.New("this planroom is a temporary build of `go run`, which the agent would lose; install it, and connect again")
	}
	return nil
}

// ownPath prefers the name on PATH, which is often a link that outlives an upgrade.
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
