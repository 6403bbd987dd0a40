package markdown

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// Span is a range of bytes in a plan's text, as that of a step is.
type Span struct{ From, To int }

// Part is the stretch of a plan's text that one step is.
type Part struct {
	Span
	Number int
	// Settled says that the step is over, so its commands are not going to run.
	Settled bool
	// Doubtful says that one of its commands may not parse, in which case none of them runs.
	Doubtful bool
}

// Marks are what [Review] shows beside the text.
type Marks struct {
	// Prefix starts every id, and must be unique on the page.
	Prefix string
	// Steps are in the order of the text, and do not overlap.
	Steps []Part
	// Runbook has each fence say whether it runs.
	Runbook bool
	// After, if set, returns HTML to put right after each of the plan's [Blocks].
	// It is written as it is.
	After func(from, to int) string
	// Files, if set, makes links of the mentions that it finds.
	Files FileFinder
}

// Heading is a line of a plan's outline. Title is plain text.
type Heading struct {
	ID, Title string
	Level     int
}

// Reading is a plan as a reviewer reads it.
type Reading struct {
	HTML    string
	Outline []Heading
}

// Review is [Plan] for a reviewer. Each of the plan's [Blocks] is one element
// with data-from and data-to, and whatever a step consists of is inside elements
// with data-step. Labels are attributes, so selecting text never picks them up.
func Review(text string, marks Marks) Reading {
	r := renderer{document: parseForReading(text), reflow: true, marks: &marks}
	return Reading{HTML: r.linkFiles(r.render(text)), Outline: r.outline}
}

// Blocks returns the ranges of the blocks that hold no others, in order: front
// matter, headings, paragraphs, tables, code and rules. Each is whole lines, with
// any list or quote marker and without the last line break.
func Blocks(text string) []Span {
	d := parseForReading(text)
	if d.tooDeep {
		return []Span{{0, len(text)}}
	}
	var spans []Span
	if d.frontMatter != "" {
		spans = append(spans, d.frontMatterSpan())
	}
	for _, n := range descendants[ast.Node](d.root) {
		if isLeaf(n) {
			spans = append(spans, d.spanOf(n))
		}
	}
	return spans
}

func isLeaf(n ast.Node) bool {
	switch n.Kind() {
	case ast.KindDocument, ast.KindList, ast.KindListItem, ast.KindBlockquote,
		east.KindTableHeader, east.KindTableRow, east.KindTableCell:
		return false
	}
	return n.Type() == ast.TypeBlock
}

func (d *document) frontMatterSpan() Span {
	return Span{d.inputOffset(0), d.inputOffset(d.start - 1)}
}

func (d *document) spanOf(n ast.Node) Span {
	start := d.startOf(n)
	end := max(start, d.endOf(n))
	if content := len(bytes.TrimRight(d.source[start:end], " \t\n>")); end > start {
		end = d.lineEnd(start+max(content-1, 0)) - 1
	}
	if lines := n.Lines(); isLeaf(n) && lines.Len() > 0 {
		end = max(end, d.lineEnd(lines.At(lines.Len()-1).Start)-1) // a last line of only ">"
	}
	return Span{d.inputOffset(start), d.inputOffset(end)}
}

// place returns the attributes that locate a block in the text.
func (r *renderer) place(n ast.Node) string {
	if r.marks == nil {
		return ""
	}
	return r.placeAt(r.spanOf(n))
}

func (r *renderer) placeAt(s Span) string {
	if r.marks == nil {
		return ""
	}
	return fmt.Sprintf(` data-from="%d" data-to="%d"`, s.From, s.To)
}

func (r *renderer) after(s Span) string {
	if r.marks == nil || r.marks.After == nil {
		return ""
	}
	return r.marks.After(s.From, s.To)
}

// addToOutline adds a heading to the outline, and returns the id attribute that it needs.
func (r *renderer) addToOutline(h *ast.Heading) string {
	if r.marks == nil || h.Parent() != r.root {
		return ""
	}
	title := shorten(oneLine(r.plainText(h)))
	if title == "" {
		return ""
	}
	id := fmt.Sprintf("%s-heading-%d", r.marks.Prefix, len(r.outline)+1)
	r.outline = append(r.outline, Heading{ID: id, Title: title, Level: h.Level})
	return ` id="` + html.EscapeString(id) + `"`
}

// stepsIn returns the steps that share text with a span.
func (m *Marks) stepsIn(s Span) []Part {
	i, _ := slices.BinarySearchFunc(m.Steps, s.From+1, func(p Part, at int) int { return p.To - at })
	j, _ := slices.BinarySearchFunc(m.Steps, s.To, func(p Part, at int) int { return p.From - at })
	return m.Steps[i:max(i, j)]
}

// stepsOf returns the steps to mark a block with: the one that it lies in, or
// all that share a paragraph. It returns none if what is inside is to be marked.
func (r *renderer) stepsOf(n ast.Node) []Part {
	if r.marks == nil || r.inStep {
		return nil
	}
	s, last := r.spanOf(n), r.lastOf(n)
	if last != n {
		s.To = r.spanOf(last).To
	}
	steps := r.marks.stepsIn(s)
	if isLeaf(n) && last == n || len(steps) == 1 && steps[0].From <= s.From && s.To <= steps[0].To {
		return steps
	}
	return nil
}

// stepAttributes marks an element as part of some steps, and names them if it is their first.
func (r *renderer) stepAttributes(steps []Part) string {
	first, last := steps[0].Number, steps[len(steps)-1].Number
	attributes := fmt.Sprintf(` data-step="%d"`, first)
	switch {
	case first != last:
		attributes += fmt.Sprintf(` data-label="Steps %d–%d" tabindex="-1"`, first, last)
	case first != r.labelled:
		attributes += fmt.Sprintf(` data-label="Step %d" tabindex="-1"`, first)
	}
	r.labelled = last
	return attributes
}

// wrapperDirection returns the direction for a wrapper that starts with n. A browser cannot
// guess it, because it skips the blocks inside, which have directions of their own.
func (r *renderer) wrapperDirection(n ast.Node) string {
	if n.Parent() != r.root {
		return ""
	}
	text := r.plainText(n)
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) }))
	if rightToLeft(first) {
		return ` dir="rtl"`
	}
	return ""
}

// runAttribute returns the attribute that says whether Runbook runs a fence.
func (r *renderer) runAttribute(fence *ast.FencedCodeBlock) string {
	if r.marks == nil || !r.marks.Runbook {
		return ""
	}
	at := r.inputOffset(fence.Pos())
	switch steps := r.marks.stepsIn(Span{at, at + 1}); {
	case len(r.commands([]*ast.FencedCodeBlock{fence})) == 0:
		return ` data-idle="Does not run"`
	case len(steps) == 0:
		return ` data-idle="Does not run: not in a step"`
	case steps[0].Settled:
		return fmt.Sprintf(` data-idle="Step %d is over"`, steps[0].Number)
	case steps[0].Doubtful:
		return fmt.Sprintf(` data-runs="Runs only if step %d parses"`, steps[0].Number)
	default:
		return fmt.Sprintf(` data-runs="Runs in step %d"`, steps[0].Number)
	}
}
