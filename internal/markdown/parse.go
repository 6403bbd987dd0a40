package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// document is parsed Markdown. Offsets are into source, which has LF line
// endings and no byte order mark.
type document struct {
	source []byte
	root   ast.Node
	// frontMatter is the text between its delimiters. The Markdown starts at start.
	frontMatter string
	start       int
	nesting
	// dropped has, for each byte that was taken out of the input, the offset in source at which it
	// stood.
	dropped []int
	// folds are keyed by the block that opens them. Only parseForReading finds them.
	folds map[ast.Node]*fold
}

var frontMatterPattern = regexp.MustCompile(
	`\A---[ \t]*\n([\pL_][\pL\d_ -]*:(?s:.*?))\n(?:---|\.\.\.)[ \t]*\n` +
		`|\A\+\+\+[ \t]*\n((?s:.+?))\n\+\+\+[ \t]*\n`)

func parse(input string) *document {
	d := &document{}
	d.source, d.dropped = normalize(input)
	if m := frontMatterPattern.FindSubmatch(d.source); m != nil {
		d.frontMatter, d.start = string(m[1])+string(m[2]), len(m[0])
	}
	reader := text.NewReader(d.source)
	reader.Advance(d.start)
	notes := footnotes{}
	d.root = parser.NewParser(
		parser.WithBlockParsers(blockParsers(&d.nesting)...),
		parser.WithInlineParsers(inlineParsers(notes)...),
		parser.WithParagraphTransformers(util.Prioritized(notes, 0), util.Prioritized(definitions{}, 1), util.Prioritized(tables{}, 2)),
	).Parse(reader)
	return d
}

func blockParsers(spent *nesting) []util.PrioritizedValue {
	const afterHeadings = 650
	parsers := append(parser.DefaultBlockParsers(), util.Prioritized(headingParser{parser.NewATXHeadingParser()}, afterHeadings))
	for i, p := range parsers {
		parsers[i].Value = shallowParser{p.Value.(parser.BlockParser), spent}
	}
	return parsers
}

// inlineParsers returns the parsers of inline marks. None reads HTML but <br>, so other tags and
// comments stay text.
func inlineParsers(notes footnotes) []util.PrioritizedValue {
	var parsers []util.PrioritizedValue
	for priority, p := range []parser.InlineParser{
		extension.NewTaskCheckBoxParser(),
		parser.NewCodeSpanParser(),
		alertParser{},
		notes,
		parser.NewLinkParser(),
		breakParser{},
		parser.NewAutoLinkParser(),
		delimiterParser{parser.NewEmphasisParser()},
		delimiterParser{extension.NewStrikethroughParser()},
		extension.NewLinkifyParser(),
	} {
		parsers = append(parsers, util.Prioritized(&rationedParser{InlineParser: p}, priority))
	}
	return parsers
}

// normalize drops a byte order mark and the CRs that end lines, and ends the last line.
func normalize(input string) (source []byte, dropped []int) {
	rest := strings.TrimPrefix(input, "\ufeff")
	dropped = make([]int, len(input)-len(rest))
	source = make([]byte, 0, len(rest)+1)
	for line := range strings.SplitSeq(strings.TrimSuffix(rest, "\n"), "\n") {
		kept := strings.TrimRight(line, "\r")
		source = append(source, kept...)
		for range len(line) - len(kept) {
			dropped = append(dropped, len(source))
		}
		source = append(source, '\n')
	}
	return source, dropped
}

// inputOffset converts an offset in the source to one in the input.
func (d *document) inputOffset(offset int) int {
	before, _ := slices.BinarySearch(d.dropped, max(offset, 1))
	return offset + before
}

func (d *document) lineStart(offset int) int {
	return bytes.LastIndexByte(d.source[:offset], '\n') + 1
}

// lineEnd returns the offset at which the line after offset starts.
func (d *document) lineEnd(offset int) int {
	return offset + bytes.IndexByte(d.source[offset:], '\n') + 1
}

// startOf returns the offset of the line on which a block starts.
func (d *document) startOf(n ast.Node) int {
	pos := n.Pos()
	if isLeaf(n) && n.Kind() != ast.KindFencedCodeBlock && n.Lines().Len() > 0 {
		// An underlined heading is placed at its underline, and a paragraph at the definitions before it.
		pos = n.Lines().At(0).Start
	}
	return d.lineStart(min(max(pos, 0), len(d.source)-1))
}

// endOf returns the offset of whatever follows a block.
func (d *document) endOf(n ast.Node) int {
	for ; n != nil; n = n.Parent() {
		if next := n.NextSibling(); next != nil {
			return d.startOf(next)
		}
	}
	return len(d.source)
}

// line returns the source of a block's line, without surrounding space.
func (d *document) line(n ast.Node, i int) string {
	segment := n.Lines().At(i)
	return strings.TrimSpace(string(segment.Value(d.source)))
}

// content returns the source of a block's lines.
func (d *document) content(n ast.Node) string {
	return string(n.Lines().Value(d.source))
}

// descendants returns the nodes of type T at or below n, in order.
func descendants[T ast.Node](n ast.Node) []T {
	var found []T
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, ok := n.(T); ok && entering {
			found = append(found, t)
		}
		return ast.WalkContinue, nil
	})
	return found
}

// isProse reports whether n is a paragraph, in a tight list or elsewhere.
func isProse(n ast.Node) bool {
	return n != nil && (n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock) && n.Lines().Len() > 0
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
