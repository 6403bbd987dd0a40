package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"planroom/internal/agent/workspace"
)

func TestOnlyPlainFilesInsideAreDirect(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	at := func(path string) string { return top + "/" + path }
	if err := errors.Join(
		os.MkdirAll(at("work/src"), 0o700), os.WriteFile(at("work/src/a.go"), nil, 0o600), os.WriteFile(at("secret"), nil, 0o600),
		os.Symlink("work", at("alias")), os.Symlink("src", at("work/lib")), os.Symlink(top, at("work/out")),
		os.Symlink("../absent", at("work/dangling")), os.Link(at("secret"), at("work/twin")),
	); err != nil {
		t.Fatal(err)
	}
	store := workspace.Store{Dir: at("work/snapshots"), Hidden: []string{at("work/data"), top}}

	got := store.Direct(at("alias"), []string{at("alias/src/a.go"), at("work/src/a.go"), "./new/b.go"})
	if want := []string{"new/b.go", "src/a.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, path := range []string{
		at("secret"), "../secret", "lib/a.go", "out/new", "out/../a.go", "dangling", "twin", "src", "", "data/token", "snapshots/x",
		"~/notes", `src\..\..\secret`, at(`work/src\.git\config`),
	} {
		if got := store.Direct(filepath.Join(top, "work"), []string{"src/a.go", path}); got != nil {
			t.Errorf("%q was taken for a plain file of the workspace: %q", path, got)
		}
	}
}
