package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var breakTag = regexp.MustCompile(`\A(?i:<br ?/?>)[ \t]*\n?`)

// breakParser reads <br>, which is the only way to break a line in a table's cell.
// Elsewhere it counts only straight after other text: in "replace <br> with <p>"
// the tag is what the sentence is about.
type breakParser struct{}

func (breakParser) Trigger() []byte { return []byte{'<'} }

func (breakParser) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	tag := breakTag.Find(line)
	if tag == nil || block.Kind() != east.KindTableCell && strings.ContainsRune(" \t\n(\"'“‘「（", reader.PrecendingCharacter()) {
		return nil
	}
	reader.Advance(len(tag))
	n := ast.NewTextSegment(segment.WithStop(segment.Start))
	n.SetHardLineBreak(true)
	return n
}
