package views_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"planroom/planmode"
	"planroom/views"
)

// discussed is recordSaying, with words in each place that may have several lines.
func discussed(plan, words string, phrase func() string) views.Record {
	r := recordSaying(1, plan, phrase)
	remark := planmode.Remark{Text: words, By: planmode.Actor{Name: phrase()}}
	r.Comments = []planmode.Comment{{Remark: remark, About: words, Replies: []planmode.Remark{remark}}}
	r.Timeline[0].Note, r.Steps[0].Attempts[0].Summary = words, words
	r.Revisions[0].Options = []planmode.PlanOption{{Label: phrase(), Description: words}}
	return r
}

// placesWithWords is how many places discussed has.
const placesWithWords = 6

func codeBlocksOf(markdown string) (blocks []string) {
	source := []byte(markdown)
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if fence, ok := n.(*ast.FencedCodeBlock); ok && entering {
			blocks = append(blocks, string(fence.Language(source))+":"+string(fence.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
	return blocks
}

func TestTheMarkdownRecordKeepsCodeBlocks(t *testing.T) {
	const script = "if [ -f a_b ]; then\n\n\trm *.log  # <all>\nfi\n"
	for words, want := range map[string]string{
		"Try:\n```sh\n" + script + "```\nOr not.":         "sh:" + script,
		"~~~\n```\n" + script + "~~~":                     ":```\n" + script,
		"```sh\n" + strings.TrimSpace(script):             "sh:" + script,
		"1. Try\n   ```sh\n   make\n     all\n   ```":     "sh:make\n  all\n",
		"Try:\r\n\r\n    make\r\n      all\r\n\r\nOr not": ":make\n  all\n",
	} {
		markdown := discussed("Plan", words, func() string { return "x" }).Markdown()
		if got := codeBlocksOf(markdown); !slices.Equal(got, append(slices.Repeat([]string{want}, placesWithWords), "markdown:Plan\n")) {
			t.Errorf("%q gives the blocks %q in:\n%s", words, got, markdown)
		}
		if strings.Contains(words, "Or not") && strings.Count(markdown, "Or not") != placesWithWords {
			t.Errorf("the words after the code are lost in:\n%s", markdown)
		}
	}
}

func TestTheMarkdownRecordKeepsTheEditsThatWereSentBack(t *testing.T) {
	const edits = "@@ -1 +1 @@\n-```\n+````\n"
	record := recordSaying(1, "Plan", func() string { return "x" })
	record.Timeline[0].Edits = edits
	if got := codeBlocksOf(record.Markdown()); !slices.Contains(got, "diff:"+edits) {
		t.Errorf("the blocks are %q", got)
	}
}

func TestWhatPeopleWroteAddsOnlyTextAndCodeToTheMarkdownRecord(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", "\r", "\r\n", "```", "\n```", "\n~~~", "\n````\n", "    ", "\t", "# ", "- ", "+ ", "1. ", "2) ", "> ", "---", "===", "|", "\n|-|\n",
		"[a](b)", "[a]: b", "<b>", "<!--", "*", "`", `\`, "word", " ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	x := func() string { return "x" }
	_, want := read(discussed("Plan", "x\nx", x).Markdown())
	for range 500 {
		words := "x\nx\n"
		for range 8 {
			words += pieces[random.IntN(len(pieces))]
		}
		markdown := discussed("Plan", words, x).Markdown()
		_, kinds := read(markdown)
		for kind, n := range kinds {
			if kind != ast.KindText && kind != ast.KindParagraph && kind != ast.KindFencedCodeBlock && n != want[kind] {
				t.Fatalf("%q gives %d of %s, want %d, in:\n%s", words, n, kind, want[kind], markdown)
			}
		}
	}
}

func TestControlCharactersAreSpelledOutInMarkdown(t *testing.T) {
	const nasty = "a\x1b[2J\x07\u009b\u202e\u2066\x00\rb"
	record := discussed("1. Plan\r\n\t"+nasty, nasty+"\n```"+nasty+"\n"+nasty+"\n```", func() string { return nasty })
	record.Timeline[0].Edits = "+" + nasty
	for name, markdown := range map[string]string{"record": record.Markdown(), "pull request": pullRequestOf(t, record).Body} {
		if i := strings.IndexFunc(markdown, func(r rune) bool {
			return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
		}); i >= 0 {
			t.Errorf("the %s has %q", name, markdown[max(0, i-40):i+3])
		}
		for _, want := range []string{"1. Plan\n\taU+001B[2JU+0007U+009BU+202EU+2066U+0000U+000Db\n", "written as code points"} {
			if !strings.Contains(markdown, want) {
				t.Errorf("no %q in the %s:\n%s", want, name, markdown)
			}
		}
	}
}
