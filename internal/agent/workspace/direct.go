package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"planroom/internal/agent/sandbox"
	"planroom/planmode"
)

// Direct returns the paths relative to folder, if a write to each would change only
// that file of the workspace. It returns nil if any is outside, is Planroom's own,
// is not a regular file, or is reached through a link or has another name.
func (s Store) Direct(folder string, paths []string) (relative []string) {
	resolved := sandbox.Resolve(folder)
	for _, path := range paths {
		if !readsOneWay(filepath.ToSlash(path)) {
			return nil
		}
		// The workspace itself may be known by a link, as /tmp is on macOS.
		for _, top := range []string{resolved, folder} {
			if filepath.IsAbs(path) && sandbox.Within(top, path) {
				path, _ = filepath.Rel(top, path) // Within has done the same
			}
		}
		whole := filepath.Join(resolved, path)
		own := func(dir string) bool {
			return dir != "" && sandbox.Within(sandbox.Resolve(dir), whole) && !sandbox.Within(sandbox.Resolve(dir), resolved)
		}
		if !filepath.IsLocal(path) || sandbox.Resolve(whole) != whole || !isLoneFile(whole) || own(s.Dir) || slices.ContainsFunc(s.Hidden, own) {
			return nil
		}
		relative = append(relative, planmode.ListedPath(filepath.ToSlash(filepath.Clean(path))))
	}
	if len(relative) > planmode.MaxEditedFiles {
		return nil
	}
	slices.Sort(relative)
	return slices.Compact(relative)
}

// readsOneWay reports whether every agent takes a path for the same file. Kimi Code reads a leading
// "~" as the home folder and a backslash as a slash, and cleaning "link/.." would hide the link.
func readsOneWay(path string) bool {
	return !strings.HasPrefix(path, "~") && !strings.Contains(path, `\`) && !slices.Contains(strings.Split(path, "/"), "..")
}

// isLoneFile reports whether a path is free, or is the only name of a regular file.
func isLoneFile(path string) bool {
	info, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && hasOneName(info)
}
