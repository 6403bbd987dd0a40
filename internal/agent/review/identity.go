package review

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/workspace"
	"planroom/internal/textfile"
	"planroom/planmode"
)

// identify returns what a later run knows a plan's file by, even in another checkout on another
// machine: a digest of the origin and the path within its git repository, or else of its full path.
// It returns "" for a pipe or a descriptor, whose name says nothing of what comes through it. The
// branch is no part of it.
func identify(ctx context.Context, name string) string {
	full, err := filepath.Abs(name)
	if err != nil || full == "/dev/stdin" || strings.HasSuffix(filepath.Dir(full), "/fd") && (strings.HasPrefix(full, "/dev/") || strings.HasPrefix(full, "/proc/")) {
		return ""
	}
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	folder, base := filepath.Split(full)
	if w := workspace.Describe(ctx, folder); w.Repository != "" {
		return planmode.TextSum(strings.TrimSuffix(w.Repository, ".git") + "\n" + path.Join(w.Subfolder, base))
	}
	return planmode.TextSum(filepath.ToSlash(filepath.Join(fspath.Resolve(folder), base)))
}

// fileChanged reports whether the plan's file now has another text than the one that was read.
func (r *Review) fileChanged() bool {
	if r.file == "" {
		return false
	}
	now, err := textfile.ReadFile(r.name, planmode.MaxPlan)
	return err == nil && now != r.plan
}
