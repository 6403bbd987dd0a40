package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/shell"
)

// bubblewrap confines with the bwrap at the given path.
func bubblewrap(program string) confiner {
	return func(script *shell.Script, l layout) (err error) {
		// Root keeps its capabilities unless they are dropped, and could then
		// undo every mount.
		args := []string{program, "--die-with-parent", "--unshare-all", "--cap-drop", "ALL"}
		if l.network {
			args = append(args, "--share-net")
		} else {
			if script.WrapperInput, err = socketFilter(runtime.GOARCH); err != nil {
				return err
			}
			args = append(args, "--seccomp", "4")
		}
		for _, m := range mounts(l) {
			args = append(append(args, m.option...), m.path)
		}
		// Root needs no capability to change the kernel's settings in /proc/sys.
		for _, path := range append([]string{"/proc"}, l.hidden...) {
			args = append(args, "--remount-ro", path)
		}
		script.Wrapper = slices.Concat(args, []string{"--chdir", l.workspace, "--"})
		return nil
	}
}

type mount struct {
	path   string
	option []string
}

func readOnly(path string) mount { return mount{path, []string{"--ro-bind", path}} }
func writable(path string) mount { return mount{path, []string{"--bind", path}} }
func emptied(path string) mount  { return mount{path, []string{"--tmpfs"}} }

// mounts returns a layout's mounts with each after those that hold it, so that
// the rule for the innermost folder wins.
func mounts(l layout) []mount {
	all := []mount{readOnly("/"), {"/dev", []string{"--dev"}}, {"/proc", []string{"--proc"}}}
	// Daemons listen here, and a read-only mount stops neither a socket nor a FIFO.
	for _, dir := range []string{"/run", "/var/run", "/tmp", "/var/tmp"} {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			all = append(all, emptied(dir))
		}
	}
	// Some systems keep their resolver's settings, or their programs, in /run.
	for _, path := range []string{fspath.Resolve("/etc/resolv.conf"), "/run/current-system"} {
		if fspath.Within("/run", path) {
			all = append(all, mount{path, []string{"--ro-bind-try", path}})
		}
	}
	all = append(all, readOnly(l.workspace))
	for _, dir := range slices.Concat(l.writable, l.pinned()) {
		all = append(all, writable(dir))
	}
	for _, path := range l.readOnly {
		all = append(all, readOnly(path))
	}
	for _, dir := range l.hidden {
		all = append(all, emptied(dir))
	}
	slices.SortStableFunc(all, func(a, b mount) int { return cmp.Compare(len(a.path), len(b.path)) })
	return all
}

// pinned returns the writable folders above those that have a rule of their own.
// They must keep their names: a hidden folder whose parent was moved would be in
// plain view of the next command. A mount point cannot be renamed.
func (l layout) pinned() (dirs []string) {
	under := func(roots []string, dir string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return fspath.Within(root, dir) })
	}
	for _, path := range slices.Concat(l.hidden, l.readOnly, l.writable) {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir) && under(l.writable, dir); dir = filepath.Dir(dir) {
			if !under(slices.Concat(l.hidden, l.readOnly), dir) && !slices.Contains(l.writable, dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}
