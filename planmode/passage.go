package planmode

import (
	"strings"
	"unicode"
)

func (r Range) of(text string) string { return text[r.Start:r.End] }

func (r Range) overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

func (r Range) holds(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

func (r Range) shifted(by int) Range { return Range{r.Start + by, r.End + by} }

// toLineEnds widens r to whole lines, as far as limit allows.
func (r Range) toLineEnds(text string, limit Range) Range {
	rest, _, _ := strings.Cut(text[r.End:limit.End], "\n")
	return Range{limit.Start + strings.LastIndexByte(text[limit.Start:r.Start], '\n') + 1, r.End + len(rest)}
}

func (r Range) trimmed(text string) Range {
	start := r.End - len(strings.TrimLeftFunc(r.of(text), unicode.IsSpace))
	return Range{start, start + len(strings.TrimSpace(r.of(text)))}
}

// maxContext is how many bytes to either side of a range are looked at.
const maxContext = 200

// startsLine reports whether no more than a list's or a heading's mark comes before r on its line.
func (r Range) startsLine(text string) bool {
	before := text[max(0, r.Start-maxContext):r.Start]
	return !strings.ContainsFunc(before[strings.LastIndexByte(before, '\n')+1:], unicode.IsLetter)
}

func (r Range) endsLine(text string) bool {
	rest, _, _ := strings.Cut(text[r.End:min(len(text), r.End+maxContext)], "\n")
	return blank(rest)
}

// agreement counts the bytes around two ranges that are the same.
func agreement(a string, inA Range, b string, inB Range) int {
	before, after := 0, 0
	for before < min(maxContext, inA.Start, inB.Start) && a[inA.Start-before-1] == b[inB.Start-before-1] {
		before++
	}
	for after < min(maxContext, len(a)-inA.End, len(b)-inB.End) && a[inA.End+after] == b[inB.End+after] {
		after++
	}
	return before + after
}

// Splitter returns the blocks of a plan's text that a page draws as one element
// each, such as paragraphs, tables and code, in order.
type Splitter func(plan string) []Range

// layout is a revision's text, and its blocks.
type layout struct {
	text   string
	blocks []Range
	// read holds the passages that have been asked for, since many comments may share a long one.
	read map[Range]passage
}

func (d *decision) layoutOf(p *Plan) layout {
	return layout{p.Text, d.in.Split(p.Text), map[Range]passage{}}
}

// blocksOf widens a range to all of each block that it touches.
func (l layout) blocksOf(r Range) Range {
	whole := r
	for _, block := range l.blocks {
		if block.overlaps(r) {
			whole = Range{min(whole.Start, block.Start), max(whole.End, block.End)}
		}
	}
	return whole
}

// passage is a line, or a block of several, that a comment may land on.
type passage struct {
	Range
	// shown is the [shownText] of the range, before that was trimmed.
	shown string
	terms []string
	// header has the terms of a table's first row.
	header  []string
	letters string
	// wording is letters without a heading's number, which changes as sections come and go.
	wording string
}

func (l layout) passageAt(r Range) passage {
	p, ok := l.read[r]
	if !ok {
		p = passage{Range: r.trimmed(l.text), shown: shownText(r.of(l.text)), header: termsOf(headerOf(r.of(l.text)))}
		p.terms, p.letters = termsOf(p.shown), letters(p.shown)
		p.wording = strings.TrimLeftFunc(p.letters, unicode.IsNumber)
		l.read[r] = p
	}
	return p
}

// passages returns each block of several lines, and then each line.
func (l layout) passages() (passages []passage) {
	for _, block := range l.blocks {
		if strings.Contains(block.trimmed(l.text).of(l.text), "\n") {
			passages = append(passages, l.passageAt(block))
		}
	}
	at := 0
	for line := range strings.Lines(l.text) {
		if !blank(line) {
			passages = append(passages, l.passageAt(Range{at, at + len(line)}))
		}
		at += len(line)
	}
	return passages
}

// headerOf returns the first row of a table, or "" if text is none.
func headerOf(text string) string {
	header, rest, _ := strings.Cut(text, "\n")
	if second, _, _ := strings.Cut(rest, "\n"); !tableRule.MatchString(second) {
		return ""
	}
	return header
}
