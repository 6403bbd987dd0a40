package diffhtml

import (
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"planroom/planmode"
)

func file(path string, lines ...string) planmode.FileChange {
	return planmode.FileChange{
		ChangedFile: planmode.ChangedFile{Path: path},
		Edits:       []planmode.Edit{{Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: lines}}}},
	}
}

func rowsOf(part Part) (rows []Row) {
	for _, hunk := range part.Hunks {
		rows = append(rows, hunk.Rows...)
	}
	return rows
}

func TestLinesShowWhatChanged(t *testing.T) {
	for name, c := range map[string]struct {
		path        string
		lines, want []string
	}{
		"words, across colours": {"a.go",
			[]string{"-Secure: true,\n", "+Secure: false,\n"},
			[]string{`Secure: <del><span class="hl-keyword">true</span></del>,`, `Secure: <ins><span class="hl-keyword">false</span></ins>,`}},
		"a word within a token": {"a.go",
			[]string{"-// one two\n", "+// one six\n"},
			[]string{
				`<span class="hl-comment">// one </span><del><span class="hl-comment">two</span></del>`,
				`<span class="hl-comment">// one </span><ins><span class="hl-comment">six</span></ins>`,
			}},
		"a phrase is one mark": {"a",
			[]string{"-keep a b and this\n", "+keep x y and this\n"},
			[]string{"keep <del>a b</del> and this", "keep <ins>x y</ins> and this"}},
		"only a like line is compared": {"a",
			[]string{"-limit is 5\n", "+quite new\n", "+limit is 6\n"},
			[]string{"limit is <del>5</del>", "quite new", "limit is <ins>6</ins>"}},
		"each side is coloured by itself": {"a.go",
			[]string{"-/*\n", " x\n", "-*/\n"},
			[]string{`<span class="hl-comment">/*</span>`, "x", `<span class="hl-comment">*/</span>`}},
		"white space": {"a",
			[]string{"-\t}\n", "+  }\n"},
			[]string{"<del><span class=\"tab\">\t</span></del>}", `<ins><span class="spaces">  </span></ins>} [whitespace only]`}},
		"a line ending":      {"a", []string{"-x\n", "+x\r\n"}, []string{"x", "x [CRLF]"}},
		"CRLF throughout":    {"a", []string{" x\r\n", "+y\r\n"}, []string{"x", "y"}},
		"the last line feed": {"a", []string{"-x", "+x\n"}, []string{"x [no newline at end of file]", "x"}},
		"a deep indent":      {"a", []string{"+" + strings.Repeat(" ", 80) + "x\n"}, []string{strings.Repeat(" ", 80) + "x"}},
		"markup and unseen characters": {"a",
			[]string{"+<b>\u202e\r\u00a0\n"},
			[]string{`&lt;b&gt;<span class="unseen" dir="ltr">U+202E</span><span class="unseen" dir="ltr">U+000D</span><span class="unseen" dir="ltr">U+00A0</span>`}},
		"a long line": {"a",
			[]string{"+x" + strings.Repeat("é", 5000) + "\n"},
			[]string{"x" + strings.Repeat("é", 999) + " [line cut short: the patch has all 5001 characters]"}},
	} {
		var got []string
		for _, row := range rowsOf(new(Renderer).Part(file(c.path, c.lines...), 0)) {
			if got = append(got, row.HTML); row.Notes != nil {
				got[len(got)-1] += fmt.Sprint(" ", row.Notes)
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestMarksAndColoursNeverChangeTheText(t *testing.T) {
	pieces := []string{" ", "\t", "  ", "x", "if", "é", "世界", `"`, "`", "/*", "*/", "//", "<script>", "&amp;", "12", "(", ")", "'"}
	ours := regexp.MustCompile(`</?(ins|del)>|<span class="[a-z-]+">|</span>`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var lines []string
		for range 1 + random.IntN(8) {
			line := string(" -+"[random.IntN(3)])
			for range random.IntN(7) {
				line += pieces[random.IntN(len(pieces))]
			}
			lines = append(lines, line+"\n")
		}
		for i, row := range rowsOf(new(Renderer).Part(file([]string{"a.go", "a.html", "a"}[random.IntN(3)], lines...), 0)) {
			text := ours.ReplaceAllString(row.HTML, "")
			if strings.Contains(text, "<") || html.UnescapeString(text)+"\n" != lines[i][1:] {
				t.Fatalf("line %d of %q became %q", i, lines, row.HTML)
			}
		}
	}
}

func TestPartsAreBoundedAndTogetherHaveEveryLine(t *testing.T) {
	for name, lines := range map[string][]string{
		"many lines":        slices.Repeat([]string{"+\n"}, 4500),
		"long lines":        slices.Repeat([]string{"+" + strings.Repeat("x", 1999) + "\n"}, 300),
		"unseen characters": slices.Repeat([]string{"+" + strings.Repeat("\x01", 1999) + "\n"}, 30),
	} {
		var next, parts int
		for ; next < len(lines); parts++ {
			part := new(Renderer).Part(file("a", lines...), next)
			rows := rowsOf(part)
			if len(rows) != part.To-next || rows[0].Index != next || rows[0].New != next+1 || part.Total != len(lines) {
				t.Fatalf("%s: the part from %d ends at %d of %d, and has %d rows", name, next, part.To, part.Total, len(rows))
			}
			next = part.To
		}
		if parts != 3 {
			t.Errorf("%s: %d parts, want 3", name, parts)
		}
	}
}
