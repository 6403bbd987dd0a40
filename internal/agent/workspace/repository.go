package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// repository locates one of the user's repositories. It is found from the files
// alone, since its settings could point git at another work tree.
type repository struct {
	top, gitDir string
	// common holds the objects and settings, which linked worktrees share.
	common string
}

// repositoryAt returns the repository whose work tree begins at top.
func repositoryAt(top string) (repository, bool) {
	gitDir := filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(readText(gitDir), "gitdir: "); ok {
		gitDir = against(top, strings.TrimRight(target, "\r\n"))
	}
	if info, err := os.Stat(filepath.Join(gitDir, "HEAD")); err != nil || !info.Mode().IsRegular() {
		return repository{}, false
	}
	common := strings.TrimRight(readText(filepath.Join(gitDir, "commondir")), "\r\n")
	return repository{top, gitDir, against(gitDir, common)}, true
}

// repositoryAround returns the innermost repository that holds a folder.
func repositoryAround(folder string) (repository, bool) {
	for ; ; folder = filepath.Dir(folder) {
		if r, ok := repositoryAt(folder); ok || folder == filepath.Dir(folder) {
			return r, ok
		}
	}
}

// against resolves a path that may be relative to base.
func against(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// settings are those of the user's that bear on a snapshot.
type settings struct {
	excludesFile, attributesFile string
	ignoreCase                   bool
	format                       format
}

// settingsOf reads a repository's settings. Those that git rejects count as
// none, and the zero repository has only the user's global ones.
func (g git) settingsOf(ctx context.Context, r repository) settings {
	const wanted = `^(core\.(excludesfile|attributesfile|ignorecase)|extensions\.objectformat)$`
	out, err := g.ask(ctx, cmp.Or(r.gitDir, os.DevNull), "config", "-z", "--get-regexp", wanted)
	// The status is 1 when none is set.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 1 && r.gitDir != "" {
		return g.settingsOf(ctx, repository{})
	}
	home := os.Getenv("HOME")
	pathIn := func(value string) string {
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			return filepath.Join(home, rest)
		}
		return against(r.top, value)
	}
	defaults := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config"), "git")
	s := settings{excludesFile: filepath.Join(defaults, "ignore"), attributesFile: filepath.Join(defaults, "attributes"), format: formatSHA1}
	for setting := range strings.SplitSeq(out, "\x00") {
		switch name, value, hasValue := strings.Cut(setting, "\n"); name {
		case "core.excludesfile":
			s.excludesFile = pathIn(value)
		case "core.attributesfile":
			s.attributesFile = pathIn(value)
		case "core.ignorecase":
			value = strings.ToLower(value)
			s.ignoreCase = !hasValue || value == "true" || value == "yes" || value == "on" || value == "1"
		case "extensions.objectformat":
			if format(value) == formatSHA256 {
				s.format = formatSHA256
			}
		}
	}
	return s
}
