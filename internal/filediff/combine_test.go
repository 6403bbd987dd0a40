package filediff_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/internal/filediff"
	"planroom/planmode"
)

var _ planmode.Combiner = filediff.Combine

// step is the diff of one file that goes from one path and version to another.
func step(from, to string, before, after file) []planmode.FileChange {
	return list(change(from, to, rewrite(before, after)))
}

// withhold makes files as an agent reports them when it holds back their content.
func withhold(why planmode.Withheld, files []planmode.FileChange) []planmode.FileChange {
	for i := range files {
		files[i].Withheld = why
		for j := range files[i].Edits {
			e := &files[i].Edits[j]
			if e.Hunks = nil; why == planmode.WithheldSecret {
				e.From.ID, e.To.ID = "", ""
			}
		}
	}
	return files
}

func counted(additions, deletions int, files []planmode.FileChange) []planmode.FileChange {
	files[0].Additions, files[0].Deletions = additions, deletions
	return files
}

// outside is a list with a name and counts only.
func outside(status planmode.FileStatus, oldPath, path string, lines int) []planmode.FileChange {
	return list(planmode.FileChange{ChangedFile: planmode.ChangedFile{Path: path, OldPath: oldPath, Status: status, Additions: lines, Deletions: lines}})
}

func TestCombine(t *testing.T) {
	const secret, binary = planmode.WithheldSecret, planmode.WithheldBinary
	none, one, two, three := file{}, plain("one\n"), plain("two\n"), plain("three\n")
	for name, c := range map[string]struct{ earlier, later, want []planmode.FileChange }{
		"two files":         {step("b", "b", one, two), step("a", "a", none, one), append(step("a", "a", none, one), step("b", "b", one, two)...)},
		"changed twice":     {step("a", "a", one, two), step("a", "a", two, three), step("a", "a", one, three)},
		"changed back":      {step("a", "a", one, two), step("a", "a", two, one), nil},
		"all but the mode":  {step("a", "a", one, two), step("a", "a", two, script("one\n")), step("a", "a", one, script("one\n"))},
		"added, changed":    {step("a", "a", none, one), step("a", "a", one, two), step("a", "a", none, two)},
		"added, deleted":    {step("a", "a", none, one), step("a", "a", one, none), nil},
		"added, renamed":    {step("a", "a", none, one), step("a", "b", one, one), step("b", "b", none, one)},
		"deleted, added":    {step("a", "a", one, none), step("a", "a", none, two), step("a", "a", one, two)},
		"deleted, restored": {step("a", "a", one, none), step("a", "a", none, one), nil},
		"renamed twice":     {step("a", "b", one, one), step("b", "c", one, one), step("a", "c", one, one)},
		"renamed, deleted":  {step("a", "b", one, two), step("b", "b", two, none), step("a", "a", one, none)},
		"renamed back":      {step("a", "b", one, one), step("b", "a", one, one), nil},
		"back, changed":     {step("a", "b", one, one), step("b", "a", one, two), step("a", "a", one, two)},
		"renamed over":      {step("a", "a", one, none), step("b", "a", two, two), list(change("b", "a", rewrite(one, none), rewrite(two, two)))},
		"became a link":     {step("a", "a", one, none), step("a", "a", none, link("x")), list(change("a", "a", rewrite(one, none), rewrite(none, link("x"))))},

		"changed between":      {step("a", "a", one, two), step("a", "a", script("two\n"), one), list(change("a", "a", rewrite(one, two), rewrite(script("two\n"), one)))},
		"deleted between":      {step("a", "a", one, two), step("a", "a", none, three), list(change("a", "a", rewrite(one, two), rewrite(none, three)))},
		"made again between":   {step("a", "a", one, none), step("a", "a", two, three), list(change("a", "a", rewrite(one, none), rewrite(two, three)))},
		"added, edited, gone":  {step("a", "a", none, one), step("a", "a", two, none), nil},
		"renamed onto, unseen": {step("a", "a", none, one), step("b", "a", two, two), step("b", "a", two, two)},

		"put back, changed again": {step("a", "a", one, two), step("a", "a", one, three), step("a", "a", one, three)},
		"put back, added again":   {step("a", "a", none, one), step("a", "a", none, two), step("a", "a", none, two)},
		"put back, deleted again": {step("a", "a", one, none), step("a", "a", one, none), step("a", "a", one, none)},
		"put back, renamed again": {step("a", "b", one, one), step("a", "b", one, two), step("a", "b", one, two)},

		"binary once":   {step("a", "a", one, two), withhold(binary, step("a", "a", two, three)), counted(2, 2, withhold(binary, step("a", "a", one, three)))},
		"binary back":   {withhold(binary, step("a", "a", one, two)), withhold(binary, step("a", "a", two, one)), nil},
		"secret twice":  {withhold(secret, step("a", "a", one, two)), withhold(secret, step("a", "a", two, three)), counted(2, 2, withhold(secret, step("a", "a", one, three)))},
		"secret remade": {withhold(secret, step("a", "a", one, none)), withhold(secret, step("a", "a", none, two)), withhold(secret, step("a", "a", one, two))},
		"secret, then shown": {
			withhold(secret, step(".env", "a", one, two)), step("a", "a", two, three),
			withhold(secret, list(change(".env", "a", rewrite(one, two), rewrite(two, three)))),
		},
		"secret wins": {
			withhold(secret, step(".env", "a", one, two)), withhold(binary, step("a", "a", two, three)),
			withhold(secret, list(change(".env", "a", rewrite(one, two), rewrite(two, three)))),
		},

		"outside twice":          {outside("modified", "", "a", 1), outside("modified", "", "a", 2), outside("modified", "", "a", 3)},
		"outside added, changed": {outside("added", "", "a", 1), outside("modified", "", "a", 2), outside("added", "", "a", 3)},
		"outside added, deleted": {outside("added", "", "a", 1), outside("deleted", "", "a", 2), nil},
		"outside deleted, added": {outside("deleted", "", "a", 1), outside("added", "", "a", 2), outside("modified", "", "a", 3)},
		"outside renamed":        {outside("modified", "", "a", 1), outside("renamed", "a", "b", 2), outside("renamed", "a", "b", 3)},
	} {
		if diff := cmp.Diff(c.want, filediff.Combine(c.earlier, c.later)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDriftInEitherStays(t *testing.T) {
	for _, c := range [][3]planmode.Naming{{"no", "step", "no"}, {"no", "", "no"}, {"plan", "step", "step"}, {"plan", "", "plan"}, {"", "", ""}} {
		for _, order := range [][2]int{{0, 1}, {1, 0}} {
			earlier, later := outside("modified", "", "a", 1), outside("modified", "", "a", 1)
			earlier[0].Named, later[0].Named = c[order[0]], c[order[1]]
			if got := filediff.Combine(earlier, later)[0].Named; got != c[2] {
				t.Errorf("%q and %q make %q, want %q", earlier[0].Named, later[0].Named, got, c[2])
			}
		}
	}
}

// hunked is the diff of a file between two versions that are known only by their IDs.
func hunked(from, to string, hunks ...planmode.Hunk) []planmode.FileChange {
	return list(change("a", "a", planmode.Edit{From: plain(from).version(), To: plain(to).version(), Hunks: hunks}))
}

// hunk has a line for each of the comma-separated lines.
func hunk(before, after int, lines string) planmode.Hunk {
	h := planmode.Hunk{Old: before, New: after}
	for line := range strings.SplitSeq(lines, ",") {
		h.Lines = append(h.Lines, line+"\n")
	}
	return h
}

func TestLinesThatCameBackAreNotCounted(t *testing.T) {
	const far = 200_000_000
	for name, c := range map[string]struct{ earlier, later, want []planmode.FileChange }{
		"one of two": {
			hunked("1", "2", hunk(far, far, " a, b, c,-d,-e,+D,+E, f, g, h")), hunked("2", "3", hunk(far, far, " a, b, c,-D,+d, E, f, g")),
			hunked("1", "3", hunk(far+1, far+1, " b, c, d,-e,+E, f, g, h")),
		},
		"past an equal line": {
			hunked("1", "2", hunk(1, 1, "+x, x, y")), hunked("2", "3", hunk(1, 1, " x, x,-y,+z")),
			hunked("1", "3", hunk(1, 1, " x,-y,+x,+z")),
		},
		"past unseen lines": {hunked("1", "2", hunk(1, 1, "+x, x, x, x")), hunked("2", "1", hunk(20, 20, " x, x, x,-x")), nil},
	} {
		if diff := cmp.Diff(c.want, filediff.Combine(c.earlier, c.later)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestManySmallChangesStaySmall(t *testing.T) {
	lines := strings.Repeat("-a,+b, c, d,", 300) + " e"
	got := filediff.Combine(hunked("1", "2", hunk(1, 1, lines)), hunked("2", "3", hunk(1, 1, "+f, b, c, d")))
	if f := got[0]; len(f.Edits) != 1 || f.Additions != 301 || f.Deletions != 300 {
		t.Errorf("got +%d -%d in %d edits, want +301 -300 in one", f.Additions, f.Deletions, len(f.Edits))
	}
}

func TestInconsistentHunksAreBothKept(t *testing.T) {
	earlier := hunked("1", "2", hunk(1, 1, " a,-b,+c"))
	for name, later := range map[string][]planmode.FileChange{
		"another text":     hunked("2", "3", hunk(1, 1, " a,-x,+y")),
		"out of order":     hunked("2", "3", hunk(9, 9, "-x,+y"), hunk(5, 5, "-x,+y")),
		"sides disagree":   hunked("2", "3", hunk(9, 12, "-x,+y")),
		"negative":         hunked("2", "3", hunk(-4, -4, "-x,+y")),
		"overflowing":      hunked("2", "3", hunk(math.MaxInt, math.MaxInt, "-x,+y")),
		"no sign":          hunked("2", "3", hunk(9, 9, "?x,+y")),
		"empty line":       hunked("2", "3", planmode.Hunk{Old: 9, New: 9, Lines: []string{""}}),
		"two lines in one": hunked("2", "3", hunk(9, 9, "+x\ny")),
		"ends too soon":    hunked("2", "3", planmode.Hunk{Old: 1, New: 1, Lines: []string{"+x"}}),
		"new ID, no lines": hunked("2", "3", hunk(1, 1, " a,-c,+b")),
		"old ID, new line": hunked("2", "1", hunk(1, 1, " a, c,+d")),
	} {
		want := list(change("a", "a", earlier[0].Edits[0], later[0].Edits[0]))
		if diff := cmp.Diff(want, filediff.Combine(earlier, later)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
