package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/shell"
)

// Policy says what a command may do. Under each, it may write to its scratch
// folder and cannot read the hidden folders.
type Policy int

const (
	// Planning allows no other write, and no network.
	Planning Policy = iota
	// Working adds the workspace, the user's build caches and the network.
	Working
)

// Config describes a sandbox.
type Config struct {
	Workspace string
	// Hidden names the folders that no command may read. Those that are missing
	// are created, since only what exists can be covered.
	Hidden []string
}

// Sandbox runs commands confined. It is safe for concurrent use.
type Sandbox struct {
	workspace string
	readOnly  []string
	hidden    []string
	confine   confiner
}

// A confiner sets a script's wrapper so that it sees the given layout.
type confiner func(*shell.Script, layout) error

// layout is what one command may reach. Its paths hold no symbolic links.
type layout struct {
	workspace string
	writable  []string
	readOnly  []string
	hidden    []string
	network   bool
}

// In returns the sandbox for another workspace. Commands there can read the given
// paths wherever they lie, and can neither change nor replace them.
func (s *Sandbox) In(workspace string, readOnly ...string) *Sandbox {
	moved := &Sandbox{workspace: fspath.Resolve(workspace), hidden: s.hidden, confine: s.confine}
	for _, path := range readOnly {
		moved.readOnly = append(moved.readOnly, fspath.Resolve(path))
	}
	return moved
}

// Hidden returns the folders that commands cannot read.
func (s *Sandbox) Hidden() []string { return slices.Clone(s.hidden) }

// Run runs a script in the workspace, as [shell.Script.Run] does. It creates
// the scratch folder, which may lie inside a hidden one.
func (s *Sandbox) Run(ctx context.Context, policy Policy, scratch string, script shell.Script, out io.Writer) error {
	scratch, err := makeScratch(scratch)
	if err != nil {
		return fmt.Errorf("make the scratch folder: %w", err)
	}
	if fspath.Within(scratch, s.workspace) {
		return fmt.Errorf("the scratch folder, %s, holds the workspace", scratch)
	}
	l := layout{workspace: s.workspace, writable: []string{scratch}, readOnly: s.readOnly, network: policy == Working}
	if l.hidden, err = existing(s.hidden); err != nil {
		return err
	}
	env, shared := caches(policy, scratch)
	l.writable = append(l.writable, l.safeCaches(shared)...)
	if policy == Working {
		l.writable = append(l.writable, s.workspace)
	}
	script.Dir, script.Env = s.workspace, slices.Concat(env, script.Env)
	if err := s.confine(&script, l); err != nil {
		return err
	}
	return script.Run(ctx, out)
}

func makeScratch(dir string) (string, error) {
	if !filepath.IsAbs(dir) {
		return "", fmt.Errorf("%q is not an absolute path", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if err := os.Mkdir(filepath.Join(dir, "tmp"), 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// existing creates the hidden folders that are missing, so that what is saved
// there while a command runs is covered too. It leaves out those that this user
// can neither see nor create.
func existing(hidden []string) (paths []string, err error) {
	for _, path := range hidden {
		path = fspath.Resolve(path)
		_ = os.MkdirAll(path, 0o700) // judged by its outcome
		switch info, err := os.Stat(path); {
		case err != nil:
		case !info.IsDir():
			return nil, fmt.Errorf("%s cannot be hidden: it is not a folder", path)
		default:
			paths = append(paths, path)
		}
	}
	return paths, nil
}
