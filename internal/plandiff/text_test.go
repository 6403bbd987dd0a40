package plandiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// shown lists the lines of a diff that are not the same, as "changed: a [-b-]{+c+}".
func shown(t *testing.T, before, after string) []string {
	t.Helper()
	text, err := Rendered(before, after)
	if err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(text.HTML))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for n := range root.Descendants() {
		if change, ok := strings.CutPrefix(attribute(n, "class"), "line "); ok && change != string(Same) {
			lines = append(lines, change+": "+flatten(n))
		}
	}
	return lines
}

func flatten(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	inner := attribute(n, "aria-label")
	if hasClass(n, "sign") {
		return ""
	}
	for child := range n.ChildNodes() {
		inner += flatten(child)
	}
	if format, ok := map[string]string{"del": "[-%s-]", "ins": "{+%s+}", "td": "%s|"}[n.Data]; ok {
		return fmt.Sprintf(format, inner)
	}
	return inner
}

func repeated(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}

func TestEachChangeShowsAsItself(t *testing.T) {
	for name, tc := range map[string]struct{ before, after, want string }{
		"a word":          {"Keep **30** days.", "Keep **90** days.", "changed: Keep [-30-]{+90+} days."},
		"a phrase":        {"Then delete old logs now", "Then archive all logs now", "changed: Then [-delete old-]{+archive all+} logs now"},
		"Japanese":        {"古いログを削除する", "古いログを圧縮する", "changed: 古いログを[-削除-]{+圧縮+}する"},
		"Arabic":          {"احذف السجلات", "اضغط السجلات", "changed: [-احذف-]{+اضغط+} السجلات"},
		"emphasis":        {"Do delete it", "Do ~~delete~~ it", "changed: Do [-delete-]{+delete+} it"},
		"a tick":          {"- [ ] Back up", "- [x] Back up", "changed: [-Not ticked-]{+Ticked+}Back up"},
		"invisible":       {"Run it", "Run\u200b it", "changed: Run{+U+200B+} it"},
		"indentation":     {"```py\nif a:\n  b()\n```", "```py\nif a:\nb()\n```", "changed: [-  -]b()"},
		"a tab":           {"```\n\tb\n```", "```\n    b\n```", "changed: [-\t-]{+    +}b"},
		"a trailing gap":  {"```sh\nrm a \\\nb\n```", "```sh\nrm a \\ \nb\n```", "changed: rm a \\{+ +}"},
		"a gap in a span": {"`rm a b`", "`rm a  b`", "changed: rm a[- -]{+  +}b"},
		"a language":      {"```text\nls\n```", "```sh\nls\n```", "changed: [-text-]{+sh+}"},
		"into a fence":    {"```sh\nls\n```\n```\nrm x\n```", "```sh\nls\nrm x\n```", "removed: rm x\nadded: rm x"},
		"a blank line":    {"```\na\nb\n```", "```\na\n\nb\n```", "added: "},
		"front matter":    {"---\nto: test\n---\nGo", "---\nto: live\n---\nGo", "changed: to: [-test-]{+live+}"},
		"nesting":         {"- a\n- b", "- a\n  - b", "removed: b\nadded: b"},
		"markup":          {"a", "a <script>", "changed: a{+ <script>+}"},
		"a number":        {"## Port 8080: open", "## Port 8081: open", "changed: Port [-8080-]{+8081+}: open"},
		"a quantity":      {"- Run 1 web server in Oslo\n- Run 2 databases", "- Run 1 databases", "removed: Run 1 web server in Oslo\nchanged: Run [-2-]{+1+} databases"},
		"a new item":      {"1. a\n2. b", "1. new\n2. a\n3. b", "added: new"},
		"a new heading":   {"## Step 1: a\n### 1.1 x\n## Step 2: b", "## Step 1: new\n## Step 2: a\n### 2.1 x\n## Step 3: b", "added: Step 1: new"},
		"wrapping":        {"one two three four five six seven eight nine ten eleven twelve thirteen\nfourteen", "one two three four five six seven eight nine ten eleven twelve thirteen fourteen", ""},
		"loose items":     {"- a\n- b", "- a\n\n- b", ""},
		"line ends":       {"a\n\n```\nb\n```\n", "\ufeffa\r\n\r\n```\r\nb\r\n```\r\n", ""},
	} {
		if got := strings.Join(shown(t, tc.before, tc.after), "\n"); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestALinksTargetIsAChange(t *testing.T) {
	got := shown(t, "See [this](https://example.com/a).", "See [this](https://example.org/a).")
	if len(got) != 1 || !strings.Contains(got[0], "[-com-]{+org+}") {
		t.Errorf("got %q", got)
	}
}

func TestOneLineAmongManyShowsAsOneLine(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"list":  {repeated("1. item x%d here\n", 300), "changed: item [-x150-]{+new+} here"},
		"table": {"| a | b |\n|-|-|\n" + repeated("| row | x%d |\n", 300), "changed: row|[-x150-]{+new+}|"},
		"code":  {"```go\n" + repeated("call(x%d)\n", 300) + "```", "changed: call([-x150-]{+new+})"},
	} {
		after := strings.Replace(tc.text, "x150", "new", 1)
		if got := shown(t, tc.text, after); !slices.Equal(got, []string{tc.want}) {
			t.Errorf("%s: got %q", name, got)
		}
		text, _ := Rendered(tc.text, after)
		_, rest, _ := strings.Cut(text.HTML, "</details>")
		inView, _, _ := strings.Cut(rest, "<details")
		if n := strings.Count(inView, `class="line`) - strings.Count(inView, "<th>a"); n != 1+2*around {
			t.Errorf("%s: %d lines are in view: %s", name, n, inView)
		}
		if name == "list" && !strings.Contains(inView, `value="150"`) {
			t.Errorf("the item has lost its number: %s", inView)
		}
	}
}

func TestHundredsOfChangesStayApart(t *testing.T) {
	before := repeated("- kept k%[1]d\n- was w%[1]d here\n", 400)
	text, _ := Rendered(before, strings.ReplaceAll(before, "- was", "- new\n- is"))
	if other, _ := Rendered(before, strings.ReplaceAll(before, "- was", repeated("- n%d\n", lookAhead+1)+"- is")); other.Lines[Same] != 400 {
		t.Errorf("among many new lines: %v", other.Lines)
	}
	if text.Lines[Changed] != 400 || text.Lines[Same] != 400 {
		t.Errorf("lines = %v", text.Lines)
	}
}

func TestAlignLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.SliceOfN(rapid.StringMatching(`[a-d]{1,3}`), rapid.SampledFrom([]int{0, 200}).Draw(t, "least"), 300)
		before, after := side.Draw(t, "before"), side.Draw(t, "after")
		var next pair
		for _, p := range align(before, after) {
			if p.before != absent && p.after != absent && before[p.before] != after[p.after] {
				t.Fatalf("%v pairs two that differ", p)
			}
			if p.before == next.before {
				next.before++
			}
			if p.after == next.after {
				next.after++
			}
		}
		if next != (pair{len(before), len(after)}) {
			t.Fatalf("it stops at %v", next)
		}
	})
}

func largest() map[string][2]string {
	fill := func(unit string) string { return strings.Repeat(unit, 100_000/len([]rune(unit))) }
	link := "](https://example.com/" + strings.Repeat("x", 49_000) + ")"
	header := "|" + strings.Repeat("h ", 20_000) + "|\n|-|\n"
	return map[string][2]string{
		"items":     {fill("- a\n"), fill("- b\n- a\n- c\n")},
		"words":     {fill("a b "), fill("b c a ")},
		"CJK":       {fill("古いログを削除"), fill("新しいログを圧縮")},
		"code":      {"```\n" + fill("a\n")[4:], "```\n" + fill("\nb\n")[4:]},
		"one, many": {repeated("w%d ", 14_000), repeated("w%d\n\n", 12_000)},
		"link":      {"[" + strings.Repeat("a,b,", 12_000) + link, "[" + strings.Repeat("a,c,", 12_000) + link},
		"header":    {header + repeated("|a%d|\n", 7000), header + strings.ReplaceAll(repeated("|a%d|\n", 7000), "0|", "x|")},
		"nesting":   {fill("> "), fill("- ")},
	}
}

func TestTheResultStaysInProportion(t *testing.T) {
	for name, texts := range largest() {
		began := time.Now()
		text, err := Rendered(texts[0], texts[1])
		t.Logf("%s: %v, %d bytes", name, time.Since(began), len(text.HTML))
		if err != nil || !text.Differs() || len(text.HTML) > 16<<20 {
			t.Errorf("%s: %v, %d bytes, %v", name, text.Lines, len(text.HTML), err)
		}
	}
}

func BenchmarkLargest(b *testing.B) {
	for name, texts := range largest() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Rendered(texts[0], texts[1])
			}
		})
	}
}

func TestChangesInGitHubsAdditionsShowAsThemselves(t *testing.T) {
	const (
		headings = "# Risks\n# Costs\n"
		notes    = "Go[^1] [on](#go).\n# Go\n[^1]: When idle."
	)
	fold := func(summary, text string) string {
		return "<details>\n<summary>" + summary + "</summary>\n\n" + text + "\n\n</details>"
	}
	for name, tc := range map[string]struct{ before, after, want string }{
		"an alert's kind":  {"> [!NOTE]\n> It locks.", "> [!CAUTION]\n> It locks.", "changed: [-Note-]{+Caution+}"},
		"a broken cell":    {"|h|\n|-|\n|a<br>b|", "|h|\n|-|\n|a<br>c|", "changed: a [-b-]{+c+}|"},
		"a summary":        {fold("Old logs", "a"), fold("All logs", "a"), "changed: [-Old-]{+All+} logs"},
		"in a fold":        {fold("A", "Keep it"), fold("A", "Drop it"), "changed: [-Keep-]{+Drop+} it"},
		"a new fold":       {"Keep it", fold("A", "Keep it"), "added: A"},
		"a footnote":       {notes, strings.Replace(notes, "idle", "busy", 1), "changed: [1] When [-idle-]{+busy+}."},
		"a diagram":        {"```mermaid\ngraph LR\n%% why\na --> b\n```", "```mermaid\ngraph LR\n%% why\na --> c\n```", "changed: a --> [-b-]{+c+}"},
		"a broken diagram": {"```mermaid\ngraph LR\na --> b\n```", "```mermaid\ngraph LR\na --> b?\n```", "changed: a --> b{+?+}"},
		"the same links":   {notes, notes, ""},
		"a link's heading": {headings + "[See](#risks)", headings + "[See](#costs)", "changed: See (#[-risks-]{+costs+})"},
	} {
		if got := strings.Join(shown(t, tc.before, tc.after), "\n"); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestAlertsAndCellsKeepTheirLooks(t *testing.T) {
	text, err := Rendered("a", "> [!WARNING]\n> a\n\n|h|\n|-:|\n|a cell that is long enough to wrap|")
	for _, want := range []string{`<blockquote class="alert alert-warning"`, `<td class="right long">`} {
		if err != nil || !strings.Contains(text.HTML, want) {
			t.Errorf("no %s in %s: %v", want, text.HTML, err)
		}
	}
}
