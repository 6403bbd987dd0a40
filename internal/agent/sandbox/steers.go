package sandbox

import (
	"os"
	"path/filepath"

	"planroom/internal/agent/fspath"
)

// steers reports whether a write in dir could change where path leads: whether
// any name on the way, through every link, is looked up there.
func steers(dir, path string, links int) bool {
	parent := filepath.Dir(path)
	if parent == path {
		return false
	}
	folder := fspath.Resolve(parent)
	if fspath.Within(dir, folder) || steers(dir, parent, links) {
		return true
	}
	target, err := os.Readlink(path)
	if err != nil {
		return false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(folder, target)
	}
	return links == 0 || steers(dir, filepath.Clean(target), links-1)
}
