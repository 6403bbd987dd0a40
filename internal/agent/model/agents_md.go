package model

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"planroom/internal/agent/fspath"
	"planroom/internal/textfile"
)

const (
	guideName = "AGENTS.md"
	// maxGuide is the most characters that the file may have. A longer one ends the turn with an error.
	maxGuide = 100_000
)

// readGuide returns the workspace's instructions for agents, if it has any.
// Working on without instructions that cannot be read would hide their loss.
func readGuide(workspace string, hidden ...string) (string, error) {
	// A step can make it a link, and this process is in no sandbox.
	target := strings.ToLower(fspath.Resolve(filepath.Join(workspace, guideName)))
	for _, dir := range hidden {
		if fspath.Within(strings.ToLower(fspath.Resolve(dir)), target) {
			return "", fmt.Errorf("the workspace's %s leads to Planroom's own data, which the model may not read", guideName)
		}
	}
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return "", fmt.Errorf("open the workspace: %w", err)
	}
	defer func() { _ = root.Close() }()

	text, err := readText(root, guideName, maxGuide)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, textfile.ErrEmpty) {
		return "", fmt.Errorf("cannot read the workspace's %s: %w", guideName, err)
	}
	return text, nil
}

func readText(root *os.Root, name string, maxChars int) (string, error) {
	info, err := root.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() { // opening a pipe would never return
		return "", errors.New("it is not a regular file")
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return textfile.Read(file, maxChars)
}
