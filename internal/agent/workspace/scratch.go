package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// Scratch keeps in dir a repository whose one commit holds files, and returns where a session
// can work on them: in a worktree, or on a machine without git in a plain folder.
func Scratch(ctx context.Context, dir string, files fs.FS, session string) (*Worktrees, string, error) {
	g, noGit := findGit(dir)
	if noGit != nil {
		folder := filepath.Join(dir, "copies", filepath.Base(session))
		return nil, folder, copyOnce(folder, files, func(string) error { return nil })
	}
	folder := filepath.Join(dir, "scratch")
	if err := copyOnce(folder, files, func(top string) error { return g.commitAll(ctx, top) }); err != nil {
		return nil, "", err
	}
	ws, err := NewWorktrees(ctx, filepath.Join(dir, "worktrees"), folder)
	return ws, folder, err
}

// copyOnce makes a folder whole or not at all, unless it is there. Several processes may try at once.
func copyOnce(folder string, files fs.FS, finish func(draft string) error) error {
	made := func() bool { _, err := os.Lstat(folder); return err == nil }
	if made() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	if err := os.CopyFS(draft, files); err != nil {
		return err
	}
	if err := finish(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); err != nil && !made() {
		return err
	}
	return nil
}

// commitAll turns a folder into a repository, with settings that outweigh those
// of the user's that would convert its files or ignore some.
func (g git) commitAll(ctx context.Context, top string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"config", "core.autocrlf", "false"},
		{"config", "core.attributesFile", os.DevNull},
		{"config", "core.excludesFile", os.DevNull},
		{"add", "--all"},
		{"-c", ownName, "-c", ownEmail, "commit", "--quiet", "--message=Begin"},
	} {
		cmd := g.command(ctx, filepath.Join(top, ".git"), []string{"GIT_CONFIG_NOSYSTEM=1"}, args...)
		cmd.Dir = top
		if _, err := output(cmd); err != nil {
			return err
		}
	}
	return nil
}
