package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// definitions reads link definitions, and keeps every line that this takes
// from a paragraph, well formed or not, in one node to be shown as written.
type definitions struct{}

func (definitions) Transform(p *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if p.Lines().Len() > maxMarks {
		return
	}
	lines := slices.Clone(p.Lines().Sliced(0, p.Lines().Len()))
	// A footnote of one word has the form of a definition, so definitions end at the first footnote.
	all := len(lines)
	if i := slices.IndexFunc(lines, func(line text.Segment) bool {
		return noteLabel(bytes.TrimSpace(line.Value(reader.Source()))) != ""
	}); i >= 0 {
		lines = lines[:i]
	}
	if len(lines) == 0 {
		return
	}
	scratch, rest := ast.NewDocument(), ast.NewParagraph()
	rest.Lines().AppendAll(lines)
	scratch.AppendChild(scratch, rest)
	parser.LinkReferenceParagraphTransformer.Transform(rest, reader, pc)

	// What stays a paragraph is the longest tail that was left alone.
	taken := len(lines)
	for i := rest.Lines().Len() - 1; i >= 0 && taken > 0 && rest.Lines().At(i) == lines[taken-1]; i-- {
		taken--
	}
	if taken == 0 {
		return
	}
	kept := ast.NewLinkReferenceDefinition(nil, nil, nil)
	kept.Lines().AppendAll(lines[:taken])
	kept.SetBlankPreviousLines(p.HasBlankPreviousLines())
	p.Parent().InsertBefore(p.Parent(), p, kept)
	p.Lines().SetSliced(taken, all)
	if taken == all {
		p.Parent().RemoveChild(p.Parent(), p)
	}
}
