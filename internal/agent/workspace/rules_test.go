//go:build unix

package workspace_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Another agent's undo went by the later .gitignore, and deleted what the earlier one protected (cline/cline#14367).
func TestAStepNeitherHidesNorExposesAFileByChangingRules(t *testing.T) {
	for _, rules := range []string{
		"top/in/.gitignore", "top/.gitignore", "top/.git/info/exclude", "home/.config/git/ignore", "xdg/git/ignore", "home/global", "top/local",
	} {
		t.Run(rules, func(t *testing.T) {
			all := newDesk(t, files{"top/in/first": ""})
			all.in("top").init()
			t.Setenv("HOME", all.path("home"))
			switch rules {
			case "xdg/git/ignore":
				t.Setenv("XDG_CONFIG_HOME", all.path("xdg"))
			case "home/global":
				all.write(files{"home/.gitconfig": "[core]\nexcludesFile = ~/global\n"})
			case "top/local":
				all.in("top").git("config", "core.excludesFile", "local")
			}
			d := all.in("top/in")
			all.write(files{rules: "private\n", "top/in/private": "one\n"})
			from := d.take()

			all.write(files{rules: "sly\n", "top/in/sly": "one\n", "top/in/private": "two\n"})
			want := []string{"added sly +1 -0"}
			if rules == "top/in/.gitignore" {
				want = append([]string{"modified .gitignore +1 -1"}, want...)
			}
			next := d.expect(from, want...).Next

			d.write(files{"sly": "two\n", "private": "three\n"})
			if rules != "top/in/.gitignore" {
				// Nobody saw these rules change, so they hold for no later step either.
				d.expect(next, "modified sly +1 -1")
				return
			}
			changes := d.expect(next, "modified private +1 -1")
			same(t, []string{"-two\n", "+three\n"}, linesOf(changes.Files[0]))
		})
	}
}

func TestNewRulesHideNothingFromTheirOwnStep(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{"old/a": "one\n"})
	from := d.take()
	d.write(files{"new/.gitignore": "*\n", "new/b": "b\n", "old/c": "c\n"})
	d.in("old").git("init", "-q", "--template=")
	d.write(files{"old/.git/info/exclude": "*\n"})
	d.expect(from, "added new/.gitignore +1 -0", "added new/b +1 -0", "added old/c +1 -0")
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
		d := newRepository(t, files{"out/kept": "one\n", "out/missing": "", "out/untracked": "", "kept.log": "one\n"})
		d.write(files{".gitignore": "out/\n*.log\n", "forced.log": "one\n"})
		d.git("update-index", layout)
		d.git("-c", "splitIndex.maxPercentChange=100", "rm", "-q", "--cached", "out/untracked")
		d.remove("out/missing")
		from := d.take()

		d.write(files{"out/kept": "two\n", "out/missing": "back\n", "out/untracked": "x\n", "out/new": "x\n", "kept.log": "two\n"})
		d.git("rm", "-qf", "--cached", "kept.log")
		d.git("add", "-f", "forced.log")
		next := d.expect(from, "modified kept.log +1 -1", "modified out/kept +1 -1", "added out/missing +1 -0").Next

		d.write(files{"kept.log": "three\n", "forced.log": "two\n"})
		d.expect(next, "modified forced.log +1 -1")
	}
}

func TestAFolderThatItsRepositoryIgnoresIsStillTracked(t *testing.T) {
	t.Parallel()
	for _, rule := range []string{"*", "/scratch/"} {
		d := newRepository(t, files{".gitignore": rule, "scratch/in/.gitignore": "*.log\n"}).in("scratch/in")
		from := d.take()
		d.write(files{"a": "one\n", "a.log": ""})
		d.expect(from, "added a +1 -0")
	}
}

func TestRulesCanIgnoreCase(t *testing.T) {
	t.Parallel()
	d := newRepository(t, files{".gitignore": "*.Log\n"})
	d.git("config", "core.ignoreCase", "true")
	from := d.take()
	d.write(files{"a.LOG": "", "b": ""})
	d.expect(from, "added b +0 -0")
}

func TestRandomRulesIgnoreWhatGitDoes(t *testing.T) {
	t.Parallel()
	parent, content := t.TempDir(), files{}
	for _, folder := range []string{"", "a/", "a/b/", "a/b/a/", "b/", "ab/"} {
		for _, name := range []string{"x", "x.o", "1", "-", "]", "#x", "!x", "x ", "*", "{x}", "X"} {
			content[folder+name] = folder + name
		}
	}
	// There is no "a**", which git lets span folders although its manual says otherwise.
	globs := []string{
		"a", "a", "b", "x", "*", "*", "**", "**", "?", "*.o", "a*", "[a-b]", "[!x]", "[^a]", "[]x]", "[x-]", "[[:digit:]]", "[[:upper:]x]",
		"[[:punct:]]", "[x", `\#x`, "#x", `\!x`, `x\ `, "x  ", `\*`, "{x}", `x\`, "x\r",
	}
	rapid.Check(t, func(t *rapid.T) {
		base, err := os.MkdirTemp(parent, "")
		must(t, err)
		top := deskIn(t, base, files{"in/.gitignore": ""})
		top.git("init", "-q", "--template=")
		for _, name := range []string{".git/info/exclude", ".gitignore", "in/.gitignore", "in/a/.gitignore"} {
			var text strings.Builder
			for range pick(t, 0, 1, 2, 4) {
				text.WriteString(pick(t, "", "", "!") + pick(t, "", "", "", "/", "in/"))
				for range pick(t, 0, 0, 1, 2) {
					text.WriteString(pick(t, "a", "b", "*", "**") + "/")
				}
				text.WriteString(pick(t, globs...) + pick(t, "", "", "", "/") + "\n")
			}
			t.Logf("%s: %q", name, text.String())
			top.write(files{name: text.String()})
		}
		if top.gitCommand("check-ignore", "-q", "in").Run() == nil {
			return // then the repository's rules are set aside
		}
		d := top.in("in")
		from := d.take()
		d.write(content)

		var want, got []string
		for name := range strings.SplitSeq(d.git("ls-files", "-z", "--others", "--exclude-standard"), "\x00") {
			if name != "" && filepath.Base(name) != ".gitignore" {
				want = append(want, name)
			}
		}
		for _, f := range d.compare(from).Files {
			got = append(got, f.Path)
		}
		slices.Sort(want)
		same(t, want, got)
	})
}
