package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"planroom/planmode"
)

// Title returns a name for a plan or message: one line of plain text, of at
// most [planmode.MaxTitle] characters. It is empty only if the text is blank.
func Title(plan string) string {
	if strings.TrimSpace(plan) == "" {
		return ""
	}
	d, line := parseLine(parse(plan).title())
	if title := oneLine(d.plainText(line)); title != "" {
		return shorten(title)
	}
	return untitled
}

const untitled = "Untitled"

var frontMatterTitle = regexp.MustCompile(`(?m)^(?:title|name) *[:=] *["']?([^"'|>\s].*?)["']? *$`)

// title returns inline Markdown: the heading that the document starts with,
// else the name in its front matter, its main heading, or its first line.
func (d *document) title() string {
	var candidates []string
	if first, ok := d.root.FirstChild().(*ast.Heading); ok && (first.Level == 1 || d.frontMatter == "") {
		candidates = append(candidates, d.content(first))
	}
	if m := frontMatterTitle.FindStringSubmatch(d.frontMatter); m != nil {
		candidates = append(candidates, m[1])
	}
	if h := d.titleHeading(); h != nil && h.Level == 1 {
		candidates = append(candidates, d.content(h))
	}
	for _, candidate := range candidates {
		if title := oneLine(candidate); title != "" {
			return title
		}
	}
	return d.firstLine()
}

func (d *document) firstLine() string {
	for _, n := range descendants[ast.Node](d.root) {
		if n.Type() != ast.TypeBlock {
			continue
		}
		for i := range n.Lines().Len() {
			switch line := oneLine(d.line(n, i)); {
			case line == "":
			case n.IsRaw() && !strings.Contains(line, "`"):
				return "`" + line + "`"
			default:
				return line
			}
		}
	}
	return untitled
}

func shorten(title string) string { return shortenTo(title, planmode.MaxTitle) }

// shortenTo cuts a title to a number of characters, between words if it can, and ends it with "…".
func shortenTo(title string, limit int) string {
	letters := []rune(title)
	if len(letters) <= limit {
		return title
	}
	kept := string(letters[:limit-1])
	if space := strings.LastIndexByte(kept, ' '); space > len(kept)/2 {
		kept = kept[:space]
	}
	return kept + "…"
}
