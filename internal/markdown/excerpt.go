package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// excerpt is how a warning names a place in the plan.
type excerpt struct {
	offset int
	// text is inline Markdown and script is a line of a block. One may be empty.
	text, script string
}

// excerptAt names a heading or an item by the line that it starts on.
func (d *document) excerptAt(start int) excerpt {
	return excerpt{offset: start, text: strings.TrimLeft(string(d.source[start:d.lineEnd(start)]), "#-+ \t")}
}

// excerptOf names a block by its first line that is not a comment, and by what
// it stands under. If that is empty, the nearest heading is used.
func (o *outline) excerptOf(fence *ast.FencedCodeBlock, under string) excerpt {
	e := excerpt{offset: fence.Pos(), text: cmp.Or(under, o.sectionAt(fence.Pos()).title), script: o.content(fence)}
	for line := range strings.Lines(e.script) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			e.script = line
			break
		}
	}
	return e
}

func (e excerpt) String() string {
	d, line := parseLine(oneLine(e.text))
	switch text := quote(strings.TrimRight(d.plainText(line), ":：")); {
	case e.script == "":
		return text
	case e.text == "":
		return quote(e.script)
	default:
		return quote(e.script) + " under " + text
	}
}

// quote shortens text, and leaves nothing in it that a terminal would obey.
func quote(text string) string {
	const longest = 48
	return "“" + strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) {
			return unicode.ReplacementChar
		}
		return c
	}, shortenTo(oneLine(text), longest)) + "”"
}

// list quotes the first few places, and gives the lines between which the others are.
func (d *document) list(places []excerpt) string {
	const mostQuoted = 8
	slices.SortStableFunc(places, func(a, b excerpt) int { return a.offset - b.offset })
	var names []string
	for i, e := range places {
		if rest := len(places) - i; i >= mostQuoted && rest > 1 {
			names = append(names, fmt.Sprintf("%d more from line %d to line %d", rest, d.lineNumber(e.offset), d.lineNumber(places[len(places)-1].offset)))
			break
		}
		names = append(names, e.String())
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}

func (d *document) lineNumber(offset int) int {
	return bytes.Count(d.source[:offset], []byte("\n")) + 1
}
