//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"planroom/planmode"
)

// readable returns the text of each file that may be attached, of those listed and those named.
func (d desk) readable(t *testing.T, named ...string) files {
	t.Helper()
	listing, err := d.store.List(t.Context(), d.dir)
	must(t, err)
	defer listing.Close()
	found := files{}
	for _, path := range append(listing.Paths(), named...) {
		if text, ok := listing.Text(path); ok {
			found[path] = text
		}
	}
	return found
}

func TestOnlyPlainTextInsideTheWorkspaceCanBeAttached(t *testing.T) {
	const key = "-----BEGIN PRIVATE KEY-----"
	for name, open := range map[string]func(*testing.T, files) desk{"a repository": newRepository, "a plain folder": newDesk} {
		t.Run(name, func(t *testing.T) {
			d := open(t, files{"src/a.go": "package a\n", ".gitignore": "*.log\nbuild/\n"})
			d.write(files{
				"empty.txt": "", "windows.txt": "\ufeffone\r\ntwo\r\n", "mixed.txt": "one\r\ntwo\n", "wide.txt": "\xff\xfeh\x00i\x00",

				"debug.log": "ignored", "build/out.txt": "ignored", "data/notes.txt": "Planroom's own", "vendored/.git/config": "git's",
				".env": "A=1", "deploy.txt": key, "wide-key.txt": "\xff\xfe" + strings.Join(strings.Split(key, ""), "\x00") + "\x00",
				"token.txt": "pr_agent_" + strings.Repeat("a", 16) + "_" + strings.Repeat("b", 26),
				"image.png": "\x89PNG\x00", "latin.txt": "caf\xe9", "large.txt": strings.Repeat("a", planmode.MaxAttachedFile+1),
			})
			d.store.Hidden = append(d.store.Hidden, d.path("data"))
			outside := t.TempDir()
			must(t, os.WriteFile(filepath.Join(outside, "private.txt"), []byte("outside"), 0o600))
			must(t, os.Symlink(outside, d.path("out")))
			must(t, os.Symlink(filepath.Join(outside, "private.txt"), d.path("private.txt")))
			must(t, os.Symlink(".env", d.path("settings.txt")))
			must(t, os.Symlink("src", d.path("lib")))
			must(t, syscall.Mkfifo(d.path("pipe.txt"), 0o600))

			same(t, files{
				"src/a.go": "package a\n", ".gitignore": "*.log\nbuild/\n",
				"empty.txt": "", "windows.txt": "one\ntwo\n", "mixed.txt": "one\ntwo\n", "wide.txt": "hi",
			}, d.readable(t, "out/private.txt", "lib/a.go", ".git/config", "debug.log", "data/notes.txt", "src", filepath.Join(outside, "private.txt")))
		})
	}
}

func TestAFileThatBecomesALinkOnceListedIsNotRead(t *testing.T) {
	d := newDesk(t, files{"a.txt": "listed", ".env": "SECRET=1"})
	listing, err := d.store.List(t.Context(), d.dir)
	must(t, err)
	defer listing.Close()
	d.move("a.txt", "b.txt")
	must(t, os.Symlink(".env", d.path("a.txt")))
	if text, ok := listing.Text("a.txt"); ok {
		t.Errorf("it was read as %q", text)
	}
}
