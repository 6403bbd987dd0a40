package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"planroom/internal/agent/client"
	"planroom/internal/agent/credentials"
	"planroom/internal/agent/runner"
	"planroom/internal/wire"
	"planroom/planmode"
)

func newUpCommand() *cobra.Command {
	var (
		flags serverFlags
		agent agentFlags
	)
	cmd := &cobra.Command{
		Use:   "up",
		Short: "Start a server, and a runner for the current folder",
		Long: `Start a server, and a runner that works in the current folder. Open the link
that it prints to sign in. Ctrl-C stops both.

Sessions go to the model that --model names, or to the program that --acp
starts. With or without those there is Runbook, which takes a plan that you
write, and runs the sh and bash blocks of the steps that are approved.

What each step changes, and the files that a plan names, are shown to everyone
who may see the session, unless you give --no-diff.`,
		Example: `  planroom up
  planroom up --model anthropic/NAME --check "make test"
  planroom up --acp "kimi acp" --worktree
  planroom up --lan`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// First, or a start that is bound to fail would point review away from a running up.
			at, start, err := agent.choose(cmd)
			if err != nil {
				return err
			}
			return flags.serve(cmd, func(ctx context.Context, s started) error {
				dir, err := flags.folder()
				if err != nil {
					return err
				}
				token, err := s.runnerToken(ctx, dir)
				if err != nil {
					return fmt.Errorf("the runner's token: %w", err)
				}
				if err := credentials.SaveLocal(s.local.String(), token); err != nil {
					s.log.Warn("`planroom review` will need --server and --token", "error", err)
				}
				at.secrets = secretFolders(dir)
				return s.host(ctx, token, at, start)
			})
		},
	}
	flags.register(cmd)
	agent.register(cmd)
	return cmd
}

// host runs an agent beside the server, whose log it shares, until ctx ends.
// Runbook is always there too, because the example needs it.
func (s *started) host(ctx context.Context, token string, at site, start starter) error {
	c, err := client.New(s.local.String(), token)
	if err != nil {
		return err
	}
	c.OnLink = func(err error) {
		if err != nil {
			s.log.Warn("the runner is waiting for the server", "error", err)
		}
	}
	agent, err := start(ctx, at)
	if err != nil {
		return err
	}
	describeTracking(at.out, at.tracker())
	configs := []runner.Config{agent.config(c, "up", at, s.log)}
	if agent.kind != planmode.KindRunbook {
		configs = append(configs, hostRunbook(at).config(c, "up", at, s.log))
	}
	// Announcing waits for the runners, so that the example works at once.
	err = runAll(ctx, configs, func() { s.announce(at.out) })
	if _, refusal := s.accounts.Authenticate(ctx, token); err != nil && planmode.CodeOf(refusal) == wire.CodeUnauthorized {
		// Revoking one runner must not take the server from the whole team.
		s.log.Warn("the runner's token was revoked; the server goes on without it until it is restarted")
		<-ctx.Done()
		return nil
	}
	return err
}

// runnerToken returns the agent token of the built-in runner. It is kept in dir,
// because only that token can take up the runner's sessions after a restart.
func (s *started) runnerToken(ctx context.Context, dir string) (string, error) {
	path := filepath.Join(dir, "runner-token")
	if saved, err := os.ReadFile(path); err == nil {
		token := strings.TrimSpace(string(saved))
		identity, err := s.accounts.Authenticate(ctx, token)
		if err == nil && identity.Kind == wire.AgentToken {
			return token, nil
		}
		if err != nil && planmode.CodeOf(err) == "" {
			return "", err
		}
	}
	token, err := s.accounts.NewToken(ctx, s.admin.ID, wire.AgentToken, "Local agent")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return token.Token, os.WriteFile(path, []byte(token.Token+"\n"), 0o600)
}
