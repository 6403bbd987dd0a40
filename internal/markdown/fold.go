package markdown

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// fold is a <details> element of the source. To Markdown its tags are blocks of
// HTML, with the content beside them, and steps are read that way. Only the
// rendering puts the content inside.
type fold struct {
	// last is the block that closes the fold. It may be the one that opens it.
	last ast.Node
	// attributes are those of both opening tags, but for "open".
	attributes, summary string
	// head and tail are text that shares a block with the opening and the closing tag.
	head, tail string
}

var (
	foldTag     = regexp.MustCompile(`(?i)</?(?:details|summary)[\s>]`)
	foldOpening = regexp.MustCompile(`(?is)\A\s*<details(\s[^<>]*)?>\s*(?:<summary(\s[^<>]*)?>(.*?)</summary>)?(.*?)(</details>)?\s*\z`)
	foldClosing = regexp.MustCompile(`(?is)\A(.*)</details>\s*\z`)
	// A block is cut before a line that matches cutBefore, and after one that matches cutAfter.
	cutBefore = regexp.MustCompile(`(?i)\A</?details[\s>]`)
	cutAfter  = regexp.MustCompile(`(?i)(?:</summary>|</?details(?:\s[^<>]*)?>)\z`)
	// onlyOpening and startsSummary match two lines that belong together, even across a blank one.
	onlyOpening   = regexp.MustCompile(`(?i)\A<details(?:\s[^<>]*)?>\z`)
	startsSummary = regexp.MustCompile(`(?i)\A<summary[\s>]`)
	openAttribute = regexp.MustCompile(`(?i)\sopen(?:="(?:open)?")?(?:\s|\z)`)
	summaryStyle  = regexp.MustCompile(`(?i)<(b|strong|i|em|code)>([^<>]+)</(b|strong|i|em|code)>`)
)

// parseForReading is parse, with the folds found. It divides blocks of HTML, so
// that each tag of a fold is in a block of its own, where the lines allow.
func parseForReading(input string) *document {
	d := parse(input)
	if d.tooDeep {
		return d
	}
	for _, block := range descendants[*ast.HTMLBlock](d.root) {
		// The other types are comments, scripts and the like, in which a tag is no tag.
		if block.HTMLBlockType >= ast.HTMLBlockType6 && foldTag.MatchString(d.content(block)) {
			d.cutAtFolds(block)
		}
	}
	d.folds = map[ast.Node]*fold{}
	type opened struct {
		ast.Node
		*fold
	}
	unclosed := map[ast.Node][]opened{} // by parent
	for _, block := range descendants[*ast.HTMLBlock](d.root) {
		if block.HTMLBlockType < ast.HTMLBlockType6 {
			continue
		}
		source, stack := d.content(block), unclosed[block.Parent()]
		if m := foldOpening.FindStringSubmatch(source); m != nil {
			f := &fold{last: block, attributes: oneLine(openAttribute.ReplaceAllString(m[1], " ") + m[2]), summary: m[3], head: m[4]}
			if m[5] != "" {
				d.folds[block] = f
			} else {
				unclosed[block.Parent()] = append(stack, opened{block, f})
			}
		} else if m := foldClosing.FindStringSubmatch(source); m != nil && len(stack) > 0 {
			top := stack[len(stack)-1]
			top.last, top.tail, unclosed[block.Parent()] = block, m[1], stack[:len(stack)-1]
			if len(stack) <= maxFolds {
				d.folds[top.Node] = top.fold
			}
		}
	}
	return d
}

// cutAtFolds replaces a block with its pieces.
func (d *document) cutAtFolds(block *ast.HTMLBlock) {
	var piece *ast.HTMLBlock
	previous := ""
	if before, ok := block.PreviousSibling().(*ast.HTMLBlock); ok && before.Lines().Len() == 1 && onlyOpening.MatchString(d.line(before, 0)) &&
		startsSummary.MatchString(d.line(block, 0)) {
		piece, previous = before, d.line(before, 0)
	}
	for i := range block.Lines().Len() {
		line := d.line(block, i)
		together := onlyOpening.MatchString(previous) && startsSummary.MatchString(line)
		if piece == nil || !together && (cutBefore.MatchString(line) || cutAfter.MatchString(previous)) {
			piece = ast.NewHTMLBlock(block.HTMLBlockType)
			block.Parent().InsertBefore(block.Parent(), block, piece)
		}
		piece.Lines().Append(block.Lines().At(i))
		previous = line
	}
	block.Parent().RemoveChild(block.Parent(), block)
}

// lastOf returns the last of the blocks that are rendered as one with n.
func (d *document) lastOf(n ast.Node) ast.Node {
	if f := d.folds[n]; f != nil {
		return f.last
	}
	return n
}

// fold writes a fold, always open, from the block that opens it.
func (r *renderer) fold(first ast.Node, f *fold) {
	// A fold of one block is that block. In a longer one, the summary stands for the first.
	whole, summary := r.place(first), ""
	if f.last != first {
		whole, summary = "", whole
		if r.marks != nil && !r.inStep {
			if steps := r.marks.stepsIn(r.spanOf(first)); len(steps) > 0 {
				summary += fmt.Sprintf(` data-step="%d"`, steps[0].Number)
			}
		}
	}
	r.write(`<details class="fold" open`, whole, "><summary", direction(first), summary, ">")
	r.inLink = true // a summary is a control already
	r.line(cmp.Or(summaryStyle.ReplaceAllStringFunc(oneLine(f.summary), asMarkdown), "Details"))
	r.inLink = false
	if f.attributes != "" {
		r.write(` <bdi class="aside">(`, Text(f.attributes), ")</bdi>")
	}
	r.write("</summary>\n")
	if f.last != first {
		r.follow(first)
	}
	r.looseText("", f.head)
	if f.last != first {
		outside := r.inFold
		r.inFold = true
		r.siblings(first.NextSibling(), f.last)
		r.inFold = outside
		r.write("<div", r.place(f.last), ">")
		r.looseText("", f.tail)
		r.write("</div>")
	}
	r.write("</details>\n")
	r.follow(f.last)
}

// asMarkdown turns a match of summaryStyle into the Markdown that means the same.
func asMarkdown(element string) string {
	m := summaryStyle.FindStringSubmatch(element)
	mark := map[string]string{"b": "**", "strong": "**", "i": "*", "em": "*", "code": "`"}[strings.ToLower(m[1])]
	if !strings.EqualFold(m[1], m[3]) {
		return element
	}
	return mark + strings.TrimSpace(m[2]) + mark
}
