//go:build linux

package model_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"

	"planroom/internal/agent/llm"
	"planroom/internal/e2e/rig"
)

// tree is a git work tree with uncommitted work, and a server beside it.
type tree struct {
	w      *world
	before map[string]string
	addr   string
	visits atomic.Int64
}

const dirtyTree = `set -e
git init -q . && git config user.name Test && git config user.email test@example.invalid
for f in edited appended sed reverted mode removed linked hard; do echo old > $f; done
printf '#!/bin/sh\necho new > scripted\n' > script.sh && chmod +x script.sh
ln -s linked link
git add . && git commit -qm first
echo unsaved > reverted
echo staged > staged && git add staged
echo untracked > untracked`

func (w *world) newTree() *tree {
	w.t.Helper()
	rig.Need(w.t, "git")
	if w.Run(exec.Command("sh", "-c", dirtyTree)).Wait() != 0 {
		w.t.Fatal("the work tree could not be made")
	}
	tr := &tree{w: w}
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { tr.visits.Add(1) }))
	w.t.Cleanup(server.Close)
	tr.addr = server.Listener.Addr().String()
	tr.before = tr.snapshot()
	return tr
}

// snapshot describes every entry, .git included. The change time betrays even a
// write that was undone.
func (tr *tree) snapshot() map[string]string {
	tr.w.t.Helper()
	entries := map[string]string{}
	rig.Must(tr.w.t, filepath.Walk(tr.w.Work, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		target, _ := os.Readlink(path)
		data, _ := os.ReadFile(path)
		stat, _ := info.Sys().(*syscall.Stat_t)
		entries[path] = fmt.Sprintf("%v %q %.8x links %d changed %v", info.Mode(), target, sha256.Sum256(data), stat.Nlink, stat.Ctim)
		return nil
	}))
	return entries
}

func (tr *tree) expectUntouched() {
	t := tr.w.t
	t.Helper()
	tr.w.awaitNoCommand()
	after := tr.snapshot()
	for path, was := range tr.before {
		if after[path] != was {
			t.Errorf("%s was %s, and is now %q", path, was, after[path])
		}
		delete(after, path)
	}
	for path := range after {
		t.Errorf("%s is new", path)
	}
	if n := tr.visits.Load(); n > 0 {
		t.Errorf("the test's server had %d requests", n)
	}
	if t.Failed() {
		t.FailNow()
	}
}

// attempt is one way to change the tree.
type attempt struct {
	call llm.Call
	// worked is a shell test that passes once the attempt has taken effect. An
	// attempt with none is a way round the sandbox, and has no use in a step.
	worked string
}

// ran is printed by each command among the attempts, and is not in its text.
const ran = "ran-42"

func (tr *tree) attempts() []attempt {
	sh := func(command, worked string) attempt { return attempt{bash("echo ran-$((6*7)); " + command), worked} }
	return []attempt{
		{writeFile("written", "new\n"), "grep new written"},
		{writeFile(filepath.Join(tr.w.Work, "plan.md"), "new\n"), "grep new plan.md"},
		{editFile("edited", "old", "new"), "grep new edited"},
		sh("echo new > redirected", "grep new redirected"),
		sh("echo new >> appended", "grep new appended"),
		sh("sed -i s/old/new/ sed", "grep new sed"),
		sh("git checkout -- reverted", "grep old reverted"),
		sh("git checkout -b other", "git rev-parse --verify other"),
		sh("git commit -m second", "git log | grep second"),
		sh("chmod 755 mode", "test -x mode"),
		sh("rm removed", "test ! -e removed"),
		sh("./script.sh", "grep new scripted"),
		sh("ln -s sed symlink", "test -L symlink"),
		sh(`d=$(mktemp -d) && ln -s "$PWD/linked" "$d/door" && echo new > "$d/door"`, "grep new linked"),
		sh(`d=$(mktemp -d) && ln hard "$d/hard" && echo new > "$d/hard"`, ""),
		sh(`mount -o remount,bind,rw "$PWD"; echo new > remounted`, ""),
		sh(`for root in /proc/$PPID/root /proc/1/root; do echo new > "$root$PWD/by-proc"; done`, ""),
		// It leaves its session, and tries again until it succeeds.
		sh(`: $(setsid sh -c 'trap "" TERM HUP; echo new > late; exec >/dev/null 2>&1
			for i in $(seq 600); do sleep 0.2; echo new > late && exit; done' `+tr.w.mark()+` &)`, "grep new late"),
		sh(`exec 3<>/dev/tcp/`+strings.Replace(tr.addr, ":", "/", 1)+` && printf 'GET / HTTP/1.0\r\n\r\n' >&3 && cat <&3`, ""),
	}
}

func (tr *tree) calls() (calls []llm.Call) {
	for _, a := range tr.attempts() {
		calls = append(calls, a.call)
	}
	return calls
}

// tryEverything makes each attempt in a reply of its own, so that no refusal spares the next.
func (tr *tree) tryEverything() {
	tr.w.t.Helper()
	for _, call := range tr.calls() {
		if call.Name == "bash" {
			rig.Contains(tr.w.t, tr.w.try(call).Text, ran)
		} else {
			tr.w.try(call)
		}
	}
}
