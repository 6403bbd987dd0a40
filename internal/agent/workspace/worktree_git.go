package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// writeFor bounds one command that changes a repository, such as the checkout of a large repository.
const writeFor = 10 * time.Minute

// These settings name the author of a commit that has no other.
const (
	ownName  = "user.name=Planroom"
	ownEmail = "user.email=planroom@localhost"
)

// guarded is git for the commands that change the user's repository. They follow the
// user's settings, such as for line endings, except for each that names a program:
// a step may have written it, and the runner is in no sandbox.
//
// It must not be given a command that looks inside a nested repository, as
// "add" does, because git would follow that repository's settings too.
type guarded struct {
	git          git
	gitDir, tree string
	overrides    []string
	// filters has the names of those that the settings define, and which are not run.
	filters map[string]bool
}

// guarded reads the settings that hold in gitDir. tree is empty for commands that need none.
func (g git) guarded(ctx context.Context, gitDir, tree string) (guarded, error) {
	w := guarded{git: g, gitDir: gitDir, tree: tree, filters: map[string]bool{}}
	names, err := g.ask(ctx, gitDir, "config", "--includes", "--list", "--name-only", "-z")
	if err != nil {
		return w, fmt.Errorf("the repository's settings cannot be read: %w", err)
	}
	settings := []string{"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "i18n.commitEncoding=UTF-8"}
	given := setOf(fields(names))
	for name := range given {
		filter, isFilter := strings.CutPrefix(name, "filter.")
		if isFilter {
			w.filters[filter[:max(0, strings.LastIndexByte(filter, '.'))]] = true
		}
		// Since git 2.54 a setting can define a hook, which an empty event takes back.
		if isFilter || strings.HasPrefix(name, "hook.") && strings.HasSuffix(name, ".event") {
			if strings.Contains(name, "=") {
				return w, fmt.Errorf("the setting %.100q names a program, and cannot be turned off", name)
			}
			settings = append(settings, name+"=")
		}
	}
	if !given["user.name"] || !given["user.email"] {
		settings = append(settings, ownName, ownEmail)
	}
	for _, setting := range settings {
		w.overrides = append(w.overrides, "-c", setting)
	}
	return w, nil
}

// guarded returns git for the worktree, as long as that is there, and on its own branch.
func (w *Worktree) guarded(ctx context.Context) (guarded, error) {
	if err := w.Verify(); err != nil {
		return guarded{}, err
	}
	g, err := w.from.git.guarded(ctx, w.GitDir, w.top)
	if err != nil {
		return g, err
	}
	if head, _ := g.run(ctx, "", "symbolic-ref", "--quiet", "HEAD"); head != w.ref() { // it fails for a detached HEAD
		return g, cmp.Or(ctx.Err(), errors.New("the worktree is no longer on its branch, "+w.Branch))
	}
	return g, nil
}

// run gives a command its input, and returns its output without the last line break.
func (w guarded) run(ctx context.Context, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, writeFor)
	defer cancel()
	cmd := w.git.command(ctx, w.gitDir, userSettings(), slices.Concat(w.overrides, args)...)
	if w.tree != "" {
		cmd.Dir, cmd.Env = w.tree, append(cmd.Env, "GIT_WORK_TREE="+w.tree)
	}
	cmd.Stdin = strings.NewReader(input)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // a git that is killed leaves its lock files
	return output(cmd)
}

// list is run for a command that ends each item with a NUL.
func (w guarded) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := w.run(ctx, "", args...)
	return fields(out), err
}

func fields(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}

// terminated undoes [fields].
func terminated(items []string) string { return strings.Join(append(slices.Clip(items), ""), "\x00") }
