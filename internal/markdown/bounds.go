package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark takes quadratic time over deep nesting, and over a paragraph full of
// unmatched marks. These bounds are far beyond anything written to be read.
const (
	// maxDepth is how deep blocks may nest. A list and its item count as two.
	maxDepth = 34
	// maxVisits bounds the number of lines times the depth at which they stand.
	maxVisits = 300_000
	// maxMarks is how many marks of one kind are interpreted in one block.
	maxMarks = 1000
	// maxScan bounds those marks times the block's length in bytes.
	maxScan = 16 << 20
	// maxFolds is how deep <details> may nest. Deeper tags are shown as written.
	maxFolds = 8
	// maxLooseLines bounds the lines that looseText formats in one rendering, since each takes a parse.
	maxLooseLines = 2000
	// maxFragment is the longest "#fragment", in bytes, that is looked for among the headings.
	maxFragment = 2000
	// maxRepeated bounds the bytes that are copied from definitions to their links.
	maxRepeated = 64 << 10
)

// nesting counts the work that one parse has spent on nested blocks, towards maxVisits.
type nesting struct {
	visits int
	// tooDeep says that parsing gave up, so the tree is not to be trusted.
	tooDeep bool
}

// shallowParser ends the parse once blocks are nested too deeply.
type shallowParser struct {
	parser.BlockParser
	*nesting
}

func (p shallowParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if p.visits++; p.visits > maxVisits {
		p.tooDeep = true
	}
	if p.tooDeep {
		return parser.Close
	}
	return p.BlockParser.Continue(node, reader, pc)
}

func (p shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if p.tooDeep {
		return nil, parser.NoChildren
	}
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	p.tooDeep = node != nil && node.Kind() != ast.KindList && depth > maxDepth
	return node, state
}

// rationedParser bounds how many marks one inline parser interprets in a block, by maxMarks and
// maxScan. Further ones stay text.
type rationedParser struct {
	parser.InlineParser
	block ast.Node
	left  int
}

func (p *rationedParser) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if block != p.block {
		lines := block.Lines()
		length := lines.At(lines.Len()-1).Stop - lines.At(0).Start
		p.block, p.left = block, min(maxMarks, maxScan/max(length, 1))
	}
	if p.left == 0 {
		return nil
	}
	p.left--
	return p.InlineParser.Parse(block, reader, pc)
}

// CloseBlock lets the link parser turn unmatched brackets back into text.
func (p *rationedParser) CloseBlock(block ast.Node, reader text.Reader, pc parser.Context) {
	if closer, ok := p.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, reader, pc)
	}
}
