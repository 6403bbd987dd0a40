package views

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"planroom/internal/drift"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// linkedPlan renders a plan with the files that it names attached, and without.
func linkedPlan(text string) (linked, bare string) {
	plan := &planmode.Plan{Number: 1, Revision: 2, Text: text}
	for _, f := range drift.Resolve(text, "/home/ana/shop", []string{"src/cart.go", "docs/a&b <i>.md", "Makefile"}) {
		plan.Files = append(plan.Files, planmode.Attachment{Path: f.Path, Names: f.Names})
	}
	marks := markdown.Marks{After: func(int, int) string { return "<div>A thread about src/cart.go<br><input></div>" }}
	bare = markdown.Review(text, marks).HTML
	marks.Files = attachedLinks("s", plan)
	return markdown.Review(text, marks).HTML, bare
}

var fileAnchorTag = regexp.MustCompile(`<a class="file-link" href="/sessions/s/source\?plan=1&amp;revision=2&amp;path=([^"]*)">([^<]*)</a>`)

func TestMentionsOfAttachedFilesAreLinks(t *testing.T) {
	for text, want := range map[string]string{
		"Edit `cart.go:88` and **Makefile**.":                  "cart.go:88=src%2Fcart.go&lines=88#L88|Makefile=Makefile",
		"## `cart.go` (lines 3-5)":                             "cart.go=src%2Fcart.go&lines=3-5#L3",
		"See [the total](src/cart.go#L64-L118).":               "the total=src%2Fcart.go&lines=64-118#L64",
		"[`cart.go`](file:///home/ana/shop/src/cart.go#L7)":    "cart.go=src%2Fcart.go&lines=7#L7",
		"[cart.go:9](src/cart.go) [src/cart.go](src/cart.go)":  "cart.go:9=src%2Fcart.go&lines=9#L9|src/cart.go=src%2Fcart.go",
		"[How][m]\n\n[m]: Makefile \"Its title\"":              "How=Makefile|Makefile=Makefile",
		"| File |\n|---|\n| cart.go |":                         "cart.go=src%2Fcart.go",
		"```sh\ncat src/cart.go # and lib/cart.go\n```":        "src/cart.go=src%2Fcart.go",
		"```\nsrc/\n└── cart.go\n```":                          "cart.go=src%2Fcart.go",
		"`docs/a&b <i>.md`":                                    "docs/a&b <i>.md=docs%2Fa%26b+%3Ci%3E.md",
		"Makefile, [cart.go](lib/cart.go), [gone](gone.md)":    "Makefile=Makefile",
		"Makefile, [src/cart.go](https://example.com/cart.go)": "Makefile=Makefile",
	} {
		linked, _ := linkedPlan(text)
		var got []string
		for _, m := range fileAnchorTag.FindAllStringSubmatch(linked, -1) {
			got = append(got, html.UnescapeString(m[2]+"="+m[1]))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q has the links %q, want %q", text, got, want)
		}
		if others := strings.Count(linked, "<a ") - strings.Count(linked, `<a href="https:`); others != len(got) {
			t.Errorf("%q has a link that leads to no file: %s", text, linked)
		}
	}
}

func TestLinksToALongPathAreBounded(t *testing.T) {
	plan := &planmode.Plan{Files: []planmode.Attachment{{Path: strings.Repeat("deep/", 800) + "a.go", Names: []string{"a.go"}}}}
	linked := markdown.Review(strings.Repeat("a.go ", 2_000), markdown.Marks{Files: attachedLinks("s", plan)}).HTML
	if !strings.Contains(linked, "<a ") || len(linked) > 2<<20 {
		t.Errorf("the plan comes to %d bytes, with %d links", len(linked), strings.Count(linked, "<a "))
	}
}

// Comments are anchored by the blocks' offsets and by their text, so links must change neither.
func FuzzLinksAddOnlyTags(f *testing.F) {
	for _, seed := range []string{
		"1. Edit `cart.go:88`, [**the** `Makefile`](Makefile) & \"src/cart.go\"\n\n---\n\n> ![a](src/cart.go)",
		"修改src/cart.go文件 [cart\u200b.go](src/cart.go) [](Makefile) <b>Makefile</b>\n\n```go\n// cart.go:1-2\n```",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		linked, bare := linkedPlan(text)
		if got := fileAnchorTag.ReplaceAllString(linked, "$2"); got != bare {
			t.Errorf("without its links the plan is\n%s\nwant\n%s", got, bare)
		}
	})
}
