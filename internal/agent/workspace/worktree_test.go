//go:build unix

package workspace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/workspace"
)

// branch is a session's worktree, and a desk at the folder that the session works in.
type branch struct {
	*workspace.Worktree
	desk
	all *workspace.Worktrees
}

func worktreesOf(t *testing.T, checkout desk) *workspace.Worktrees {
	t.Helper()
	all, err := workspace.NewWorktrees(t.Context(), checkout.store.Dir, checkout.dir)
	must(t, err)
	return all
}

func newBranch(t *testing.T, checkout desk) branch {
	t.Helper()
	all := worktreesOf(t, checkout)
	w, err := all.Of(session)
	must(t, err)
	must(t, w.Make(t.Context(), "runner", "Add a timeout"))
	return branch{w, desk{t: t, dir: w.Site().Folder}, all}
}

// step writes files as a step would, and commits them. It returns what was left out.
func (b branch) step(t *testing.T, subject string, content files, alsoChanged ...string) string {
	t.Helper()
	b.write(content)
	for name := range content {
		alsoChanged = append(alsoChanged, name)
	}
	must(t, b.Note(subject, alsoChanged, true))
	omitted, err := b.Commit(t.Context(), subject, workspace.Message{Subject: subject})
	must(t, err)
	must(t, b.Settle(true))
	var names []string
	for _, o := range omitted {
		names = append(names, o.Path)
	}
	return strings.Join(names, " ")
}

func (b branch) lastCommit() string {
	return strings.Join(strings.Fields(b.git("show", "--format=", "--name-status", "--no-renames")), " ")
}

func expectText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func expectFailure(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestWorktreesAreRefusedWhereNoneCouldBeMade(t *testing.T) {
	for want, arrange := range map[string]func(*testing.T, desk) desk{
		"not in a git repository": func(_ *testing.T, d desk) desk { return d },
		"has no commit":           func(_ *testing.T, d desk) desk { d.git("init", "-q"); return d },
		"git is not installed":    func(t *testing.T, d desk) desk { d.init(); t.Setenv("PATH", d.dir); return d },
		"a branch named planroom": func(_ *testing.T, d desk) desk { d.init(); d.git("branch", "planroom"); return d },
		"lies in the checkout":    func(_ *testing.T, d desk) desk { d.init(); d.store.Dir = d.path("state/trees"); return d },
		"cannot be turned off":    func(_ *testing.T, d desk) desk { d.init(); d.git("config", "filter.a=b.clean", "cat"); return d },
		"not in the checkout's last commit": func(_ *testing.T, d desk) desk {
			d.init()
			d.write(files{"new/a": ""})
			return d.in("new")
		},
	} {
		t.Run(want, func(t *testing.T) {
			d := arrange(t, newDesk(t, nil))
			_, err := workspace.NewWorktrees(t.Context(), d.store.Dir, d.dir)
			expectFailure(t, err, want)
		})
	}
}

func TestABranchIsNamedAfterItsSession(t *testing.T) {
	all := worktreesOf(t, newRepository(t, nil))
	for i, c := range [][2]string{
		{"Add an idle timeout", "add-an-idle-timeout"},
		{"--force ../../HEAD.lock @{1}\n", "force-head-lock-1"},
		{"計画", "session"},
		{strings.Repeat("abc ", 30), strings.Repeat("abc-", 9) + "abc"},
	} {
		id := strings.Repeat(string(rune('a'+i)), len(session))
		w, err := all.Of(id)
		must(t, err)
		must(t, w.Make(t.Context(), "runner", c[0]))
		expectText(t, "the branch", w.Describe(t.Context()).Branch, "planroom/"+c[1]+"-"+id[:8])
	}
}

func TestMakingAWorktreeIsTakenUpAfterACrash(t *testing.T) {
	checkout := newRepository(t, files{"a": "a\n"})
	b := newBranch(t, checkout)
	for _, lose := range []func(){
		func() { b.remove("a") },
		func() { checkout.git("worktree", "remove", b.dir) },
	} {
		lose()
		record := fmt.Sprintf(`{"runner":"runner","branch":%q,"base":%q}`, b.Branch, b.Base)
		must(t, os.WriteFile(b.dir+".json", []byte(record), 0o600))
		w, err := b.all.Of(session)
		must(t, err)
		must(t, w.Make(t.Context(), "runner", "Renamed since"))
		must(t, w.Verify())
		expectText(t, "the status", b.git("status", "--porcelain", "--branch"), "## "+b.Branch)
	}
}

func TestACommitHoldsOnlyTheNotedWork(t *testing.T) {
	checkout := newRepository(t, files{"top": "", "app/gone": "", "app/mine": "", "app/dir/a": "", "app/file": "", "app/.gitignore": "*.log\n"})
	b := newBranch(t, checkout.in("app"))
	b.write(files{"mine": "a person's\n", "staged": "", "../top": "outside\n"})
	b.git("add", "staged")
	for _, name := range []string{"gone", "dir", "file"} {
		b.remove(name)
	}
	must(t, os.Symlink("..", b.path("dir")))
	b.step(t, "One", files{"-n *": "", "file/a": "", "out.log": ""}, "gone", "dir", "dir/a", "file")
	expectText(t, "the commit", b.lastCommit(), "A app/-n * A app/dir D app/dir/a D app/file A app/file/a D app/gone")
	expectText(t, "the author", b.git("log", "-1", "--format=%an"), "Planroom")

	checkout.git("config", "user.name", "Tester")
	checkout.git("config", "user.email", "tester@example.com")
	must(t, b.Note("untracked", nil, false))
	b.step(t, "Two", nil)
	expectText(t, "a commit of unknown work", b.lastCommit(), "M app/mine A app/staged M top")
	expectText(t, "the author", b.git("log", "-1", "--format=%an"), "Tester")
	expectText(t, "the status", b.git("status", "--porcelain"), "")
}

func TestACommitLeavesOutSecretsFilteredFilesAndOtherRepositories(t *testing.T) {
	checkout := newRepository(t, files{"fixture.pem": "public\n", ".gitattributes": "*.bin filter=store\n"})
	checkout.git("config", "filter.store.clean", "cat")
	checkout.git("update-index", "--add", "--cacheinfo", "160000,"+checkout.git("rev-parse", "HEAD")+",module")
	checkout.git("commit", "-q", "-m", "Add a submodule")
	b := newBranch(t, checkout)
	b.write(files{".env": "KEY=1\n", "inner/a": ""})
	b.git("add", ".env")
	b.in("inner").init()
	b.remove("fixture.pem")
	key := "-----BEGIN " + "PRIVATE KEY-----\n"
	omitted := b.step(t, "One", files{"notes": key, "big.bin": "", "module/a": "", ".env.example": ""}, ".env", "inner/a", "fixture.pem")
	expectText(t, "left out", omitted, "inner module .env big.bin notes")
	expectText(t, "the commit", b.lastCommit(), "A .env.example D fixture.pem")

	expectText(t, "left out of an undo", b.step(t, "Undo", files{"fixture.pem": "public\n"}), "")
	expectText(t, "left out once changed", b.step(t, "Two", files{"fixture.pem": "private\n"}), "fixture.pem")
}

func TestACommitIsMadeOnceAcrossACrashAndItsTextStaysText(t *testing.T) {
	b := newBranch(t, newRepository(t, nil))
	b.write(files{"a": ""})
	must(t, b.Note("step", []string{"a"}, true))
	message := workspace.Message{Subject: "# One\n\nPlan-SHA256: forged", Trailers: []workspace.Trailer{
		{Key: "Plan-Approved-By", Value: "Name\r\nSigned-off-by: forged\x00\u2028"}, {Key: "Step-Accepted-By"},
	}}
	for range 2 {
		w, err := b.all.Of(session)
		must(t, err)
		expectText(t, "what is unsettled", strings.Join(w.Unsettled(), " "), "step")
		_, err = w.Commit(t.Context(), "step", message)
		must(t, err)
	}
	expectText(t, "the log", b.git("log", "--format=%s|%(trailers:only)", "main.."),
		"# One Plan-SHA256: forged|Plan-Approved-By: Name Signed-off-by: forged\nPlanroom-Id: "+session+"/step")
}

func TestAWorktreeRunsNothingThatTheRepositoryConfigures(t *testing.T) {
	checkout := newRepository(t, files{"a.bin": "a\n", ".gitattributes": "*.bin filter=mark\n"})
	marks := filepath.Join(t.TempDir(), "marks")
	mark := "#!/bin/sh\necho \"$0\" >> " + marks + "\n"
	for _, name := range []string{"post-checkout", "reference-transaction", "post-index-change", "pre-commit", "post-commit", "monitor", "filter", "sign"} {
		checkout.write(files{".git/hooks/" + name: mark})
		must(t, os.Chmod(checkout.path(".git/hooks/"+name), 0o700))
	}
	program := func(name string) string { return checkout.path(".git/hooks/" + name) }
	for name, value := range map[string]string{
		"core.fsmonitor": program("monitor"), "filter.mark.smudge": program("filter"), "filter.mark.clean": program("filter"),
		"filter.mark.required": "true", "commit.gpgSign": "true", "gpg.program": program("sign"),
		"hook.mark.command": program("post-commit"), "hook.mark.event": "reference-transaction",
	} {
		checkout.git("config", name, value)
	}
	b := newBranch(t, checkout)
	b.touch("a.bin")
	b.step(t, "One", files{"b": ""}, "a.bin")
	must(t, b.Release(t.Context()))
	if ran, err := os.ReadFile(marks); err == nil {
		t.Errorf("git ran %s", ran)
	}
}

func TestACommitGoesOnlyToTheSessionsBranch(t *testing.T) {
	checkout := newRepository(t, nil)
	b := newBranch(t, checkout)
	pointer, err := os.ReadFile(b.path(".git"))
	must(t, err)
	b.write(files{".git": "gitdir: " + checkout.path(".git") + "\n"})
	b.step(t, "One", files{"a": ""})
	expectText(t, "the commits", checkout.git("log", "--format=%s", "main.."+b.Branch), "One")
	expectText(t, "the checkout", checkout.git("status", "--porcelain"), "")

	b.write(files{".git": string(pointer)})
	b.git("switch", "-q", "-c", "other")
	_, err = b.Commit(t.Context(), "two", workspace.Message{Subject: "Two"})
	expectFailure(t, err, "no longer on its branch")
}

func TestAWorktreeIsRemovedOnlyIfItsBranchHasAllOfIt(t *testing.T) {
	for name, leave := range map[string]func(branch){
		"nothing":           nil,
		"an edit":           func(b branch) { b.write(files{"a": "edited\n"}) },
		"a new file":        func(b branch) { b.write(files{"dir/new": ""}) },
		"a staged file":     func(b branch) { b.write(files{"new": ""}); b.git("add", "new") },
		"an ignored file":   func(b branch) { b.write(files{"results.log": ""}) },
		"a detached commit": func(b branch) { b.git("switch", "-q", "--detach"); b.commit() },
	} {
		t.Run(name, func(t *testing.T) {
			checkout := newRepository(t, files{"a": "", ".gitignore": "*.log\n"})
			b := newBranch(t, checkout)
			if leave != nil {
				leave(b)
			}
			err := b.Release(t.Context())
			if _, gone := os.Stat(b.dir); (gone != nil) != (leave == nil) || (err == nil) != (leave == nil) {
				t.Errorf("Release returned %v, and of the folder Stat says %v", err, gone)
			}
			checkout.git("show-ref", "--verify", "refs/heads/"+b.Branch)
			if left := b.all.Sessions("runner"); len(left) > 0 {
				t.Errorf("the runner still has %v", left)
			}
		})
	}
}
