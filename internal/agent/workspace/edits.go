package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"planroom/internal/agent/fspath"
	"planroom/planmode"
)

// Direct returns the paths relative to folder, if a write to each would change only
// that file of the workspace. It returns nil if any is outside, is Planroom's own,
// is not a regular file, or is reached through a link or has another name.
func (s Store) Direct(folder string, paths []string) (relative []string) {
	resolved := fspath.Resolve(folder)
	own := s.ownFolders(resolved)
	for _, path := range paths {
		if !readsOneWay(filepath.ToSlash(path)) {
			return nil
		}
		// The workspace itself may be known by a link, as /tmp is on macOS.
		for _, top := range []string{resolved, folder} {
			if filepath.IsAbs(path) && fspath.Within(top, path) {
				path, _ = filepath.Rel(top, path) // Within has done the same
			}
		}
		whole := filepath.Join(resolved, path)
		isOwn := slices.ContainsFunc(own, func(dir string) bool { return fspath.Within(dir, whole) })
		if !filepath.IsLocal(path) || isOwn || fspath.Resolve(whole) != whole || !isLoneFile(whole) {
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

// ownFolders returns Planroom's own, without links, except any that holds the whole workspace.
func (s Store) ownFolders(workspace string) (own []string) {
	for _, dir := range append([]string{s.Dir}, s.Hidden...) {
		if resolved := fspath.Resolve(dir); dir != "" && !fspath.Within(resolved, workspace) {
			own = append(own, resolved)
		}
	}
	return own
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
