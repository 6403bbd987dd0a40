package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"os"
)

// Release gives up the worktree of a session that no longer exists. It removes
// the worktree only if the branch has every file in it, and never removes the
// branch. An error says why the worktree stays. It is then a person's to remove.
func (w *Worktree) Release(ctx context.Context) error {
	var err error
	if _, missing := os.Lstat(w.top); missing == nil {
		err = w.remove(ctx)
	}
	if ctx.Err() == nil {
		_ = os.Remove(w.recordFile()) // if not, it is released again
	}
	return err
}

func (w *Worktree) remove(ctx context.Context) error {
	g, err := w.guarded(ctx)
	if err != nil {
		return err
	}
	tracked, err := g.list(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	// git would delete ignored files without asking, and they may be the only copy of a key or a result.
	spare := setOf(append(tracked, ".git"))
	err = fs.WalkDir(os.DirFS(w.top), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !spare[path] {
			return fmt.Errorf("%q is in no commit", path)
		}
		return err
	})
	if err != nil {
		return err
	}
	// It refuses a worktree with changes, a lock or submodules.
	return w.from.locked(ctx, func() error {
		_, err := g.run(ctx, "", "worktree", "remove", w.top)
		return err
	})
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
