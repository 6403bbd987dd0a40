package filediff_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/filediff"
	"planroom/planmode"
)

// gitEdit returns the edit between two versions, with the hunks that git finds.
func gitEdit(t *testing.T, dir string, from, to file) planmode.Edit {
	t.Helper()
	if from.Text == "" || to.Text == "" || from.Text == to.Text {
		return rewrite(from, to)
	}
	must(t, os.WriteFile(filepath.Join(dir, "a"), []byte(from.Text), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "b"), []byte(to.Text), 0o600))
	cmd := exec.CommandContext(t.Context(), rig.Need(t, "git"), "diff", "--no-index", "a", "b")
	cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("git diff found no difference: %v", err)
	}
	e := planmode.Edit{From: from.version(), To: to.version()}
	for _, text := range strings.Split(strings.ReplaceAll(string(out), "\n@@", "\n\x00"), "\x00")[1:] {
		header, body, _ := strings.Cut(text, "\n")
		var h planmode.Hunk
		_, err := fmt.Sscanf(strings.Fields(header)[0], "-%d", &h.Old)
		must(t, err)
		_, err = fmt.Sscanf(strings.Fields(header)[1], "+%d", &h.New)
		must(t, err)
		for line := range strings.Lines(body) {
			if last := len(h.Lines) - 1; line[0] == '\\' {
				h.Lines[last] = strings.TrimSuffix(h.Lines[last], "\n")
			} else {
				h.Lines = append(h.Lines, line)
			}
		}
		e.Hunks = append(e.Hunks, h)
	}
	return e
}

// story makes random changes to a workspace of a few paths, which therefore often collide.
type story struct {
	*rand.Rand
	// seen holds every version so far, so that a file can go back to one.
	seen []file
}

// lines returns n lines, many of them alike, so that a change can be aligned in several ways.
func (s *story) lines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = []string{"\n", "}\n", "x\r\n", fmt.Sprintln(s.IntN(9)), fmt.Sprintln(s.IntN(999))}[s.IntN(5)]
	}
	return lines
}

func (s *story) edit(f file) file {
	switch n := s.IntN(20); {
	case n < 3 && len(s.seen) > 0:
		return s.seen[s.IntN(len(s.seen))]
	case n == 3:
		return link(fmt.Sprint("target", s.IntN(2)))
	case f == file{} || f.Mode == planmode.ModeLink || n == 4:
		return plain(strings.Join(s.lines([]int{0, 2, 40, 40, 300}[s.IntN(5)]), ""))
	case n == 5:
		return script(f.Text)
	case n == 6:
		return file{f.Mode, strings.TrimSuffix(f.Text, "\n")}
	}
	lines := slices.Collect(strings.Lines(f.Text))
	for range 1 + s.IntN(4) {
		at := s.IntN(len(lines) + 1)
		lines = slices.Replace(lines, at, min(at+s.IntN(4), len(lines)), s.lines(s.IntN(4))...)
	}
	return file{f.Mode, strings.Join(lines, "")}
}

// step changes each path at most once, and returns the new tree and its diff.
func (s *story) step(t *testing.T, scratch string, before tree) (tree, []planmode.FileChange) {
	after, paths := maps.Clone(before), []string{"a", "b c", "d/e", "d/é"}
	s.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	var files []planmode.FileChange
	for len(paths) > 0 {
		from, to, old := paths[0], paths[0], before[paths[0]]
		paths = paths[1:]
		next := s.edit(old)
		switch n := s.IntN(10); {
		case n < 2:
			next = file{}
		case n < 4:
			next = old
		}
		retyped := old != file{} && next != file{} && (old.Mode == planmode.ModeLink) != (next.Mode == planmode.ModeLink)
		if len(paths) > 0 && before[paths[0]] == (file{}) && old != (file{}) && next != (file{}) && !retyped && s.IntN(3) > 0 {
			to, paths = paths[0], paths[1:]
		}
		if delete(after, from); next != (file{}) {
			after[to], s.seen = next, append(s.seen, next)
		}
		if retyped {
			files = append(files, change(from, to, rewrite(old, file{}), rewrite(file{}, next)))
		} else if from != to || old != next {
			files = append(files, change(from, to, gitEdit(t, scratch, old, next)))
		}
	}
	return after, files
}

// fold combines diffs in a random grouping, as attempts make steps and steps make a plan.
func (s *story) fold(t *testing.T, diffs [][]planmode.FileChange) []planmode.FileChange {
	if len(diffs) == 1 {
		return diffs[0]
	}
	cut := 1 + s.IntN(len(diffs)-1)
	return checkedCombine(t, s.fold(t, diffs[:cut]), s.fold(t, diffs[cut:]))
}

// checkedCombine checks what Combine promises whatever it is given.
func checkedCombine(t *testing.T, earlier, later []planmode.FileChange) []planmode.FileChange {
	t.Helper()
	given := fmt.Sprint(earlier, later)
	files := filediff.Combine(earlier, later)
	if fmt.Sprint(earlier, later) != given {
		t.Fatal("Combine changed its arguments")
	}
	for i, f := range files {
		if i > 0 && files[i-1].Path >= f.Path {
			t.Fatalf("%q follows %q", f.Path, files[i-1].Path)
		}
		if f.Withheld != "" && slices.ContainsFunc(f.Edits, func(e planmode.Edit) bool { return e.Hunks != nil }) {
			t.Fatalf("%q is withheld, and has hunks", f.Path)
		}
	}
	return files
}

func TestCombinedPatchTakesTheFirstTreeToTheLast(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, scratch := story{Rand: rand.New(rand.NewPCG(seed, 0))}, t.TempDir()
			first, _ := s.step(t, scratch, tree{})
			last, diffs := first, make([][]planmode.FileChange, 2+s.IntN(5))
			for i := range diffs {
				last, diffs[i] = s.step(t, scratch, last)
			}
			files := s.fold(t, diffs)
			checkApplies(t, filediff.Patch(files), first, last)
			for _, f := range files {
				checkEntry(t, f, first, last)
			}
		})
	}
}

// checkEntry checks what git apply does not: an entry's status, counts and context.
func checkEntry(t *testing.T, f planmode.FileChange, first, last tree) {
	t.Helper()
	from := f.Path
	if f.Status == planmode.FileRenamed {
		from = f.OldPath
	}
	if want := change(from, f.Path, f.Edits...); want.ChangedFile != f.ChangedFile {
		t.Errorf("got %+v, but its edits make %+v", f.ChangedFile, want.ChangedFile)
	}
	if f.Status == planmode.FileModified && first[f.Path] == last[f.Path] {
		t.Errorf("%q is listed, and did not change", f.Path)
	}
	if len(f.Edits) > 2 || len(f.Edits) == 2 && f.Edits[0].To != (planmode.Version{}) {
		t.Errorf("the edits of %q were not made one: %+v", f.Path, f.Edits)
	}
	length := len(slices.Collect(strings.Lines(last[f.Path].Text)))
	for _, h := range f.Edits[len(f.Edits)-1].Hunks {
		var signs string
		for _, line := range h.Lines {
			signs += line[:1]
		}
		above, below := len(signs)-len(strings.TrimLeft(signs, " ")), len(signs)-len(strings.TrimRight(signs, " "))
		atEnd := h.New+len(signs)-strings.Count(signs, "-") > length
		if above > 3 || below > 3 || above < 3 && h.New > 1 || below < 3 && !atEnd || strings.Contains(signs, "+-") {
			t.Errorf("a hunk at line %d of %q has the signs %q", h.New, f.Path, signs)
		}
	}
}

func FuzzCombine(f *testing.F) {
	encode := func(files ...[]planmode.FileChange) []byte {
		data, err := json.Marshal(slices.Concat(files...))
		if err != nil {
			f.Fatal(err)
		}
		return data
	}
	one, two := plain("one\ntwo"), link("x")
	f.Add(encode(hunked("1", "2", hunk(4, 4, " a,-b,+c"), hunk(9, 9, "+d"))), encode(hunked("2", "3", hunk(5, 5, "-c,+b, e"))))
	f.Add(encode(step("a", "b", one, one), step("c", "c", two, file{})), encode(step("b", "c", one, two), step("a", "a", file{}, one)))
	f.Add(encode(list(change("a", "b", rewrite(one, file{}), rewrite(two, two)))), encode(withhold("secret", step("b", "b", two, one)), outside("added", "", "b", 1)))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		var earlier, later []planmode.FileChange
		if json.Unmarshal(a, &earlier) != nil || json.Unmarshal(b, &later) != nil {
			return
		}
		files := checkedCombine(t, checkedCombine(t, earlier, later), later)
		edits := 0
		for _, f := range files {
			edits += len(f.Edits)
		}
		if patch := filediff.Patch(files); strings.Count("\n"+patch, "\ndiff ") > edits {
			t.Fatalf("%d edits made more sections:\n%s", edits, patch)
		}
	})
}
