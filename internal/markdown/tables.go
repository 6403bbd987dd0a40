package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// tables reads tables, and keeps what a row has beyond the header's columns.
type tables struct{}

func (tables) Transform(p *ast.Paragraph, reader text.Reader, pc parser.Context) {
	source, parent := reader.Source(), p.Parent()
	var columns, size int
	for _, line := range p.Lines().Sliced(0, p.Lines().Len()) {
		columns = max(columns, bytes.Count(line.Value(source), []byte("|")))
		size += line.Len()
	}
	// Short rows are padded, so a little text could ask for millions of cells.
	if columns == 0 || columns*p.Lines().Len() > 2*size {
		return
	}
	next := p.NextSibling()
	extension.NewTableParagraphTransformer().Transform(p, reader, pc)
	added := parent.LastChild()
	if next != nil {
		added = next.PreviousSibling()
	}
	table, ok := added.(*east.Table)
	if !ok {
		return
	}
	table.SetPos(table.FirstChild().Pos())
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		keepSurplus(row, source)
	}
}

// keepSurplus adds a cell for the text that follows a row's last one.
func keepSurplus(row ast.Node, source []byte) {
	last := row.LastChild()
	if last == nil || last.Lines().Len() == 0 {
		return
	}
	start := last.Lines().At(0).Stop
	rest, _, _ := bytes.Cut(source[start:], []byte("\n"))
	const edges = "| \t"
	surplus := bytes.Trim(rest, edges)
	if len(surplus) == 0 {
		return
	}
	start += len(rest) - len(bytes.TrimLeft(rest, edges))
	cell := east.NewTableCell()
	cell.Lines().Append(text.NewSegment(start, start+len(surplus)))
	row.AppendChild(row, cell)
}
