package filediff_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// file is what a path holds. The zero file does not exist.
type file struct {
	Mode planmode.FileMode
	Text string
}

// tree is a workspace, by path.
type tree map[string]file

func plain(text string) file  { return file{planmode.ModeFile, text} }
func script(text string) file { return file{planmode.ModeExecutable, text} }
func link(target string) file { return file{planmode.ModeLink, target} }

func (f file) version() planmode.Version {
	if f == (file{}) {
		return planmode.Version{}
	}
	return planmode.Version{Mode: f.Mode, ID: fmt.Sprintf("%.6x", sha256.Sum256([]byte(f.Text)))}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// git runs the real git in dir, with none of the user's configuration.
func git(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), rig.Need(t, "git"), args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s\n%s", args, err, out, input)
	}
	return string(out)
}

// checkApplies fails unless git apply takes before to after.
func checkApplies(t *testing.T, patch string, before, after tree) {
	t.Helper()
	dir := t.TempDir()
	for name, f := range before {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		switch f.Mode {
		case planmode.ModeLink:
			must(t, os.Symlink(f.Text, path))
		case planmode.ModeExecutable:
			must(t, os.WriteFile(path, []byte(f.Text), 0o755))
		default:
			must(t, os.WriteFile(path, []byte(f.Text), 0o644))
		}
	}
	if patch != "" {
		// git finds a hunk that is misnumbered, but says that it had to.
		if out := git(t, dir, patch, "apply", "--verbose", "--whitespace=nowarn"); strings.Contains(out, "offset") {
			t.Fatalf("a hunk is misnumbered:\n%s\n%s", out, patch)
		}
	}
	if diff := cmp.Diff(after, readTree(t, dir)); diff != "" {
		t.Fatalf("after git apply (-want +got):\n%s\n%s", diff, patch)
	}
}

func readTree(t *testing.T, dir string) tree {
	t.Helper()
	found := tree{}
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		name := strings.TrimPrefix(path, dir+"/")
		if info.Mode()&fs.ModeSymlink != 0 {
			target, err := os.Readlink(path)
			found[name] = link(target)
			return err
		}
		text, err := os.ReadFile(path)
		if found[name] = plain(string(text)); info.Mode()&0o100 != 0 {
			found[name] = script(string(text))
		}
		return err
	}))
	return found
}
