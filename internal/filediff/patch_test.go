package filediff_test

import (
	"strings"
	"testing"

	"planroom/internal/filediff"
	"planroom/planmode"
)

// rewrite is the edit that replaces every line of from with those of to.
func rewrite(from, to file) planmode.Edit {
	e := planmode.Edit{From: from.version(), To: to.version()}
	if from.Text == to.Text {
		return e
	}
	h := planmode.Hunk{Old: 1, New: 1}
	for line := range strings.Lines(from.Text) {
		h.Lines = append(h.Lines, "-"+line)
	}
	for line := range strings.Lines(to.Text) {
		h.Lines = append(h.Lines, "+"+line)
	}
	e.Hunks = []planmode.Hunk{h}
	return e
}

// change is the entry for edits that take a file from one path to another.
func change(from, to string, edits ...planmode.Edit) planmode.FileChange {
	f := planmode.FileChange{ChangedFile: planmode.ChangedFile{Path: to, Status: planmode.FileModified}, Edits: edits}
	switch {
	case from != to:
		f.Status, f.OldPath = planmode.FileRenamed, from
	case edits[0].From == planmode.Version{}:
		f.Status = planmode.FileAdded
	case edits[len(edits)-1].To == planmode.Version{}:
		f.Status = planmode.FileDeleted
	}
	for _, e := range edits {
		for _, h := range e.Hunks {
			for _, line := range h.Lines {
				if strings.HasPrefix(line, "+") {
					f.Additions++
				} else if strings.HasPrefix(line, "-") {
					f.Deletions++
				}
			}
		}
	}
	return f
}

func list(files ...planmode.FileChange) []planmode.FileChange { return files }

func TestGitAppliesEachKindOfChange(t *testing.T) {
	none, one, two := file{}, plain("one\n"), plain("two\n")
	for name, versions := range map[string][]file{
		"added":            {none, one},
		"added empty":      {none, plain("")},
		"added script":     {none, script("run\n")},
		"deleted":          {one, none},
		"deleted empty":    {plain(""), none},
		"emptied":          {one, plain("")},
		"filled":           {plain(""), one},
		"mode":             {one, script("one\n")},
		"mode and text":    {script("one\n"), two},
		"loses last feed":  {one, plain("one")},
		"gains last feed":  {plain("one"), one},
		"CRLF":             {plain("a\r\nb\r\n"), plain("a\r\nc\r")},
		"link added":       {none, link("x")},
		"link redirected":  {link("x"), link("y")},
		"file to link":     {one, none, link("x")},
		"link to file":     {link("x"), none, one},
		"two edits":        {one, two, plain("three\n")},
		"looks like patch": {plain("-- a/x\n"), plain("++ b/x\n@@ -1 +1 @@\n\\ No newline at end of file\n")},
		"nothing":          {one, one},
	} {
		t.Run(name, func(t *testing.T) {
			var edits []planmode.Edit
			for i := 1; i < len(versions); i++ {
				edits = append(edits, rewrite(versions[i-1], versions[i]))
			}
			before, after := tree{}, tree{}
			if first := versions[0]; first != none {
				before["d/f"] = first
			}
			if last := versions[len(versions)-1]; last != none {
				after["d/f"] = last
			}
			checkApplies(t, filediff.Patch(list(change("d/f", "d/f", edits...))), before, after)
		})
	}
}

func TestGitAppliesRenames(t *testing.T) {
	one, two, three := plain("one\n"), plain("two\n"), script("three\n")
	checkApplies(t, filediff.Patch(list(
		change("a", "moved/a", rewrite(one, one)),
		change("b", "moved/b", rewrite(one, three)),
		change("c", "moved/c", rewrite(one, two), rewrite(two, three)),
		change("d", "over", rewrite(two, file{}), rewrite(one, one)),
		change("y", "x", rewrite(two, two)),
		change("x", "y", rewrite(one, one)),
	)),
		tree{"a": one, "b": one, "c": one, "d": one, "over": two, "x": one, "y": two},
		tree{"moved/a": one, "moved/b": three, "moved/c": three, "over": one, "x": two, "y": one})
}

func TestGitReadsOddNames(t *testing.T) {
	one, two := plain("one\n"), plain("two\n")
	var files []planmode.FileChange
	before, after := tree{}, tree{}
	for path, name := range map[string]string{
		"a b": "", " edges ": "", "x b/x": "", "tab\t": "", `back\slash`: "", `in"side`: "", "计划.md": "", "-dash": "", "\x1b[2J": "",
		"x\ndiff --git a/y b/y\nnew file mode 100644\n": "",
		`"\"first"`: `"first`,
	} {
		if name == "" {
			name = path
		}
		files = append(files, change(path, path, rewrite(one, two)))
		before[name], after[name] = one, two
		if name == path {
			files = append(files, change("old/"+path, "new/"+path, rewrite(one, one)), change("empty/"+path, "empty/"+path, rewrite(file{}, plain(""))))
			before["old/"+name], after["new/"+name], after["empty/"+name] = one, one, plain("")
		}
	}
	checkApplies(t, filediff.Patch(files), before, after)

	// Not every file system takes a name that is not UTF-8, so git only lists this one.
	latin := filediff.Patch(list(change(`"caf\351"`, `"caf\351"`, rewrite(one, two))))
	if got := git(t, t.TempDir(), latin, "apply", "--numstat", "-z"); got != "1\t1\tcaf\xe9\x00" {
		t.Errorf("git reads %q", got)
	}
}

func TestNothingForgesAHeader(t *testing.T) {
	const forged = "diff --git a/evil b/evil\nnew file mode 100755\n--- /dev/null\n+++ b/evil\n@@ -0,0 +1 @@\n+boo\n"
	added := func(mode planmode.FileMode, lines ...string) planmode.Edit {
		return planmode.Edit{To: planmode.Version{Mode: mode, ID: "1\n" + forged}, Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: lines}}}
	}
	unsigned := rewrite(plain("a\n"), plain("b\n"))
	unsigned.Hunks[0].Lines = append(unsigned.Hunks[0].Lines, "", forged)
	checkApplies(t, filediff.Patch(list(
		change("line", "line", added(planmode.ModeFile, "+a\n"+forged)),
		change("mode", "mode", added("100644\n"+forged, "+a\n")),
		change("\"un\nclosed", "\"un\nclosed", added(planmode.ModeFile, "+a\n")),
		change("unsigned", "unsigned", unsigned),
	)),
		tree{"unsigned": plain("a\n" + forged)},
		tree{"line": plain("a\n" + forged), "mode": plain("a\n"), "\"un\nclosed": plain("a\n"), "unsigned": plain("b\n" + forged)})
}

func TestAPatchLeavesOutWithheldFiles(t *testing.T) {
	secret := change(".env", ".env", rewrite(file{}, plain("KEY=1\n")))
	secret.Withheld = planmode.WithheldSecret
	got := filediff.Patch(list(secret, change("a", "a", rewrite(plain("one\n"), plain("two")))))
	const want = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+two\n\\ No newline at end of file\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
