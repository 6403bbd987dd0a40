package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// form is the way in which a step is written.
type form int

const (
	formHeading    form = iota // ### 1. Title
	formSubheading             // ### Title, under "Steps"
	formFile                   // ### main.go
	formLeadIn                 // **1. Title**, or Step 1: Title
	formNumber                 // 1. Title
	formTask                   // - [ ] Title
	formBullet                 // - Title
	formRow                    // | 1 | Title |
	formTodo                   // - content: Title, in front matter
)

// mark is a place where a step may start.
type mark struct {
	numbering
	form form
	// in is the section around the mark, and own the one that its heading opens.
	in, own *section
	// item is the list item, if it is one, and block the list or paragraph that holds it.
	item  *ast.ListItem
	block ast.Node
	// The step starts at start, and its body at body.
	start, body int
	// detail opens the body of a table's row: its other cells.
	detail string
}

var tickBox = regexp.MustCompile(`^\[[ xX~/-]\](?:\s+|$)`)

// stepsWithin returns the list to take steps from, and its section. That is an
// inner list if the items are "Context", "Steps" and the like.
func (o *outline) stepsWithin(list *ast.List, in *section) (*ast.List, *section) {
	var inner *ast.List
	hasBackground := false
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		title, _ := o.itemTitle(item)
		s := subjectOf(title)
		hasBackground = hasBackground || s.plainly(topicBackground)
		if last, ok := item.LastChild().(*ast.List); ok && s.exact && s.topic.promising() {
			inner = last
		}
	}
	if inner == nil || !hasBackground {
		return list, in
	}
	return inner, &section{subject: subject{topic: topicSteps, exact: true}, parent: in}
}

// addItems marks each item of a list, and the numbered lines inside it.
func (o *outline) addItems(list *ast.List, in *section) {
	for n := list.FirstChild(); n != nil; n = n.NextSibling() {
		m := &mark{form: formBullet, in: in, item: n.(*ast.ListItem), block: list, start: o.startOf(n)}
		m.title, m.body = o.itemTitle(n)
		if box := tickBox.FindString(m.title); box != "" {
			m.form, m.title = formTask, m.title[len(box):]
		}
		// A title may repeat its number, but "Install Node 22" has none.
		inner, numbered := readNumbering(m.title)
		if numbered && inner.separated && (inner.label == "" || subjectOf(inner.label).topic == topicSteps) {
			m.numbering = inner
			if m.form == formBullet {
				m.form = formNumber
			}
		} else if numbered && inner.label == "" && strings.Contains(inner.number, ".") {
			m.number = inner.number // "2.1 Title", which belongs to 2
		}
		if list.IsOrdered() {
			m.form, m.label, m.number, m.arabic = formNumber, "", o.writtenNumber(n), true
		}
		o.add(m)
		for _, p := range descendants[ast.Node](n) {
			o.addLines(p, list, in)
		}
	}
}

// itemTitle returns the first line of an item, and the offset of what follows it.
func (o *outline) itemTitle(item ast.Node) (title string, body int) {
	first := item.FirstChild()
	switch {
	case isProse(first):
		return o.sentence(first, 0)
	case first != nil && first.Kind() == ast.KindHeading:
		return oneLine(o.content(first)), o.endOf(first)
	}
	return "", o.startOf(item)
}

// sentence returns line i of a paragraph, with the lines that it was wrapped onto.
func (d *document) sentence(p ast.Node, i int) (text string, end int) {
	lines := []string{d.line(p, i)}
	for ; i+1 < p.Lines().Len() && d.wrappedAt(p.Lines().At(i).Start); i++ {
		lines = append(lines, d.line(p, i+1))
	}
	return strings.Join(lines, " "), d.lineEnd(p.Lines().At(i).Start)
}

// addLines marks the numbered lines of a paragraph that Markdown does not take
// for list items, such as "Step 1:" and "１．". It reports whether there were any.
func (o *outline) addLines(p, block ast.Node, in *section) (found bool) {
	if !isProse(p) {
		return false
	}
	for i := range p.Lines().Len() {
		start := o.lineStart(p.Lines().At(i).Start)
		if start != p.Lines().At(i).Start || i > 0 && o.wrappedAt(start-1) {
			continue
		}
		line := o.line(p, i)
		n, numbered := readNumbering(line)
		bold := strings.HasPrefix(line, "**") || strings.HasPrefix(line, "__")
		if s := subjectOf(n.title); bold && n.label == "" && s.exact && (s.topic == topicSteps || s.topic == topicBackground) {
			numbered = false // "**1. Context**" is a caption
		}
		if !numbered || !n.separated && !bold {
			if s := subjectOf(line); s.exact && i == 0 && p == block {
				in = &section{subject: s, parent: in}
			}
			continue
		}
		m := &mark{form: formNumber, in: in, block: block, start: start}
		line, m.body = o.sentence(p, i)
		if m.numbering, numbered = readNumbering(line); !numbered {
			continue
		}
		if bold || m.label != "" {
			m.form = formLeadIn
		}
		o.add(m)
		found = true
	}
	return found
}
