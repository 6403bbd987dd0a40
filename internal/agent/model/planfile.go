package model

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"planroom/planmode"
)

const planName = "plan.md"

// planFile is the path of the one file that can be written while planning. It
// is a working copy: the plan that counts is in the log.
type planFile string

// planFile returns the path of the session's plan file, which need not exist.
func (s *session) planFile() planFile { return planFile(filepath.Join(s.folder(), planName)) }

// folder opens the file's folder, so that no link can lead out of it.
func (f planFile) folder() (*os.Root, error) {
	dir := filepath.Dir(string(f))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the plan file's folder: %w", err)
	}
	return os.OpenRoot(dir)
}

func (f planFile) read() (string, error) {
	root, err := f.folder()
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	switch text, err := readText(root, planName, planmode.MaxPlan); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no plan yet: pass it as plan, or write it to %s first", f)
	case err != nil:
		return "", fmt.Errorf("%s: %w", f, err)
	default:
		return text, nil
	}
}

// write replaces whatever is at the path, and does so whole or not at all.
func (f planFile) write(text string) error {
	root, err := f.folder()
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	draft := planName + "." + rand.Text()
	if err = root.WriteFile(draft, []byte(text), 0o600); err == nil {
		err = root.Rename(draft, planName)
	}
	if err != nil {
		_ = root.Remove(draft)
		return fmt.Errorf("write the plan file: %w", err)
	}
	return nil
}

// restore makes the file's folder, and puts an unfinished plan back if the file has gone.
func (f planFile) restore(plan *planmode.Plan) error {
	root, err := f.folder()
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if _, err := root.Stat(planName); err != nil && plan.Unfinished() {
		return f.write(plan.Text)
	}
	return nil
}
