//go:build unix

package workspace_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"planroom/internal/agent/workspace"
)

func TestTheRepositoryCannotHideAChange(t *testing.T) {
	t.Parallel()
	for name, hide := range map[string]func(d desk){
		"nothing":          func(desk) {},
		"assume-unchanged": func(d desk) { d.git("update-index", "--assume-unchanged", "in/a") },
		"skip-worktree":    func(d desk) { d.git("update-index", "--skip-worktree", "in/a") },
		"split index":      func(d desk) { d.git("update-index", "--split-index") },
		"sparse index":     func(d desk) { d.git("sparse-checkout", "set", "--sparse-index", "in") },
		"damaged index":    func(d desk) { must(d.t, os.Truncate(d.path(".git/index"), 100)) },
		"damaged settings": func(d desk) { d.write(files{".git/config": "[cor"}) },
		"another tree":     func(d desk) { d.git("config", "core.worktree", d.path("out")) },
		"lax settings":     func(d desk) { d.write(files{".git/config": "[core]\ntrustctime = false\nignoreStat = true\n"}) },
		"attributes":       func(d desk) { d.write(files{".git/info/attributes": "* -diff\n"}) },
	} {
		for _, when := range []string{"before", "during"} {
			t.Run(name+" "+when, func(t *testing.T) {
				t.Parallel()
				d := newRepository(t, files{"in/a": "one\n", "out/b": "other\n"})
				if when == "before" {
					hide(d)
				}
				from := d.take()
				var gone []string
				if when == "during" {
					if hide(d); name == "sparse index" {
						gone = []string{"deleted out/b +0 -1"}
					}
				}
				d.editInSecret("in/a", "two\n")
				changes := d.expect(from, append([]string{"modified in/a +1 -1"}, gone...)...)
				same(t, []string{"-one\n", "+two\n"}, linesOf(changes.Files[0]))
			})
		}
	}
}

func TestAnEditThatTheIndexMissedIsInTheFirstSnapshot(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": "one\n"})
	d.editInSecret("a", "two\n")
	from := d.take()
	d.write(files{"a": "one\n"})
	same(t, []string{"-two\n", "+one\n"}, linesOf(d.expect(from, "modified a +1 -1").Files[0]))
}

// misindex makes the index name the blob of other text for a file, whose stat it keeps.
func (d desk) misindex(name, text string) {
	d.write(files{"../other": text})
	var was, now []byte
	_, err := fmt.Sscanf(d.git("rev-parse", ":"+name)+" "+d.git("hash-object", "-w", "../other"), "%x %x", &was, &now)
	must(d.t, err)
	index, err := os.ReadFile(d.path(".git/index"))
	must(d.t, err)
	d.write(files{".git/index": strings.Replace(string(index), string(was), string(now), 1)})
}

func TestAnIndexAsNewAsItsFileIsNotBelieved(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": "one\n"})
	d.misindex("a", "two\n")
	info, err := os.Stat(d.path("a"))
	must(t, err)
	must(t, os.Chtimes(d.path(".git/index"), time.Time{}, info.ModTime()))
	from := d.take()
	d.write(files{"a": "two\n"})
	d.expect(from, "modified a +1 -1")
}

func TestAStepCannotPrepareTheIndexForTheNext(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": "one\n"})
	first := d.take()
	d.misindex("a", "two\n")
	d.expect(first)
	second := d.take()
	d.write(files{"a": "two\n"})
	d.expect(second, "modified a +1 -1")
}

func TestNothingThatTheWorkspaceNamesIsRun(t *testing.T) {
	d := newRepository(t, files{"a": "one\n", ".gitattributes": "* filter=x diff=x\n"})
	ran := d.path("../ran")
	for _, name := range []string{"bin/git", ".git/hooks/post-index-change", ".git/hooks/reference-transaction"} {
		d.write(files{name: "#!/bin/sh\necho >>'" + ran + "'\n"})
		must(t, os.Chmod(d.path(name), 0o755))
	}
	for _, key := range []string{"core.fsmonitor", "core.pager", "pager.config", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command", "diff.external"} {
		d.git("config", key, d.path("bin/git"))
	}
	d.git("status") // the control: git itself runs them
	must(t, os.Remove(ran))
	t.Setenv("PATH", d.path("bin")+":"+os.Getenv("PATH"))
	t.Setenv("GIT_EXTERNAL_DIFF", d.path("bin/git"))

	from := d.take()
	d.write(files{"a": "two\n"})
	d.expect(from, "modified a +1 -1")
	same(t, "main", workspace.Describe(t.Context(), d.dir).Branch)
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("a program of the workspace's was run")
	}
}

func TestGitGetsNothingFromTheEnvironment(t *testing.T) {
	d := newRepository(t, files{"a": "one\n"})
	t.Setenv("PATH", wrapGit(t, `env >>'`+d.path("../seen")+`'; exec "$git" "$@"`))
	t.Setenv("PLANROOM_TOKEN", "not-for-git")
	t.Setenv("GIT_NAMESPACE", "not-for-git")
	from := d.take()
	d.write(files{"a": "two\n"})
	d.expect(from, "modified a +1 -1")
	workspace.Describe(t.Context(), d.dir)
	seen, err := os.ReadFile(d.path("../seen"))
	must(t, err)
	same(t, false, strings.Contains(string(seen), "not-for-git"))
}

// Other agents' snapshots clobbered the user's index and filled their objects
// (openai/codex#11626), or moved their branch (cline/cline#13550).
func TestTheUsersRepositoryIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"packed": "packed\n"})
	d.git("gc", "-q")
	d.write(files{"loose": "loose\n"})
	d.commit()
	d.write(files{"staged": "staged\n"})
	d.git("add", "staged")
	d.git("update-index", "--split-index")
	d.awaitTick()
	before := d.gitFolders()

	from := d.take()
	d.write(files{"packed": "loose\n", "loose": "packed\n", "new": "staged\n"})
	d.expect(from, "modified loose +1 -1", "added new +1 -0", "modified packed +1 -1")
	workspace.Describe(t.Context(), d.dir)
	same(t, before, d.gitFolders())
}

func TestPlanroomsOwnDataIsNeverInASnapshot(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"data/token": "one\n", "token.json": "one\n"})
	must(t, os.Symlink(d.path("data"), d.path("../alias")))
	d.store.Dir, d.store.Hidden = d.path("cache/snapshots"), []string{d.path("../alias"), d.path("token.json"), d.path("later")}
	from := d.take()
	d.write(files{"data/token": "two\n", "token.json": "two\n", "later/token": "one\n", "cache/other": "one\n"})
	d.expect(from, "added cache/other +1 -0")
}

// The first call to git comes after the folder was listed, and before its files are read.
func TestAFileThatIsSwappedDuringASnapshotIsNotRead(t *testing.T) {
	d := newDesk(t, files{"data/token": "private\n"})
	d.store.Hidden = []string{d.path("data")}
	from := d.take()
	d.write(files{"a": "12345678", "b": "12345678", "c": "12345678"})
	t.Setenv("PATH", wrapGit(t, `cd '`+d.dir+`'
		[ "$2" != config ] || { ln -s data/token link; mkfifo fifo; mv link a; mv fifo b; rm c; }; exec "$git" "$@"`))
	d.expect(from, "added a unreadable", "added b unreadable")
}

func TestSettingsThatNeverEndAreSetAside(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a": "one\n"})
	from := d.take()
	d.git("config", "include.path", "fifo")
	must(t, syscall.Mkfifo(d.path(".git/fifo"), 0o600))
	d.write(files{"a": "two\n"})
	d.expect(from, "modified a +1 -1")
}
