//go:build unix

package tools_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"planroom/internal/agent/tools"
)

type args map[string]any

type desk struct {
	*testing.T
	tools.Env
}

func open(t *testing.T, files map[string]string) *desk {
	t.Helper()
	t.Parallel()
	d := &desk{t, tools.Env{Workspace: t.TempDir()}}
	for name, text := range files {
		d.put(name, text)
	}
	return d
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.Workspace, name) }

func (d *desk) put(name, text string) {
	d.check(os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
	d.check(os.WriteFile(d.path(name), []byte(text), 0o644))
}

func (d *desk) holds(name, want string) {
	d.Helper()
	if got, err := os.ReadFile(d.path(name)); string(got) != want {
		d.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (d *desk) prepare(name string, input any) (tools.Action, error) {
	raw, err := json.Marshal(input)
	d.check(err)
	all := tools.All()
	return all[slices.IndexFunc(all, func(t tools.Tool) bool { return t.Name == name })].Prepare(d.Env, raw)
}

func (d *desk) call(name string, input any) (string, error) {
	action, err := d.prepare(name, input)
	if err != nil {
		return "", err
	}
	return action.Run(d.Context())
}

func (d *desk) gives(name string, input any, want string) {
	d.Helper()
	if got, err := d.call(name, input); err != nil || got != want {
		d.Errorf("%s %v: got %q, %v; want %q", name, input, got, err, want)
	}
}

func (d *desk) refuses(name string, input any, want string) {
	d.Helper()
	if got, err := d.call(name, input); err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("%s %.80v: got %.80q, %v; want an error with %q", name, input, got, err, want)
	}
}

func (d *desk) refusesFile(path, want string) {
	d.Helper()
	d.refuses("read_file", args{"file_path": path}, want)
	d.refuses("write_file", args{"file_path": path, "content": "x"}, want)
	d.refuses("edit_file", args{"file_path": path, "old_string": "secret", "new_string": "x"}, want)
}

const none = "[No matches. Files that git ignores are not searched.]\n"

func TestBadArguments(t *testing.T) {
	d := open(t, map[string]string{"a": "aaa\n"})
	d.refuses("read_file", "a", "not a JSON object")
	d.refuses("read_file", args{"path": "a"}, `no argument "path"; call it as read_file {file_path: string, offset?: integer`)
	d.refuses("read_file", args{"file_path": "a", "offset": "2"}, "offset has the wrong type")
	d.refuses("read_file", args{"file_path": "a", "offset": 2}, "the last line is 1")
	d.refuses("read_file", args{"file_path": "a", "limit": -1}, "negative")
	d.refuses("read_file", args{"file_path": "b"}, "does not exist")
	d.refuses("write_file", args{"file_path": "a"}, "content is missing")
	d.refuses("write_file", args{"file_path": "a", "content": nil}, "content is missing")
	d.refuses("write_file", args{"file_path": "a", "content": strings.Repeat("x", 300<<10)}, "in parts")
	d.refuses("edit_file", args{"file_path": "a", "old_string": "aa", "new_string": ""}, "more than once")
	d.refuses("edit_file", args{"file_path": "a", "old_string": "b", "new_string": ""}, "is not in a")
	d.refuses("edit_file", args{"file_path": "a", "old_string": "", "new_string": "b"}, "empty")
	d.refuses("glob", args{"pattern": "[a"}, "not a valid glob")
	d.refuses("glob", args{"pattern": "../*"}, "outside")
	d.refuses("grep", args{"pattern": "("}, "RE2")
	d.refuses("bash", args{"command": " "}, "empty")
	d.refuses("bash", args{"command": "true", "timeout_seconds": 1e6}, "from 1 to")
	d.holds("a", "aaa\n")
}

func TestFileToolsStayInBounds(t *testing.T) {
	d := open(t, map[string]string{"outside/f": "secret", "w/data/db": "secret", "w/plain": "text"})
	d.Workspace = d.path("w")
	d.Hidden = []string{d.path("data"), d.path("unborn")}
	for link, target := range map[string]string{
		"out": "../outside", "dangling": "../outside/new", "alias": "data", "soon": "unborn/x", "in": d.path("plain"), "loop": "loop",
	} {
		d.check(os.Symlink(target, d.path(link)))
	}
	for _, path := range []string{"../outside/f", d.path("../outside/f"), "out/f", "out/new/f", "dangling"} {
		d.refusesFile(path, "outside the workspace")
	}
	for _, path := range []string{"data/db", "DATA/db", "alias/db", "alias/new", "unborn/token", "soon"} {
		d.refusesFile(path, "Planroom's own data")
	}
	d.refusesFile("loop", "not a regular file")
	d.gives("read_file", args{"file_path": "in"}, "1\ttext\n")
	d.gives("grep", args{"pattern": "secret"}, none)
	d.gives("glob", args{"pattern": "*/*"}, none)
}

func TestThePlanFile(t *testing.T) {
	d := open(t, nil)
	state := t.TempDir()
	d.Hidden, d.PlanFile = []string{state}, filepath.Join(state, "plans", "plan.md")
	for path, want := range map[string]bool{d.PlanFile: true, "plan.md": false} {
		if action, err := d.prepare("write_file", args{"file_path": path, "content": "x"}); err != nil || action.PlanFile != want {
			t.Errorf("%s: PlanFile is %t, %v", path, action.PlanFile, err)
		}
	}
	d.gives("write_file", args{"file_path": d.PlanFile, "content": "# Plan"}, "Created "+d.PlanFile+".")
	d.gives("read_file", args{"file_path": d.PlanFile}, "1\t# Plan\n")
	d.refusesFile(d.PlanFile+".other", "outside the workspace")

	d.put("source", "secret")
	d.check(errors.Join(os.Remove(d.PlanFile), os.Symlink(d.path("source"), d.PlanFile)))
	d.refusesFile(d.PlanFile, "not a regular file")
}

func TestWhatIsNotText(t *testing.T) {
	d := open(t, map[string]string{"binary": "\x7fELF\x00\x00\x00\x01", "latin": "un caf\xe9\n", "huge": "", "dir/f": ""})
	d.check(errors.Join(syscall.Mkfifo(d.path("fifo"), 0o600), syscall.Mkfifo(d.path(".gitignore"), 0o600), os.Truncate(d.path("huge"), 1<<30)))
	for path, want := range map[string]string{"binary": "binary", "latin": "iconv", "huge": "8 MiB", "dir": "folder", "fifo": "not a regular file"} {
		d.refusesFile(path, want)
	}
	d.gives("grep", args{"pattern": "ELF|caf"}, "latin:1:un caf\uFFFD\n[Too large or unreadable, so not searched: 1, such as \"huge\". Use bash for those.]\n")
}

func TestFilesKeepTheirForm(t *testing.T) {
	d := open(t, nil)
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	wide := func(format string) func(string) string {
		return func(text string) (out string) {
			for _, b := range []byte(crlf(text)) {
				out += fmt.Sprintf(format, b)
			}
			return out
		}
	}
	for name, save := range map[string]func(string) string{
		"plain":    strings.Clone,
		"CRLF":     crlf,
		"CR":       strings.NewReplacer("\n", "\r").Replace,
		"BOM":      func(text string) string { return "\ufeff" + text },
		"UTF-16LE": func(text string) string { return "\xff\xfe" + wide("%c\x00")(text) },
		"UTF-16BE": func(text string) string { return "\xfe\xff" + wide("\x00%c")(text) },
	} {
		d.put(name, save("one\ntwo\nthree\n"))
		d.check(os.Chmod(d.path(name), 0o775))
		d.gives("read_file", args{"file_path": name}, "1\tone\n2\ttwo\n3\tthree\n")
		d.gives("grep", args{"pattern": "^two$"}, name+":2:two\n")
		d.gives("edit_file", args{"file_path": name, "old_string": "one\ntwo", "new_string": "1\n2\n2.5"}, "Changed "+name+".")
		d.holds(name, save("1\n2\n2.5\nthree\n"))
		d.gives("write_file", args{"file_path": name, "content": "all\nnew\n"}, "Changed "+name+".")
		d.holds(name, save("all\nnew\n"))
		if info, err := os.Stat(d.path(name)); err != nil || info.Mode() != 0o775 {
			t.Errorf("%s lost its mode: %v", name, err)
		}
	}
	d.put("mixed", "a\nb\r\nc\r\nd\n")
	d.gives("edit_file", args{"file_path": "mixed", "old_string": "b\nc", "new_string": "x\ny"}, "Changed mixed.")
	d.holds("mixed", "a\nx\r\ny\r\nd\n")
}

func TestAWriteIsWhatWasShownOrNothing(t *testing.T) {
	d := open(t, map[string]string{"a": "one\n", "other/b": "one\n", "dir/b": "one\n"})
	for path, meanwhile := range map[string]func(){
		"a":     func() { d.put("a", "theirs\n") },
		"new":   func() { d.put("new", "") },
		"dir/b": func() { d.check(errors.Join(os.RemoveAll(d.path("dir")), os.Symlink("other", d.path("dir")))) },
	} {
		action, err := d.prepare("write_file", args{"file_path": path, "content": "two\n"})
		d.check(err)
		if want := "--- a\n+++ a\n@@ -1 +1 @@\n-one\n+two\n"; path == "a" && action.Diff != want {
			t.Errorf("the diff is %q", action.Diff)
		}
		meanwhile()
		if _, err := action.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "nothing was written") {
			t.Errorf("%s: %v", path, err)
		}
	}
	d.holds("a", "theirs\n")
	d.holds("other/b", "one\n")
	d.gives("write_file", args{"file_path": "x/y/z", "content": "deep"}, "Created x/y/z.")
	d.holds("x/y/z", "deep")
	d.check(os.Chmod(d.path("a"), 0o444))
	d.refuses("write_file", args{"file_path": "a", "content": ""}, "read-only")
}

func TestSearchesSkipWhatGitIgnores(t *testing.T) {
	d := open(t, map[string]string{
		".gitignore":        "# note\r\n*.log\r\n!keep.log\r\n/top.go\r\nbuild/\r\ngen/**\r\n!gen/kept.go\r\n",
		".git/info/exclude": "mine.go\n",
		"src/.gitignore":    "/local.go\n!again.log\n",
	})
	kept := []string{"a.go", "gen/kept.go", "keep.log", "src/again.log", "src/build", "src/deep/local.go", "src/top.go"}
	for _, name := range append([]string{".git/x", "a.log", "top.go", "build/a.go", "gen/a.go", "src/local.go", "src/mine.go"}, kept...) {
		d.put(name, "needle\n")
	}
	d.gives("grep", args{"pattern": "needle"}, strings.Join(kept, ":1:needle\n")+":1:needle\n")
	d.gives("glob", args{"pattern": "**/*.go"}, "a.go\ngen/kept.go\nsrc/deep/local.go\nsrc/top.go\n")
	d.gives("glob", args{"pattern": d.path("src/*.{go,log}")}, "src/again.log\nsrc/top.go\n")
}

func TestResultsAreBounded(t *testing.T) {
	d := open(t, map[string]string{"long": strings.Repeat("line\n", 5000), "wide": strings.Repeat(strings.Repeat("語", 5000)+"\n", 100)})
	for i := range 501 {
		d.put(fmt.Sprint("many/", i), "")
	}
	d.gives("read_file", args{"file_path": "long", "offset": 7, "limit": 1}, "7\tline\n[Lines 7 to 7 of 5000. For more, use offset 8.]\n")
	for _, c := range []struct {
		tool  string
		input args
		want  string
	}{
		{"read_file", args{"file_path": "long", "limit": 1e6}, "use offset 2001"},
		{"read_file", args{"file_path": "wide"}, "For more, use offset"},
		{"grep", args{"pattern": "line"}, "first 200"},
		{"grep", args{"pattern": "語"}, "more bytes"},
		{"glob", args{"pattern": "**"}, "first 500"},
		{"bash", args{"command": "seq 200000"}, "left out"},
		{"bash", args{"command": "seq 200000"}, "\n200000\n"},
	} {
		if got, err := d.call(c.tool, c.input); err != nil || len(got) > 52<<10 || !strings.Contains(got, c.want) {
			t.Errorf("%s %v: %d bytes, %v; want %q in them", c.tool, c.input, len(got), err, c.want)
		}
	}
}

func TestBash(t *testing.T) {
	d := open(t, map[string]string{"a": "text\n"})
	d.gives("bash", args{"command": "false; yes | head -1; cat a"}, "y\ntext\n")
	d.refuses("bash", args{"command": "echo why >&2; exit 3"}, "exit code 3\nwhy")
	d.refuses("bash", args{"command": "sleep 60", "timeout_seconds": 1}, "stopped after 1 s")

	ctx, cancel := context.WithCancel(t.Context())
	d.Output = writerFunc(cancel)
	action, err := d.prepare("bash", args{"command": "echo started; sleep 60"})
	d.check(err)
	if _, err := action.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled command gave %v", err)
	}
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) { f(); return len(p), nil }
