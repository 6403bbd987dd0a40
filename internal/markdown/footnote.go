package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Footnotes are shown where they are written, under the labels that their author
// gave them. Gathering them at the end, as goldmark's extension does, would drop
// those that nothing refers to, and take the others out of their steps.

var (
	kindFootnote  = ast.NewNodeKind("Footnote")
	footnoteLabel = regexp.MustCompile(`\A\[\^([^\s\[\]]{1,100})\](:?)`)
)

// footnote is "[^label]" in a sentence, or the "[^label]:" that starts the note.
// Its child is that source, for those who read only text.
type footnote struct {
	ast.BaseInline
	label      string
	startsNote bool
}

func (*footnote) Kind() ast.NodeKind              { return kindFootnote }
func (f *footnote) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// noteLabel returns the label of the note that a line starts, or "".
func noteLabel(line []byte) string {
	if m := footnoteLabel.FindSubmatch(line); m != nil && len(m[2]) > 0 {
		return string(m[1])
	}
	return ""
}

// footnotes holds the labels of a document's notes, in lower case. It collects
// them from paragraphs, and then reads only those, so "[^a-z]" stays text.
type footnotes map[string]bool

func (f footnotes) Transform(p *ast.Paragraph, reader text.Reader, _ parser.Context) {
	for _, line := range p.Lines().Sliced(0, p.Lines().Len()) {
		line = line.TrimLeftSpace(reader.Source())
		if label := noteLabel(line.Value(reader.Source())); label != "" {
			f[strings.ToLower(label)] = true
		}
	}
}

func (footnotes) Trigger() []byte { return []byte{'['} }

func (f footnotes) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	m := footnoteLabel.FindSubmatch(line)
	if m == nil || !f[strings.ToLower(string(m[1]))] {
		return nil
	}
	row, _ := reader.Position()
	n := &footnote{label: string(m[1]), startsNote: len(m[2]) > 0 && isProse(block) && block.Lines().At(row).Start == segment.Start}
	length := len(m[0])
	if !n.startsNote {
		length -= len(m[2])
	}
	n.AppendChild(n, ast.NewTextSegment(segment.WithStop(segment.Start+length)))
	reader.Advance(length)
	return n
}

func startsNote(n ast.Node) bool {
	f, ok := n.(*footnote)
	return ok && f.startsNote
}

// isNote reports whether a block is a paragraph that starts with a note.
func isNote(n ast.Node) bool { return isProse(n) && startsNote(n.FirstChild()) }

// footnote writes a label, as a link to the note or from it back to its first mention.
func (r *renderer) footnote(f *footnote) {
	tag := "sup"
	if f.startsNote {
		tag = "span"
	}
	r.write("<", tag, r.idOf(f), ">")
	r.jump(f, "", func() { r.write("[", Text(f.label), "]") })
	r.write("</", tag, ">")
}
