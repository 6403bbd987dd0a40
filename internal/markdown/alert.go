package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var (
	kindAlert   = ast.NewNodeKind("Alert")
	alertMarker = regexp.MustCompile(`\A\[!((?i:note|tip|important|warning|caution))\](?:\s+|\z)`)
)

// alert is the marker, such as "[!WARNING]", that makes a quote one of GitHub's alerts.
type alert struct {
	ast.BaseInline
	// name is in lower case.
	name string
}

func (*alert) Kind() ast.NodeKind              { return kindAlert }
func (a *alert) Dump(source []byte, level int) { ast.DumpHelper(a, source, level, nil, nil) }

// alertParser reads a marker at the very start of a quote. Unlike GitHub, it
// allows the quote to be in a list, and text to follow on the marker's line.
type alertParser struct{}

func (alertParser) Trigger() []byte { return []byte{'['} }

func (alertParser) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if !isProse(block) || block.HasChildren() || block.PreviousSibling() != nil || block.Parent().Kind() != ast.KindBlockquote {
		return nil
	}
	line, _ := reader.PeekLine()
	m := alertMarker.FindSubmatch(line)
	if m == nil {
		return nil
	}
	reader.Advance(len(m[0]))
	return &alert{name: strings.ToLower(string(m[1]))}
}

// alertClass returns the attribute that colours a quote, if it is an alert.
func alertClass(quote *ast.Blockquote) string {
	if first := quote.FirstChild(); first != nil {
		if a, ok := first.FirstChild().(*alert); ok {
			return ` class="alert alert-` + a.name + `"`
		}
	}
	return ""
}

// alertTitle is an aside, which keeps it out of a comment's quote: the source
// spells it differently. Its own direction leaves the quote's to the text.
func (r *renderer) alertTitle(a *alert) {
	r.write(`<strong class="aside" dir="ltr">`, strings.ToUpper(a.name[:1]), a.name[1:], "</strong>")
	if a.NextSibling() != nil {
		r.write("<br>\n")
	}
}
