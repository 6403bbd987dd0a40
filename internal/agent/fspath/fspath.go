// Package fspath says where a path leads, and whether that is inside a folder.
package fspath

import (
	"os"
	"path/filepath"
)

// MaxLinks is how many links Linux follows in one path.
const MaxLinks = 40

// Within reports whether path is dir or lies under it, judging by names alone.
func Within(dir, path string) bool {
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}

// Resolve returns where a path leads, as an absolute path without symbolic
// links, even if its end does not exist yet. Only a loop leaves a link in it.
func Resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	links := MaxLinks
	return resolve(path, &links)
}

func resolve(path string, links *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	dir = resolve(dir, links)
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *links == 0 {
		return path
	}
	*links--
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return resolve(filepath.Clean(target), links)
}
