//go:build unix

package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestAnyDamageToAnIndexIsSurvived(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script := `git init -q --template= && touch a ab b && git add . && git update-index --index-version 4 --split-index &&
		touch c cd && git -c splitIndex.maxPercentChange=100 update-index --add c cd --force-remove ab`
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	gitDir := filepath.Join(dir, ".git")
	whole := []byte(readText(filepath.Join(gitDir, "index")))
	pathsIn := func(index []byte) (paths []string) {
		if err := os.WriteFile(filepath.Join(gitDir, "index"), index, 0o600); err != nil {
			t.Fatal(err)
		}
		readIndex(gitDir, formatSHA1, func(e indexed) { paths = append(paths, string(e.path)) })
		slices.Sort(paths)
		return paths
	}
	want := []string{"a", "b", "c", "cd"}
	if got := pathsIn(whole); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for i := range whole {
		for _, path := range pathsIn(whole[:i]) {
			if !slices.Contains(want, path) {
				t.Fatalf("the first %d bytes gave the path %q", i, path)
			}
		}
		pathsIn(slices.Concat(whole[:i], []byte{0xff}, whole[i+1:])) // it must neither panic nor hang
	}
}
