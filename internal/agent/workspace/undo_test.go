//go:build unix

package workspace_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"planroom/internal/agent/workspace"
)

// step runs work between two snapshots, and returns its undo as another process would read it.
func (d desk) step(work func()) workspace.Undo {
	d.t.Helper()
	from := d.take()
	work()
	stored, err := json.Marshal(d.compare(from).Trail)
	must(d.t, err)
	undo := workspace.Undo{Name: string(from)}
	must(d.t, json.Unmarshal(stored, &undo.Trail))
	return undo
}

func (d desk) shell(script string) {
	d.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = d.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (d desk) shellStep(script string) workspace.Undo { return d.step(func() { d.shell(script) }) }

// exact maps everything outside .git folders to its whole mode and its content.
func (d desk) exact() files {
	found := files{}
	must(d.t, filepath.Walk(d.dir, func(path string, info fs.FileInfo, err error) error {
		name := strings.TrimPrefix(path, d.dir+"/")
		switch {
		case err != nil || path == d.dir:
			return err
		case info.Name() == ".git":
			return fs.SkipDir
		case info.Mode().Type() == fs.ModeSymlink:
			target, err := os.Readlink(path)
			found[name] = "link " + target
			return err
		case info.Mode().IsRegular():
			content, err := os.ReadFile(path)
			found[name] = fmt.Sprintf("%v %s", info.Mode(), content)
			return err
		}
		found[name] = info.Mode().String()
		return nil
	}))
	return found
}

func (d desk) tryUndo(undo workspace.Undo) (string, *workspace.Refusal) {
	return d.store.Undo(context.Background(), session, d.dir, undo)
}

// undo returns the folder of what was replaced.
func (d desk) undo(undo workspace.Undo) desk {
	d.t.Helper()
	same(d.t, nil, d.store.CheckUndo(context.Background(), session, d.dir, undo))
	replaced, refusal := d.tryUndo(undo)
	same(d.t, nil, refusal)
	d.dir = replaced
	return d
}

// cannotUndo wants a refusal whose reason has the given words, and that changes nothing.
func (d desk) cannotUndo(undo workspace.Undo, words string, paths ...string) {
	d.t.Helper()
	before := d.exact()
	replaced, refusal := d.tryUndo(undo)
	if refusal == nil || !strings.Contains(refusal.Reason, words) || refusal.Partial || replaced != "" {
		d.t.Fatalf("got %+v and the folder %q, want a refusal about %q", refusal, replaced, words)
	}
	same(d.t, paths, refusal.Paths)
	same(d.t, refusal, d.store.CheckUndo(context.Background(), session, d.dir, undo))
	same(d.t, before, d.exact())
}

func TestAnUndoRestoresBytesModesAndFolders(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"edits":                     "echo two >a.txt; echo new >b.txt; rm src/deep/c.txt",
		"a private key":             "rm id_rsa",
		"a mode that git ignores":   "chmod 640 a.txt; chmod 700 src",
		"line endings":              "tr -d '\\r' <dos.txt >t; mv t dos.txt",
		"a renamed folder":          "mv src lib",
		"new and empty folders":     "mkdir -p x/y/z; echo >x/y/f; rmdir empty",
		"a file in an empty folder": "echo >empty/f",
		"a file for a folder":       "rm -r src; echo >src",
		"a folder for a file":       "rm a.txt; mkdir -p a.txt/b; echo >a.txt/b/c",
		"links":                     "rm link a.txt; ln -s src link; ln -s dos.txt a.txt",
		"a read-only folder":        "mkdir locked; echo >locked/f; chmod 555 locked",
		"nothing":                   "touch a.txt",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, files{"a.txt": "one\n", "dos.txt": "a\r\nb\r\n", "id_rsa": "key\n", "src/deep/c.txt": "c\n", ".gitattributes": "* text=auto\n"})
			d.shell("chmod 600 id_rsa; chmod 750 src/deep; mkdir empty; ln -s a.txt link")
			d.init()
			before, repository := d.exact(), d.gitFolders()
			d.undo(d.shellStep(script))
			same(t, before, d.exact())
			same(t, repository, d.gitFolders())
		})
	}
}

func TestWhatAnUndoReplacesIsKeptForThirtyDays(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a.txt": "one\n", "gone.txt": "gone\n"})
	d.store.Limits.FileBytes = 10
	replaced := d.undo(d.shellStep("echo two >a.txt; mkdir new; echo too large to snapshot >new/b.txt; ln -s a.txt link; rm gone.txt"))
	want := files{"a.txt": "0 two\n", "new/b.txt": "0 too large to snapshot\n", "link": "link a.txt"}
	same(t, want, replaced.tree())

	must(t, d.store.Remove(session))
	d.store.Limits.Total = 1
	d.store.Sweep(time.Now().Add(workspace.KeepFor - time.Hour))
	same(t, want, replaced.tree())
	d.store.Sweep(time.Now().Add(workspace.KeepFor + time.Hour))
	if _, err := os.Stat(replaced.dir); !os.IsNotExist(err) {
		t.Fatalf("after 30 days, the folder gives %v", err)
	}
}

func TestAnUndoRefusesIfAnyPathHasChangedSince(t *testing.T) {
	t.Parallel()
	for since, path := range map[string]string{
		"echo mine >>a.txt":     "a.txt",
		"echo one >a.txt":       "a.txt",
		"chmod 600 a.txt":       "a.txt",
		"rm new.txt":            "new.txt",
		"echo mine >gone.txt":   "gone.txt",
		"echo mine >was/ours":   "was",
		"rm -r src":             "src/b.txt",
		"mv src s; ln -s s src": "src/b.txt",
	} {
		t.Run(since, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, files{"a.txt": "one\n", "gone.txt": "gone\n", "was": "a file\n", "src/b.txt": "one\n"})
			undo := d.shellStep("echo two | tee a.txt new.txt src/b.txt; rm gone.txt was; mkdir was")
			d.shell(since)
			d.cannotUndo(undo, "no longer as the step left them", path)
		})
	}
}

func TestAnUndoRefusesWhatItCouldNotSave(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"a.txt": "one\n", "large.bin": strings.Repeat("x", 100), "mixed.txt": "a\r\nb\n", ".gitattributes": "* text=auto\n"})
	d.init()
	d.store.Limits.FileBytes = 50
	undo := d.shellStep("echo two | tee a.txt large.bin mixed.txt; mkfifo pipe")
	d.cannotUndo(undo, "no exact copy", "large.bin", "mixed.txt", "pipe")
}

func TestAnUndoDoesNotBeginInAFolderThatItMayNotWriteIn(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"a.txt": "one\n", "locked/b.txt": "one\n"})
	before, undo := d.exact(), d.shellStep("echo two | tee a.txt locked/b.txt")
	d.shell("chmod 555 locked")
	if os.Geteuid() != 0 { // root may write anywhere
		d.cannotUndo(undo, "may not write", "locked/b.txt")
	}
	d.shell("chmod 755 locked")
	d.undo(undo)
	same(t, before, d.exact())
}

func TestAnUndoOutlivesTheUsersObjects(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a.txt": "one\n"})
	before, undo := d.exact(), d.shellStep("rm a.txt")
	d.remove(".git")
	d.undo(undo)
	same(t, before, d.exact())
}

func TestAttemptsAreUndoneTogether(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"a.txt": "one\n", "b.txt": "one\n"})
	before := d.exact()
	first := d.shellStep("echo two | tee a.txt b.txt; mkdir tmp; echo >tmp/t")
	second := d.shellStep("echo three >a.txt; rm -r tmp")
	first.Trail = first.Then(second.Trail)
	d.undo(first)
	same(t, before, d.exact())

	first = d.shellStep("echo two >a.txt")
	d.shell("echo mine >>a.txt")
	first.Trail = first.Then(d.shellStep("echo three >>a.txt").Trail)
	d.cannotUndo(first, "between two attempts", "a.txt")
}

func TestAnUndoWritesNothingThroughALink(t *testing.T) {
	t.Parallel()
	arrange := func(t *testing.T) (d, outside desk, untouched files) {
		d = newDesk(t, files{"src/a.txt": "one\n", "src/b.txt": "one\n", "../outside/a.txt": "two\n", "../outside/new.txt": "two\n"})
		outside = d.in("../outside")
		return d, outside, outside.exact()
	}
	const edits = "echo two | tee src/a.txt src/new.txt; rm src/b.txt"
	t.Run("that the step made", func(t *testing.T) {
		d, outside, untouched := arrange(t)
		before := d.exact()
		d.undo(d.shellStep("rm -r src; ln -s ../outside src"))
		same(t, before, d.exact())
		same(t, untouched, outside.exact())
	})
	t.Run("that was made since", func(t *testing.T) {
		d, outside, untouched := arrange(t)
		undo := d.shellStep(edits)
		d.shell("rm -r src; ln -s ../outside src")
		d.cannotUndo(undo, "no longer as the step left them", "src/a.txt", "src/b.txt", "src/new.txt")
		same(t, untouched, outside.exact())
	})
	t.Run("in place of the workspace", func(t *testing.T) {
		d, outside, untouched := arrange(t)
		d = d.in("src")
		undo := d.shellStep("cd ..; " + edits)
		d.shell("cd ..; rm -r src; ln -s ../outside src")
		d.cannotUndo(undo, "another folder")
		same(t, untouched, outside.exact())
	})
}

// Another agent's undo ran git clean, and deleted output that the agent had only read (github/copilot-cli#1675).
func TestAnUndoLeavesUntrackedAndIgnoredFiles(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a.txt": "one\n", ".gitignore": "*.log\n"})
	d.write(files{"output/results.csv": "1,2\n", "run.log": "log\n"})
	undo := d.shellStep("cat output/results.csv >a.txt; mkdir new; echo >new/b.txt; echo log >new/b.log")
	d.write(files{"new/mine.txt": "mine\n"})
	d.undo(undo)
	same(t, files{
		"a.txt": "0 one\n", ".gitignore": "0 *.log\n", "output/results.csv": "0 1,2\n", "run.log": "0 log\n", "new/b.log": "0 log\n", "new/mine.txt": "0 mine\n",
	}, d.tree())
}

// Another reverted .gitignore first, and then deleted what that had protected (cline/cline#14367).
func TestAnUndoOfIgnoreRulesLeavesWhatTheyWereAbout(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"echo data/ >>.gitignore", "rm .gitignore"} {
		d := newRepository(t, files{".gitignore": "models/\n"})
		d.write(files{"data/a.csv": "1\n", "models/a.bin": "2\n"})
		undo := d.shellStep(script)
		later := files{"data/b.csv": "3\n", "models/b.bin": "4\n"}
		d.write(later)
		d.undo(undo)
		same(t, files{".gitignore": "0 models/\n", "data/a.csv": "0 1\n", "models/a.bin": "0 2\n", "data/b.csv": "0 3\n", "models/b.bin": "0 4\n"}, d.tree())
	}
}

func TestAnUndoRefusesToRemoveWhatTheStepOnlyMovedIn(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{".gitignore": "/app/cache\n", "app/a.txt": "one\n"})
	d.write(files{"app/cache/weeks.db": "weeks of work\n"})
	d.awaitTick()
	undo := d.shellStep("mv app web")
	if runtime.GOOS == "linux" {
		d.cannotUndo(undo, "moved them here", "web/cache/weeks.db")
	} else {
		same(t, "0 weeks of work\n", d.undo(undo).tree()["web/cache/weeks.db"])
	}
}

// Others moved the branch and dropped commits (cline/cline#13550), clobbered the index
// (openai/codex#11626), and renamed nested .git folders (cline/cline#9317).
func TestAnUndoLeavesEveryRepositoryAsItIs(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"a.txt": "one\n"})
	d.write(files{"nested/b.txt": "one\n"})
	d.in("nested").init()
	before := d.exact()
	undo := d.step(func() {
		d.write(files{"a.txt": "two\n", "nested/b.txt": "two\n"})
		d.git("commit", "-qm", "By the step", "a.txt")
	})
	d.git("commit", "-q", "--allow-empty", "-m", "By a person")
	d.in("nested").git("add", "b.txt")
	repositories := d.gitFolders()
	d.undo(undo)
	same(t, before, d.exact())
	same(t, repositories, d.gitFolders())
}

// Another's undo in a monorepo destroyed work in a neighbouring folder (anomalyco/opencode#3176).
func TestAnUndoStaysInItsPartOfAMonorepo(t *testing.T) {
	t.Parallel()
	top := newRepository(t, files{"api/a.txt": "one\n", "web/a.txt": "one\n"})
	api := top.in("api")
	api.undo(api.shellStep("echo two | tee a.txt ../web/a.txt ../web/new.txt"))
	same(t, files{"api/a.txt": "0 one\n", "web/a.txt": "0 two\n", "web/new.txt": "0 two\n"}, top.tree())
}

const undoCommand = "undo"

// undoOnce is the part of a process that is to be killed.
func undoOnce(dir, folder string) {
	var undo workspace.Undo
	if err := json.NewDecoder(os.Stdin).Decode(&undo); err != nil {
		panic(err)
	}
	_, refusal := workspace.Store{Dir: dir}.Undo(context.Background(), session, folder, undo)
	panic(fmt.Sprint("the undo ended: ", refusal))
}

// killUndo runs an undo in another process, and kills that when it asks git for the nth blob.
func (d desk) killUndo(t *testing.T, undo workspace.Undo, nth int) {
	stored, err := json.Marshal(undo)
	must(t, err)
	child := exec.Command(os.Args[0], undoCommand, d.store.Dir, d.dir)
	child.Env = []string{"PATH=" + wrapGit(t, fmt.Sprintf(`n=0; while read id; do
		n=$((n + 1)); if [ $n -eq %d ]; then kill -9 $PPID; exit; fi; echo $id | "$git" "$@"; done`, nth))}
	child.Stdin, child.Stderr = strings.NewReader(string(stored)), os.Stderr
	_ = child.Run()
	same(t, syscall.SIGKILL, child.ProcessState.Sys().(syscall.WaitStatus).Signal())
}

func TestAnUndoThatWasKilledIsFinishedOrCalledPartial(t *testing.T) {
	arrange := func() (desk, files, workspace.Undo) {
		d := newDesk(t, files{"a.txt": "one\n", "b": "one\n", "c/d.txt": "one\n", "e.txt": "one\n"})
		return d, d.exact(), d.shellStep("rm -r b c; mkdir b; echo two | tee a.txt b/new.txt c e.txt")
	}
	// Each of the four blobs is read once to check it, and once to write it.
	for nth := 4; nth <= 8; nth++ {
		d, before, undo := arrange()
		d.killUndo(t, undo, nth)
		replaced := d.undo(undo)
		same(t, before, d.exact())
		same(t, files{"a.txt": "0 two\n", "b/new.txt": "0 two\n", "c": "0 two\n", "e.txt": "0 two\n"}, replaced.tree())
	}

	d, _, undo := arrange()
	d.killUndo(t, undo, 6)
	d.write(files{"e.txt": "mine\n"})
	left := d.exact()
	replaced, refusal := d.tryUndo(undo)
	if refusal == nil || !refusal.Partial || replaced == "" {
		t.Fatalf("got %+v and the folder %q", refusal, replaced)
	}
	same(t, []string{"e.txt"}, refusal.Paths)
	same(t, left, d.exact())
}

func TestAnEditInTheCourseOfAnUndoIsNotOverwritten(t *testing.T) {
	d := newDesk(t, files{"a.txt": "one\n", "b.txt": "one\n"})
	undo := d.shellStep("echo two | tee a.txt b.txt")
	// The third blob to be read is that which a.txt is given.
	t.Setenv("PATH", wrapGit(t, fmt.Sprintf(`n=0; while read id; do
		n=$((n + 1)); if [ $n -eq 3 ]; then echo mine >'%s'; fi; echo $id | "$git" "$@"; done`, d.path("b.txt"))))
	_, refusal := d.tryUndo(undo)
	same(t, &workspace.Refusal{Reason: `The undo stopped: "b.txt" could not be put back (it was changed meanwhile).`, Partial: true}, refusal)
	same(t, files{"a.txt": "0 one\n", "b.txt": "0 mine\n"}, d.tree())
}
