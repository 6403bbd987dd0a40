//go:build unix

package workspace_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"planroom/internal/agent/workspace"
	"planroom/planmode"
)

func TestRandomChangesAreListedAndTheirPatchApplies(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		base, err := os.MkdirTemp(parent, "")
		must(t, err)
		top := deskIn(t, base, nil)
		e := editor{t, top}
		e.setUp()

		repositories := top.gitFolders()
		from := e.take()
		for step := range 2 {
			before, earlier := e.tree(), deskIn(t, filepath.Join(base, strconv.Itoa(step)), nil)
			e.edit(pick(t, 1, 3, 6, 10))
			changes := e.compare(from)
			checkChanges(earlier, before, e.tree(), changes)
			from = changes.Next
		}
		same(t, repositories, top.gitFolders())
	})
}

func checkChanges(earlier desk, before, after files, changes workspace.Changes) {
	t := earlier.t
	changed, listed, start, want := map[string]bool{}, map[string]bool{}, maps.Clone(before), maps.Clone(after)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if before[name] != after[name] {
			changed[name] = true
		}
	}
	for i, f := range changes.Files {
		if i > 0 && changes.Files[i-1].Path >= f.Path || !utf8.ValidString(f.Path+f.OldPath) {
			t.Fatalf("%q is out of order, or is not UTF-8", f.Path)
		}
		binary := false
		for _, name := range []string{unquoted(f.Path), unquoted(f.OldPath)} {
			if name == "" {
				continue
			}
			listed[name] = true
			binary = binary || strings.Contains(before[name]+after[name], "\x00") || !utf8.ValidString(before[name]+after[name])
			if f.Withheld != "" { // the patch leaves it out, and it might be in another file's way
				delete(want, name)
				delete(start, name)
			}
		}
		same(t, map[bool]planmode.Withheld{true: planmode.WithheldBinary}[binary], f.Withheld)
	}
	same(t, changed, listed)
	earlier.plant(start)
	earlier.apply(changes)
	same(t, want, earlier.tree())
}

func unquoted(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}

// plant writes what [desk.tree] read.
func (d desk) plant(tree files) {
	for name, described := range tree {
		mode, content, _ := strings.Cut(described, " ")
		must(d.t, os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
		if mode == "link" {
			must(d.t, os.Symlink(content, d.path(name)))
		} else {
			must(d.t, os.WriteFile(d.path(name), []byte(content), map[string]os.FileMode{"0": 0o644, "100": 0o755}[mode]))
		}
	}
}

// pick is close to uniform, where rapid would favour the first few.
func pick[T any](t *rapid.T, from ...T) T {
	n := 0
	for range 7 {
		if n *= 2; rapid.Bool().Draw(t, "bit") {
			n++
		}
	}
	return from[n%len(from)]
}

// editor makes random changes in a folder.
type editor struct {
	*rapid.T
	desk
}

func (e *editor) setUp() {
	top, layout := e.desk, pick(e.T, "no repository", "no commit", "repository", "SHA-256", "subfolder", "CRLF")
	if layout == "subfolder" {
		top.write(files{"beside.txt": "beside\n", "in/here/first.txt": "first\n"})
		e.desk = top.in("in/here")
	}
	for range 8 {
		e.create()
	}
	if pick(e.T, true, false) {
		e.write(files{"nested/first.txt": "first\n"})
		e.in("nested").init("--object-format=" + pick(e.T, "sha1", "sha1", "sha256"))
	}
	e.awaitTick()
	switch layout {
	case "no repository":
		return
	case "SHA-256":
		top.git("init", "-q", "--template=", "--object-format=sha256")
	default:
		top.git("init", "-q", "--template=")
	}
	// The nested repository stays untracked, since git cannot add one that has another hash.
	top.git("-c", "core.autocrlf="+strconv.FormatBool(layout == "CRLF"), "add", "--", ".", ":(exclude,glob)**/nested/**", ":(exclude,glob)**/nested")
	if layout != "no commit" {
		top.git("commit", "-q", "--allow-empty", "-m", "Commit")
	}
	top.git("update-index", "--index-version", pick(e.T, "2", "4"), pick(e.T, "--split-index", "--no-split-index"))
	e.edit(pick(e.T, 0, 3)) // a dirty tree
}

func (e *editor) edit(times int) {
	for range times {
		tree := e.tree()
		if len(tree) == 0 {
			e.create()
			continue
		}
		name := pick(e.T, slices.Sorted(maps.Keys(tree))...)
		mode, content, _ := strings.Cut(tree[name], " ")
		switch action := pick(e.T, "create", "create", "delete", "rename", "rename and edit", "link", "chmod", "touch", "edit", "edit", "in secret", "endings"); {
		case action == "create":
			e.create()
		case action == "delete":
			e.remove(name)
		case action == "link":
			must(e.T, os.Symlink(pick(e.T, "a", "../..", "/nowhere", "d/"), e.path(e.clear(pick(e.T, name, e.name())))))
		case action == "rename" || mode == "link":
			e.remove(name)
			e.plant(files{e.clear(e.name()): tree[name]})
		case action == "rename and edit":
			e.remove(name)
			e.plant(files{e.clear(e.name()): tree[name] + e.ending(content)})
		case action == "chmod":
			must(e.T, os.Chmod(e.path(name), pick[os.FileMode](e.T, 0o755, 0o644, 0o600)))
		case action == "touch":
			e.touch(name)
		case action == "in secret":
			e.editInSecret(name, strings.Replace(content, "line", "LINE", 1))
		case action == "endings":
			e.write(files{name: strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\n", pick(e.T, "\n", "\r\n"))})
		default:
			lines := strings.SplitAfter(content, "\n")
			for range 2 {
				lines[pick(e.T, 0, len(lines)/2, len(lines)-1)] = pick(e.T, "", "new\n", "-- a\n", "\\ No newline\n", "diff --git a/1/2 b/3/4\n", "@@ -1 +1 @@\n", "\n")
			}
			e.write(files{name: strings.Join(lines, "")})
		}
	}
}

func (e *editor) ending(content string) string {
	if strings.Contains(content, "\r\n") {
		return "the end\r\n"
	}
	return "the end"
}

func (e *editor) create() {
	var content strings.Builder
	seed, ending := pick(e.T, 1, 2, 3, 4, 5), pick(e.T, "\n", "\n", "\r\n")
	for i := range pick(e.T, 0, 1, 5, 20) {
		fmt.Fprintf(&content, "line %d of text %d%s", i, seed, ending)
	}
	content.WriteString(pick(e.T, "", "", "", "", "no final newline", "é", "\x00", "\xff"))
	e.write(files{e.clear(e.name()): content.String()})
}

func (e *editor) name() string {
	names := []string{"a", "b.txt", "d", "with space", "new\nline", `"quote`, "it's\t\\", "-rf", ":(top)*", "é", "[x]", "trailing "}
	if runtime.GOOS == "linux" { // macOS refuses such a name
		names = append(names, "latin\xe9")
	}
	return pick(e.T, "", "", "", "a/", "d/", "d/d/", "nested/", "new\nline/") + pick(e.T, names...)
}

// clear makes way for a file, so that files take the place of folders and folders that of files.
func (e *editor) clear(name string) string {
	parts := strings.Split(name, "/")
	for i := range parts {
		above := strings.Join(parts[:i+1], "/")
		if info, err := os.Lstat(e.path(above)); err == nil && (above == name || !info.IsDir()) {
			e.remove(above)
		}
	}
	must(e.T, os.MkdirAll(filepath.Dir(e.path(name)), 0o755))
	return name
}
