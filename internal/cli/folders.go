package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"planroom/internal/agent/credentials"
	"planroom/internal/agent/fspath"
)

// resolveWorkspace returns the one path of a folder, however it was named.
func resolveWorkspace(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", fmt.Errorf("the workspace cannot be used: %w", err)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("the workspace, %s, is not a folder", path)
	}
	return path, nil
}

// scratchDir is where sessions' scratch folders go. It outlasts a restart, since
// a later step reads what an earlier one wrote.
func scratchDir(workspace string) string {
	if cache, err := os.UserCacheDir(); err == nil {
		return filepath.Join(cache, "planroom", "scratch")
	}
	return filepath.Join(workspace, ".planroom-scratch")
}

// cacheDir returns one of the folders that can be made again.
func cacheDir(name string) string {
	if cache, err := os.UserCacheDir(); err == nil {
		return fspath.Resolve(filepath.Join(cache, "planroom", name))
	}
	return fspath.Resolve(filepath.Join(os.TempDir(), fmt.Sprintf("planroom-%s-%d", name, os.Getuid())))
}

func fromHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(rest) {
			return filepath.Join("~", rest)
		}
	}
	return path
}

// secretFolders returns where this user's Planroom keeps data, tokens and
// snapshots, and the given folders. The default ones count even when unused, since another
// Planroom may be using them.
func secretFolders(given ...string) []string {
	data, _ := new(storeFlags).folder() // with no home there is none
	tokens, _ := credentials.Dir()      // likewise
	var dirs []string
	for _, dir := range append(given, os.Getenv("PLANROOM_DATA"), data, tokens, snapshotDir()) {
		if dir != "" {
			dirs = append(dirs, fspath.Resolve(dir))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// fingerprint shortens text to something fit for a file's name or a key.
func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}
