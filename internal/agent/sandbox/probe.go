package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/shell"
)

const probeTimeout = 20 * time.Second

// ErrNotInstalled says that Linux's sandbox lacks its program.
var ErrNotInstalled = errors.New("bubblewrap is not installed (no bwrap on PATH)")

// Probe returns this system's sandbox, once a harmless command has succeeded in
// it and a write has failed. The error tells a person why there is none.
func Probe(ctx context.Context, cfg Config) (*Sandbox, error) {
	confine, err := find(fspath.Resolve(cfg.Workspace))
	if err != nil {
		return nil, err
	}
	s := &Sandbox{workspace: fspath.Resolve(cfg.Workspace), confine: confine}
	for _, dir := range cfg.Hidden {
		if dir == "" {
			continue
		}
		if dir = fspath.Resolve(dir); fspath.Within(dir, s.workspace) {
			return nil, fmt.Errorf("the workspace lies in %s, which commands must not read", dir)
		}
		s.hidden = append(s.hidden, dir)
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if err := s.verify(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func find(workspace string) (confiner, error) {
	switch runtime.GOOS {
	case "linux":
		// A command could have left its own in the workspace, as in .venv/bin.
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			program, err := exec.LookPath(filepath.Join(dir, "bwrap"))
			if err == nil && filepath.IsAbs(dir) && !steers(workspace, program, fspath.MaxLinks) {
				return bubblewrap(program), nil
			}
		}
		return nil, ErrNotInstalled
	case "darwin":
		return seatbelt, nil
	}
	return nil, fmt.Errorf("there is no sandbox for %s", runtime.GOOS)
}

// verify aims its write at a stand-in for the workspace, so that a sandbox that
// does not hold leaves no mark on the real one.
func (s *Sandbox) verify(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "planroom-probe-")
	if err != nil {
		return fmt.Errorf("the sandbox cannot be tried: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	standIn := &Sandbox{workspace: filepath.Join(fspath.Resolve(dir), "workspace"), confine: s.confine}
	if err := os.Mkdir(standIn.workspace, 0o700); err != nil {
		return fmt.Errorf("the sandbox cannot be tried: %w", err)
	}
	const script = `: >"$SCRATCH/allowed"; if [ "$WRITE" ]; then (: >written) || :; fi; echo ran`
	for box, write := range map[*Sandbox]string{s: "", standIn: "yes"} {
		var out strings.Builder
		err := box.Run(ctx, Planning, filepath.Join(dir, "scratch"), shell.Script{Shell: "sh", Text: script, Env: []string{"WRITE=" + write}}, &out)
		said := strings.TrimSpace(out.String())
		if err != nil {
			return fmt.Errorf("the sandbox cannot start a command (%w): %s%s", err, said, remedyFor(said))
		}
		if !strings.HasSuffix(said, "ran") {
			return errors.New("the sandbox did not run the command that it was given")
		}
	}
	if _, err := os.Lstat(filepath.Join(standIn.workspace, "written")); !errors.Is(err, os.ErrNotExist) {
		return errors.New("the sandbox did not stop a write to a read-only folder")
	}
	return nil
}
