package markdown

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/text/width"
)

// delimiterParser departs from goldmark's reading of "*" and "~" in two ways.
//
// A single tilde stays text, because plans use it for "about" and for ranges.
//
// CommonMark lets "**" touch punctuation on one side only if a space or more
// punctuation is on the other. Chinese, Japanese and Korean put no space there,
// so beside those scripts the condition is dropped. It stays for a single "*",
// which is as likely to be part of a file pattern.
type delimiterParser struct{ parser.InlineParser }

func (p delimiterParser) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	before := reader.PrecendingCharacter()
	line, _ := reader.PeekLine()
	doubled := len(line) > 1 && line[1] == line[0]
	if line[0] == '~' && !doubled {
		return nil
	}
	n := p.InlineParser.Parse(block, reader, pc)
	if d, ok := n.(*parser.Delimiter); ok && doubled && d.Char != '_' {
		after, size := utf8.DecodeRune(line[d.Length:])
		if eastAsian(before) || eastAsian(after) {
			d.CanOpen, d.CanClose = size > 0 && !unicode.IsSpace(after), !unicode.IsSpace(before)
		}
	}
	return n
}

// eastAsian reports whether r is a letter or a sign of Chinese, Japanese or Korean, or an emoji as wide as one.
func eastAsian(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth || kind == width.EastAsianHalfwidth
}
