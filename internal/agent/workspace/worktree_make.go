package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
)

const (
	branchFolder = "planroom"
	maxSlug      = 40
	shortID      = 8
)

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func branchName(title, session string) string {
	slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(title), "-"), "-")
	slug = strings.TrimSuffix(slug[:min(len(slug), maxSlug)], "-")
	return branchFolder + "/" + cmp.Or(slug, "session") + "-" + session[:shortID]
}

// base returns the commit at which a new branch would begin.
func (ws *Worktrees) base(ctx context.Context) (string, error) {
	ask := func(args ...string) (string, error) { return ws.git.ask(ctx, ws.checkout.gitDir, args...) }
	if _, err := ws.git.guarded(ctx, ws.checkout.gitDir, ""); err != nil {
		return "", err
	}
	commit, err := ask("rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository at %s has no commit for a branch to begin at", ws.checkout.top)
	}
	if ws.sub != "." {
		if kind, _ := ask("cat-file", "-t", commit+":"+filepath.ToSlash(ws.sub)); kind != "tree" {
			return "", fmt.Errorf("the folder %s is not in the checkout's last commit, so no worktree would have it", ws.sub)
		}
	}
	if _, err := ask("show-ref", "--verify", "refs/heads/"+branchFolder); err == nil {
		return "", fmt.Errorf("the repository has a branch named %s, so git allows none named %[1]s/…; rename it", branchFolder)
	}
	return commit, nil
}

// Make creates the branch, at the checkout's HEAD, and checks it out. It takes up
// where an earlier call was cut short, and does nothing after one that was not.
func (w *Worktree) Make(ctx context.Context, runner, title string) error {
	if w.GitDir != "" {
		return nil
	}
	if err := os.MkdirAll(w.from.dir, 0o700); err != nil {
		return because("the folder for worktrees cannot be made", err)
	}
	if w.Branch == "" {
		base, err := w.from.base(ctx)
		if err != nil {
			return err
		}
		w.record = record{Runner: runner, Branch: branchName(title, filepath.Base(w.top)), Base: base}
		if err := w.save(); err != nil {
			return err
		}
	}
	if err := w.from.locked(ctx, func() error { return w.add(ctx) }); err != nil {
		return err
	}
	made, found := repositoryAt(w.top)
	if !found {
		return errors.New("git made no worktree")
	}
	g, err := w.from.git.guarded(ctx, made.gitDir, w.top)
	if err != nil {
		return err
	}
	if _, err := g.run(ctx, "", "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"); err != nil {
		return err
	}
	w.GitDir = made.gitDir
	return w.save()
}

// add registers the worktree without its files, whose checkout needs the worktree's own settings, and no lock.
func (w *Worktree) add(ctx context.Context) error {
	if _, added := repositoryAt(w.top); added {
		return nil
	}
	g, err := w.from.git.guarded(ctx, w.from.checkout.gitDir, "")
	if err != nil {
		return err
	}
	if _, err := g.run(ctx, "", "show-ref", "--verify", w.ref()); err != nil {
		if _, err := g.run(ctx, "", "branch", "--no-track", w.Branch, w.Base); err != nil {
			return err
		}
	}
	_, err = g.run(ctx, "", "worktree", "add", "--quiet", "--no-checkout", w.top, w.Branch)
	return err
}

func (w *Worktree) ref() string { return "refs/heads/" + w.Branch }

// locked changes the repository's list of worktrees, one change at a time:
// git fails when it reads an entry that another git is still writing.
func (ws *Worktrees) locked(ctx context.Context, change func() error) error {
	lock := flock.New(filepath.Join(ws.dir, lockName))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return because("the folder for worktrees cannot be locked", err)
	}
	defer unlock(lock)
	return change()
}

// MarkReady records that the worktree has been set up.
func (w *Worktree) MarkReady() error {
	w.Ready = true
	return w.save()
}
