//go:build unix

package workspace_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"planroom/internal/agent/workspace"
)

const childCommand = "compare-forever"

// compareForever is the part of a process that is to be killed.
func compareForever(dir, folder string, from workspace.Snapshot) {
	store := workspace.Store{Dir: dir}
	for {
		if _, err := store.Compare(context.Background(), session, folder, from); err != nil {
			panic(err)
		}
		if _, err := store.Take(context.Background(), session, folder); err != nil {
			panic(err)
		}
	}
}

// wrapGit returns a PATH whose git is a script, in which $git is the real one.
func wrapGit(t *testing.T, script string) string {
	git, err := exec.LookPath("git")
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "git"), fmt.Appendf(nil, "#!/bin/sh\ngit='%s'\n%s\n", git, script), 0o755))
	return dir + ":" + os.Getenv("PATH")
}

// A crash of another agent, in the middle of a snapshot, left nested .git folders renamed (cline/cline#9317).
func TestAKillAtAnyCallToGitLosesNothing(t *testing.T) {
	for call := 1; call <= 8; call++ {
		d := newRepository(t, files{"a.txt": "one\n"})
		d.write(files{"nested/b.txt": "one\n"})
		d.in("nested").init()
		from, repositories := d.take(), d.gitFolders()
		d.write(files{"a.txt": "two\n", "nested/b.txt": "two\n"})

		// The chosen call says that it has begun, and never ends.
		signals := t.TempDir()
		must(t, syscall.Mkfifo(signals+"/begun", 0o600))
		child := exec.Command(os.Args[0], childCommand, d.store.Dir, d.dir, string(from))
		child.Env = []string{"PATH=" + wrapGit(t, fmt.Sprintf(`cd '%s'; echo >>calls
			if [ $(wc -l <calls) -eq %d ]; then echo >begun; exec sleep 60; fi; exec "$git" "$@"`, signals, call))}
		child.SysProcAttr, child.Stderr = &syscall.SysProcAttr{Setpgid: true}, os.Stderr
		must(t, child.Start())
		begun, err := os.Open(signals + "/begun")
		must(t, err)
		_, _ = bufio.NewReader(begun).ReadString('\n')
		_ = begun.Close()
		must(t, syscall.Kill(-child.Process.Pid, syscall.SIGKILL))
		_ = child.Wait()

		d.expect(from, "modified a.txt +1 -1", "modified nested/b.txt +1 -1")
		same(t, repositories, d.gitFolders())
	}
}

func TestWhatAKilledGitLeavesIsNoObstacle(t *testing.T) {
	t.Parallel()
	d := newDesk(t, nil)
	from := d.take()
	d.write(files{"a.txt": "one\n"})
	d.expect(from, "added a.txt +1 -0")
	// Git writes a pack's .keep file, then the pack, then its index.
	private := d.in("../store/" + session + "/git-sha1")
	indexes, _ := filepath.Glob(private.path("objects/pack/*.idx"))
	same(t, 2, len(indexes))
	for _, index := range indexes {
		must(t, os.Rename(index, strings.TrimSuffix(index, ".idx")+".keep"))
	}
	private.write(files{"config": "[cor", "refs/heads/none.lock": ""})
	d.expect(from, "added a.txt +1 -0")
}

func TestCallsForOneSessionTakeTurns(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"a.txt": "one\n"})
	from := d.take()
	d.write(files{"a.txt": "two\n"})

	lock := flock.New(filepath.Join(d.store.Dir, session, "lock"))
	must(t, lock.Lock())
	hurried := d
	hurried.store.Limits.Time = 100 * time.Millisecond
	_, err := hurried.tryCompare(from)
	refused(t, err, "the snapshot took more than 0.1 seconds")
	must(t, lock.Unlock())

	var all errgroup.Group
	results := make([]workspace.Changes, 4)
	for i := range results {
		all.Go(func() (err error) {
			results[i], err = d.tryCompare(from)
			return err
		})
	}
	must(t, all.Wait())
	for _, result := range results {
		same(t, []string{"-one\n", "+two\n"}, linesOf(result.Files[0]))
	}
}
