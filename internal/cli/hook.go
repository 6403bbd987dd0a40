package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/claude"
	"planroom/internal/agent/client"
	"planroom/internal/agent/codex"
	"planroom/internal/agent/terminal"
)

const defaultPatience = 10 * time.Second

func newHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer the hooks of Claude Code or Codex",
		Args:  cobra.NoArgs,
		// Help would exit 0, which a hook's caller takes for consent.
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name the agent: `planroom hook claude` or `planroom hook codex`")
		},
	}
	cmd.AddCommand(newAgentHookCommand(claude.Agent(stopBlockCap()), os.Getenv("CLAUDE_PROJECT_DIR")))
	cmd.AddCommand(withoutVariables(newAgentHookCommand(codex.Agent(), "")))
	return cmd
}

// newAgentHookCommand answers an agent's hooks. workspace is empty if only the events say where it works.
func newAgentHookCommand(agent terminal.Agent, workspace string) *cobra.Command {
	var (
		flags    clientFlags
		tracking trackingFlags
		hook     = terminal.Hook{Agent: agent}
		watch    string
	)
	cmd := &cobra.Command{
		Use:   agent.Command,
		Short: "Answer one of " + agent.Name + "'s hook events",
		Long: fmt.Sprintf(`%s runs this, once "planroom connect %s" has set it up.
It reads an event on standard input, and writes the reply on standard output.
Exit status 2 blocks the plan or the tool, and standard error says why.`, agent.Name, agent.Command),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := tracking.validate(cmd); err != nil {
				return err
			}
			hook.Dir, hook.Progress, hook.Dial = hookStateDir(agent.Command), cmd.ErrOrStderr(), flags.resume
			hook.Detach = func(card string) error { return flags.detachWatcher(agent.Command, card) }
			hook.Steps = tracking.tracker(workspace, secretFolders())
			if watch != "" {
				return hook.Watch(cmd.Context(), watch)
			}
			return hook.Answer(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	flags.register(cmd)
	tracking.register(cmd)
	registerPatience(cmd, &hook.Patience)
	cmd.Flags().StringVar(&watch, "watch-card", "", "take down the `CARD` of a hook, if that is killed")
	cmd.Flags().Lookup("watch-card").Hidden = true
	return cmd
}

func registerPatience(cmd *cobra.Command, patience *time.Duration) {
	cmd.Flags().DurationVar(patience, "patience", defaultPatience, "the `TIME` for which the server may be away before a plan or a tool is blocked")
}

// withoutVariables makes a hook ignore PLANROOM_ variables. Codex runs every terminal's hooks in one
// daemon, with the variables of the first: another project's check, or another server's token.
func withoutVariables(hook *cobra.Command) *cobra.Command {
	hook.Long += "\n\nIt takes no flag from a PLANROOM_ variable, so give them to connect."
	hook.Annotations = map[string]string{readsNoVariables: "true"}
	hook.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("watch-card") {
			return readVariables(cmd.Flags()) // which its hook has set
		}
		return nil
	}
	return hook
}

// hookStateDir returns the folder for an agent's conversations. It is not under the cache, since
// losing it would lift the gate on a running plan.
func hookStateDir(agent string) string {
	if config, err := os.UserConfigDir(); err == nil {
		return filepath.Join(config, "planroom", agent)
	}
	return filepath.Join(os.TempDir(), "planroom-"+agent+"-"+strconv.Itoa(os.Getuid()))
}

func stopBlockCap() int {
	if limit, err := strconv.Atoi(os.Getenv("CLAUDE_CODE_STOP_HOOK_BLOCK_CAP")); err == nil && limit > 0 {
		return limit
	}
	return claude.DefaultBlockCap
}

// resume returns a client without asking the server anything. Unless the flags
// say otherwise, a conversation stays with its server through later logins.
func (f *clientFlags) resume(ctx context.Context, server string) (*client.Client, error) {
	flags := *f
	if flags == (clientFlags{}) {
		flags.server = server
	}
	chosen, err := flags.choose(ctx)
	if err != nil {
		return nil, err
	}
	return client.New(chosen.Server, chosen.Token)
}

func (f *clientFlags) detachWatcher(agent, card string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PLANROOM_") })
	env = append(env, "PLANROOM_SERVER="+f.server, "PLANROOM_TOKEN="+f.token)
	return detach(env, self, "hook", agent, "--watch-card", card)
}
