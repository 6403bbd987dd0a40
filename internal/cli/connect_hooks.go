package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/settings"
)

// hookConnection is a connection by an agent's hooks.
type hookConnection struct {
	connection
	agent    settings.Agent
	patience time.Duration
}

func newConnectHooksCommand(agent settings.Agent) *cobra.Command {
	c := hookConnection{agent: agent}
	c.words = connectWords{
		agent: agent.Name, command: "planroom connect " + agent.Command, thing: "hooks",
		already: "Planroom's hooks are in %s already.", elsewhere: "They are still in %s. To remove those: %s", noCheck: "The hooks run no check.",
	}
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
	registerPatience(cmd, &c.patience)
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
	printWarnings(cmd, append(c.conflicts(command), shortfall, warning)...)
	return nil
}

func (c hookConnection) disconnect(w io.Writer, path string, file *settings.File, command settings.Command) error {
	changed, err := file.Remove(command)
	if err != nil {
		return err
	}
	c.printRemoved(w, path, changed)
	if otherPath, other := c.otherScope(); other != nil {
		if found, _ := other.Has(command); found {
			c.printStillIn(w, otherPath)
		}
	}
	return nil
}

func (c hookConnection) explain(w io.Writer, path, server string, changed bool) {
	c.printAdded(w, path, changed, "That file is yours alone: keep it out of version control. It holds no token.")
	fmt.Fprintf(w, `
Once a conversation starts planning, this is sent to %s, and shown to
everyone who may see the session:
  - your prompts, and the model's replies and plans
  - each tool call with its input and output, which can hold file contents and secrets%s
A conversation that never plans sends nothing.

To undo this: %s
`, serverName(server), c.codeSent(), c.removal(c.user))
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
