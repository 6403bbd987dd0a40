//go:build unix

package workspace_test

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/agent/workspace"
	"planroom/internal/filediff"
	"planroom/planmode"
)

const session = "aaaaaaaaaaaaaaaaaaaa"

// TestMain gives the tests an empty home, and makes the random changes the same on every run. To try others:
//
//	go test ./internal/agent/workspace -run Random -rapid.seed 0 -rapid.checks 2000
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == childCommand {
		compareForever(os.Args[2], os.Args[3], workspace.Snapshot(os.Args[4]))
	}
	if len(os.Args) > 1 && os.Args[1] == undoCommand {
		undoOnce(os.Args[2], os.Args[3])
	}
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("PLANROOM_TEST_ALL") != "1" {
		fmt.Println("skipped: git is not installed")
		return
	}
	home, err := os.MkdirTemp("", "home")
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err == nil {
			err = flag.Set(name, value)
		}
	}
	if err != nil || os.Setenv("HOME", home) != nil || os.Unsetenv("XDG_CONFIG_HOME") != nil {
		panic(err)
	}
	m.Run()
	_ = os.RemoveAll(home)
}

// failer is what a test and a property have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// files maps paths to contents.
type files map[string]string

// desk is a folder, and a store for its snapshots.
type desk struct {
	t     failer
	dir   string
	store workspace.Store
}

func newDesk(t *testing.T, content files) desk { return deskIn(t, t.TempDir(), content) }

func deskIn(t failer, base string, content files) desk {
	d := desk{t, filepath.Join(base, "work"), workspace.Store{Dir: filepath.Join(base, "store")}}
	must(t, os.MkdirAll(d.dir, 0o755))
	d.write(content)
	return d
}

// newRepository commits the content.
func newRepository(t *testing.T, content files) desk {
	d := newDesk(t, content)
	d.init()
	return d
}

func (d desk) in(folder string) desk {
	d.dir = d.path(folder)
	return d
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) write(content files) {
	d.t.Helper()
	for name, text := range content {
		must(d.t, os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
		must(d.t, os.WriteFile(d.path(name), []byte(text), 0o644))
	}
}

func (d desk) remove(name string)   { must(d.t, os.RemoveAll(d.path(name))) }
func (d desk) move(from, to string) { must(d.t, os.Rename(d.path(from), d.path(to))) }

func (d desk) touch(names ...string) {
	for _, name := range names {
		must(d.t, os.Chtimes(d.path(name), time.Time{}, time.Unix(1e9, 0)))
	}
}

// editInSecret changes a file and puts its mtime back.
func (d desk) editInSecret(name, text string) {
	info, err := os.Stat(d.path(name))
	must(d.t, err)
	d.write(files{name: text})
	must(d.t, os.Chtimes(d.path(name), time.Time{}, info.ModTime()))
}

func (d desk) gitCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env = d.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (d desk) git(args ...string) string {
	d.t.Helper()
	out, err := d.gitCommand(args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (d desk) init(flags ...string) {
	d.t.Helper()
	d.git(append([]string{"init", "-q", "--template=", "-b", "main"}, flags...)...)
	d.commit()
}

// commit leaves an index that is newer than every file, so that snapshots borrow from it.
func (d desk) commit() {
	d.t.Helper()
	d.awaitTick()
	d.git("add", "-A")
	d.git("commit", "-q", "--allow-empty", "-m", "Commit")
}

// awaitTick waits for the file system's clock to move.
func (d desk) awaitTick() {
	stamp := func() time.Time {
		f, err := os.CreateTemp("", "tick")
		must(d.t, err)
		info, err := f.Stat()
		must(d.t, err)
		_, _ = f.Close(), os.Remove(f.Name())
		return info.ModTime()
	}
	for first := stamp(); !stamp().After(first); {
		continue
	}
}

func (d desk) tryTake() (workspace.Snapshot, error) {
	return d.store.Take(context.Background(), session, d.dir)
}

func (d desk) take() workspace.Snapshot {
	d.t.Helper()
	id, err := d.tryTake()
	must(d.t, err)
	return id
}

func (d desk) tryCompare(from workspace.Snapshot) (workspace.Changes, error) {
	return d.store.Compare(context.Background(), session, d.dir, from)
}

func (d desk) compare(from workspace.Snapshot) workspace.Changes {
	d.t.Helper()
	changes, err := d.tryCompare(from)
	must(d.t, err)
	return changes
}

// expect compares, and wants lines such as "modified a.txt +1 -1" or "added .env secret".
func (d desk) expect(from workspace.Snapshot, want ...string) workspace.Changes {
	d.t.Helper()
	changes := d.compare(from)
	var got []string
	for _, f := range changes.Files {
		line := fmt.Sprintf("%s %s", f.Status, f.Path)
		if f.OldPath != "" {
			line += " from " + f.OldPath
		}
		if f.Withheld == "" {
			line += fmt.Sprintf(" +%d -%d", f.Additions, f.Deletions)
		} else if line += " " + string(f.Withheld); len(f.Edits) != 1 || f.Edits[0].Hunks != nil {
			d.t.Fatalf("%s has the edits %v", line, f.Edits)
		}
		got = append(got, line)
	}
	same(d.t, want, got)
	return changes
}

func same[T any](t failer, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func refused(t failer, err error, want string) {
	t.Helper()
	if err == nil || err.Error() != want {
		t.Fatalf("got the error %v, want %q", err, want)
	}
}

func linesOf(f planmode.FileChange) []string { return f.Edits[0].Hunks[0].Lines }

// tree maps each file and link outside .git folders to its mode and content.
func (d desk) tree() files {
	found := files{}
	must(d.t, filepath.WalkDir(d.dir, func(path string, e fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, d.dir+"/")
		switch {
		case err != nil:
			return err
		case e.Name() == ".git" && e.IsDir():
			return fs.SkipDir
		case e.Type() == fs.ModeSymlink:
			target, err := os.Readlink(path)
			found[name] = "link " + target
			return err
		case e.Type().IsRegular() && e.Name() != ".git":
			info, _ := e.Info()
			content, err := os.ReadFile(path)
			found[name] = fmt.Sprintf("%o %s", info.Mode()&0o100, content)
			return err
		}
		return nil
	}))
	return found
}

// gitFolders maps everything in the .git folders below d to its mode, mtime and content.
func (d desk) gitFolders() files {
	found := files{}
	must(d.t, filepath.Walk(d.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && strings.Contains(path+"/", "/.git/") {
			content, _ := os.ReadFile(path) // a folder has none
			found[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(content))
		}
		return err
	}))
	return found
}

// apply gives the changes' patch to git apply.
func (d desk) apply(changes workspace.Changes) {
	d.t.Helper()
	patch := filediff.Patch(changes.Files)
	if patch == "" {
		return
	}
	cmd := d.gitCommand("apply", "--whitespace=nowarn")
	cmd.Stdin = strings.NewReader(patch)
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("git apply: %v\n%s\n%s", err, out, patch)
	}
}

// stored adds up the sizes of the files in the store.
func (d desk) stored() (total int64) {
	must(d.t, filepath.Walk(d.store.Dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	}))
	return total
}
