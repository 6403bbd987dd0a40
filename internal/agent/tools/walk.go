package tools

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"planroom/internal/agent/fspath"
)

// searchTimeout ends a search, which then returns what it has found and says that it is unfinished.
const searchTimeout = 30 * time.Second

// search gathers the lines that a search of the workspace finds.
type search struct {
	root   *os.Root
	hidden folders
	// enters, if set, says whether a folder can hold anything of interest.
	enters func(dir string) bool
	visit  func(name string, entry fs.DirEntry)
	limit  int

	found int
	out   strings.Builder
	full  bool
}

// add records a result, and reports whether there was room for it.
func (s *search) add(line string) bool {
	if s.full = s.found == s.limit || s.out.Len() >= maxResult; !s.full {
		s.found++
		s.out.WriteString(strings.ToValidUTF8(line, "\uFFFD") + "\n")
	}
	return !s.full
}

// run visits the workspace's files in order of name. It follows no link, and
// leaves out .git, the hidden folders and what .gitignore files name.
func (s *search) run(ctx context.Context, env Env) (result string, err error) {
	if s.root, err = os.OpenRoot(fspath.Resolve(env.Workspace)); err != nil {
		return "", fmt.Errorf("the workspace cannot be read: %w", err)
	}
	defer func() { _ = s.root.Close() }()
	s.hidden = env.hidden()
	timed, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	s.walk(timed, ".", readIgnores(s.root, ".", ".git/info/exclude"))
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case s.full:
		fmt.Fprintf(&s.out, "[Only the first %d are shown. Narrow the pattern for the rest.]\n", s.found)
	case timed.Err() != nil:
		fmt.Fprintf(&s.out, "[The search stopped unfinished after %s. Use bash to search one folder.]\n", searchTimeout)
	case s.found == 0:
		s.out.WriteString("[No matches. Files that git ignores are not searched.]\n")
	}
	return s.out.String(), nil
}

func (s *search) walk(ctx context.Context, dir string, rules ignores) {
	if s.hidden.holds(filepath.Join(s.root.Name(), dir)) || s.enters != nil && !s.enters(dir) {
		return
	}
	rules = slices.Concat(rules, readIgnores(s.root, dir, ".gitignore"))
	entries, err := fs.ReadDir(s.root.FS(), dir)
	if err != nil {
		s.add(fmt.Sprintf("[%s cannot be listed.]", dir))
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case s.full || ctx.Err() != nil:
			return
		case entry.Name() == ".git" || rules.match(name, entry.IsDir()):
		case entry.IsDir():
			s.walk(ctx, name, rules)
		default:
			s.visit(name, entry)
		}
	}
}
