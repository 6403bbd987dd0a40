package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/workspace"
)

// worktreeFlags say whether each session gets a worktree of its own.
type worktreeFlags struct {
	on    bool
	setup string
}

func (f *worktreeFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "worktree", false, "give each session a git worktree and a branch of its own, from your last commit, and commit each completed step there")
	cmd.Flags().StringVar(&f.setup, "worktree-setup", "", "a `COMMAND` to run once in each new worktree, with no sandbox, such as \"npm ci\"")
}

// apply checks the flags, and returns the site that they make of at.
func (f *worktreeFlags) apply(cmd *cobra.Command, at site) (site, error) {
	setup := strings.TrimSpace(f.setup)
	switch given := cmd.Flags().Changed("worktree-setup"); {
	case given && !f.on:
		return at, errors.New("--worktree-setup runs in a session's own worktree; add --worktree")
	case given && setup == "":
		return at, errors.New(`--worktree-setup needs a command, such as "npm ci"`)
	case !f.on:
		return at, nil
	}
	at, err := at.inWorktrees(cmd.Context(), setup)
	if err != nil {
		return at, fmt.Errorf("--worktree: %w", err)
	}
	return at, nil
}

// inWorktrees returns the site with a worktree for each session, in which setup runs first unless it is empty.
func (s site) inWorktrees(ctx context.Context, setup string) (site, error) {
	dir, err := worktreeDir()
	if err != nil {
		return s, err
	}
	s.worktrees, err = workspace.NewWorktrees(ctx, dir, s.workspace)
	s.worktreeSetup = setup
	return s, err
}

// worktreeDir returns the folder for worktrees. It is not in the cache, since a worktree may hold
// the only copy of someone's work, nor in the data folder, which is hidden from agents.
func worktreeDir() (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is no home folder to keep worktrees in; set XDG_STATE_HOME")
		}
		state = filepath.Join(home, ".local", "state")
	}
	return fspath.Resolve(filepath.Join(state, "planroom", "worktrees")), nil
}
