//go:build unix

package workspace_test

import (
	"testing"

	"planroom/internal/agent/workspace"
	"planroom/planmode"
)

func TestDescribeGivesWhatThereIs(t *testing.T) {
	d := newDesk(t, files{"in/a": ""})
	check := func(d desk, branch, commit string) {
		t.Helper()
		same(t, planmode.Workspace{Folder: d.dir, Branch: branch, Commit: commit}, workspace.Describe(t.Context(), d.dir))
	}
	check(d, "", "")
	check(d.in("missing"), "", "")
	d.git("init", "-q", "-b", "fix/idle")
	check(d, "fix/idle", "")
	d.commit()
	commit := d.git("rev-parse", "HEAD")
	in := d.in("in").dir
	same(t, planmode.Workspace{Folder: in, Subfolder: "in", Branch: "fix/idle", Commit: commit}, workspace.Describe(t.Context(), in))
	d.git("worktree", "add", "-b", "other", "../linked")
	check(d.in("../linked"), "other", commit)
	d.git("checkout", "--detach")
	check(d, "", commit)
	t.Setenv("PATH", t.TempDir())
	check(d, "", "")
}

func TestTheOriginHasNoCredentials(t *testing.T) {
	t.Parallel()
	d := newRepository(t, nil)
	for address, want := range map[string]string{
		"https://example.com/a/b.git":           "https://example.com/a/b.git",
		"https://me:se@cret@example.com/a.git":  "https://example.com/a.git",
		"https://secret@example.com/a?t=secret": "https://example.com/a",
		"https://example.com/a#secret":          "https://example.com/a",
		"ssh://git@[::1]:22/a.git":              "ssh://[::1]:22/a.git",
		"git@example.com:a/b.git":               "example.com:a/b.git",
		"/srv/git@home/a.git":                   "/srv/git@home/a.git",
		"https://me:se/cret@example.com/a.git":  "",
		"https://example.com/a?token=sec@ret":   "",
		"ext::helper --password secret example": "",
	} {
		d.git("config", "remote.origin.url", address)
		same(t, want, workspace.Describe(t.Context(), d.dir).Repository)
	}
}
