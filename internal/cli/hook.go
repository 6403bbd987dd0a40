package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/claude"
	"planroom/internal/agent/client"
)

func newHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer another agent's hooks",
		Args:  cobra.NoArgs,
		// Help would exit 0, which a hook's caller takes for consent.
		RunE: func(*cobra.Command, []string) error { return errors.New("name the agent: planroom hook claude") },
	}
	cmd.AddCommand(newClaudeHookCommand())
	return cmd
}

func newClaudeHookCommand() *cobra.Command {
	var (
		flags    clientFlags
		tracking trackingFlags
		hook     claude.Hook
		watch    string
	)
	cmd := &cobra.Command{
		Use:   "claude",
		Short: "Answer one of Claude Code's hook events",
		Long: `Claude Code runs this, once "planroom connect claude" has set it up. It reads an
event on standard input, and writes the reply on standard output. Exit status 2
blocks the plan or the tool, and standard error says why.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := tracking.validate(cmd); err != nil {
				return err
			}
			hook.Dir, hook.BlockCap, hook.Progress = claudeStateDir(), stopBlockCap(), cmd.ErrOrStderr()
			hook.Dial, hook.Detach = flags.resume, flags.detachWatcher
			hook.Steps = tracking.tracker(os.Getenv("CLAUDE_PROJECT_DIR"), secretFolders())
			if watch != "" {
				return hook.Watch(cmd.Context(), watch)
			}
			return hook.Answer(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	flags.register(cmd)
	tracking.register(cmd)
	cmd.Flags().DurationVar(&hook.Patience, "patience", 10*time.Second, "how long the server may be away before a plan or a tool is blocked")
	cmd.Flags().StringVar(&watch, "watch-card", "", "take down the `CARD` of a hook, if that is killed")
	cmd.Flags().Lookup("watch-card").Hidden = true
	return cmd
}

// claudeStateDir is not under the cache, since losing it would lift the gate on a running plan.
func claudeStateDir() string {
	if config, err := os.UserConfigDir(); err == nil {
		return filepath.Join(config, "planroom", "claude")
	}
	return filepath.Join(os.TempDir(), "planroom-claude-"+strconv.Itoa(os.Getuid()))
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

func (f *clientFlags) detachWatcher(card string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	env := append(os.Environ(), "PLANROOM_SERVER="+f.server, "PLANROOM_TOKEN="+f.token)
	return detach(env, self, "hook", "claude", "--watch-card", card)
}
