package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// section is a heading with all that is under it, or a caption such as
// "Risks:" with the list that it introduces.
type section struct {
	subject
	numbering
	heading    *ast.Heading // nil for a caption and for the document itself
	parent     *section
	children   []*section
	start, end int
	marks      []*mark // those in it, at any depth
	// fallback says that its name hints that it is not always meant to be done.
	fallback bool
}

// scope returns the nearest section, from s outwards, that has a known topic.
func (s *section) scope() *section {
	for s.topic == topicUnknown && s.parent != nil {
		s = s.parent
	}
	return s
}

// setAside reports whether s is in a section that is plainly not the steps.
func (s *section) setAside() bool {
	return s != nil && (s.exact && s.topic.aside() || s.parent.setAside())
}

// aboutFiles reports whether s is in a section such as "Files to modify", and in none that is set aside otherwise.
func (s *section) aboutFiles() bool {
	scope := s.scope()
	return scope.kind == traitFiles && (!scope.parent.setAside() || scope.parent.aboutFiles())
}

// inBackground reports whether s is in a section such as "Risks" or "Rollback".
func (s *section) inBackground() bool {
	return s != nil && (s.plainly(topicBackground) || s.parent.inBackground())
}

// partOf reports whether s is numbered as a part of parent, which makes it one
// even when their headings are of the same rank.
func (s *section) partOf(parent *section) bool {
	const deepest = 6
	return s.under(parent.numbering) && strings.Count(s.number, ".") < deepest
}

// outline is the sections and marks of a plan, in order.
type outline struct {
	*document
	sections []*section
	// top is the section of the plan's title, or else the document's own.
	top   *section
	marks []*mark
	// stops holds the start of each top-level block that no list item runs past.
	stops []int
	// fences are all the fenced blocks, and runnable those of them that hold commands.
	fences, runnable []*ast.FencedCodeBlock
	contingencies    []contingency
	// onlyRecovery says that the steps of a contingency are all the work there is.
	onlyRecovery bool
	// series are the marks sorted into runs, before any run is scored or dropped.
	series []run
}

func newOutline(d *document) *outline {
	current := &section{end: len(d.source)}
	o := &outline{document: d, sections: []*section{current}, top: current}
	o.fences = descendants[*ast.FencedCodeBlock](d.root)
	for i, fence := range o.fences {
		if len(d.commands(o.fences[i:i+1])) > 0 {
			o.runnable = append(o.runnable, fence)
		}
	}
	title := d.titleHeading()
	var caption *section
	for n := d.root.FirstChild(); n != nil; n = n.NextSibling() {
		in := current
		if caption != nil {
			in, caption = caption, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			current = o.open(current, n, n == title)
			// A lone "## Rollback" after the work is no title.
			if n == title && (n == d.root.FirstChild() || n.Level == 1 && !o.hasCommands(0, current.start)) {
				o.top = current
			}
		case *ast.ThematicBreak:
			o.stops = append(o.stops, d.startOf(n))
		case *ast.List:
			o.addItems(o.stepsWithin(n, in))
		case *east.Table:
			o.addRows(n, in)
		case *ast.Paragraph:
			if o.addLines(n, n, in) {
				continue
			}
			if caption = o.caption(n, current); caption != nil && caption.plainly(topicBackground) {
				o.stops = append(o.stops, d.startOf(n))
			}
		}
	}
	o.contingencies = o.findContingencies()
	o.onlyRecovery = o.isOnlyRecovery()
	o.series = o.gather()
	return o
}

// topicFor returns what the headings around a mark say about it. The title
// speaks only for what stands right under it: not every list in a "Runbook" is its steps.
func (o *outline) topicFor(m *mark) subject {
	if scope := m.in.scope(); scope != o.top || m.in.heading == o.top.heading {
		return scope.subject
	}
	return subject{}
}

// sectionAt returns the section of the last heading at or before an offset.
func (o *outline) sectionAt(offset int) *section {
	i, _ := slices.BinarySearchFunc(o.sections, offset+1, func(s *section, at int) int { return s.start - at })
	return o.sections[i-1]
}

// fencesIn returns the fences that open between two offsets.
func (o *outline) fencesIn(start, end int) []*ast.FencedCodeBlock {
	return between(o.fences, start, end)
}

// commandsIn returns the fences that open between two offsets and hold commands.
func (o *outline) commandsIn(start, end int) []*ast.FencedCodeBlock {
	return between(o.runnable, start, end)
}

func (o *outline) hasCommands(start, end int) bool { return len(o.commandsIn(start, end)) > 0 }

func between(fences []*ast.FencedCodeBlock, start, end int) []*ast.FencedCodeBlock {
	compare := func(f *ast.FencedCodeBlock, offset int) int { return f.Pos() - offset }
	i, _ := slices.BinarySearchFunc(fences, start, compare)
	j, _ := slices.BinarySearchFunc(fences, end, compare)
	return fences[i:max(i, j)]
}

// titleHeading returns the heading that names the whole document, if one does:
// the first, when no other is of its rank.
func (d *document) titleHeading() *ast.Heading {
	var title *ast.Heading
	for n := d.root.FirstChild(); n != nil; n = n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok && title == nil {
			title = h
		} else if ok && h.Level <= title.Level {
			return nil
		}
	}
	return title
}

// open starts the section of a heading, and ends those that it follows.
func (o *outline) open(current *section, h *ast.Heading, isTitle bool) *section {
	s := &section{heading: h, start: o.startOf(h), end: len(o.source)}
	name := strings.ReplaceAll(strings.TrimSpace(o.content(h)), "\n", " ")
	n, numbered := readNumbering(name)
	if s.numbering = n; !numbered {
		s.title = name
	}
	for current.heading != nil && current.heading.Level >= h.Level && !s.partOf(current) {
		current.end, current = s.start, current.parent
	}
	s.parent, s.subject = current, subjectOf(s.title)
	s.fallback = hintsAtFallback(cmp.Or(s.title, name), true) // "Plan B" is all label
	switch label := subjectOf(n.label); {
	case label.topic == topicBackground:
		s.subject = label // "Option 2: Rewrite"
	case isTitle && (!s.exact || s.topic == topicWork || s.kind != 0 && h.Level == 1), label.topic == topicSteps:
		s.subject = subject{} // "Fix the tests" names the job, not a kind of section
	case s.topic == topicSteps && !s.exact && strings.TrimRightFunc(name, unicode.IsDigit) != name:
		s.subject = subject{} // "Limits of phase 2" is about one step, and lists none
	}
	if !numbered {
		s.label, s.arabic = spelledOut(name), true
	}
	current.children = append(current.children, s)
	o.sections = append(o.sections, s)
	o.stops = append(o.stops, s.start)
	if (numbered || s.label != "") && (!isTitle || h.Level > 1) {
		o.add(o.headingMark(s, formHeading))
	}
	return s
}

// spelledOut returns the label of a heading such as "Final step: Clean up",
// where a word stands in for the number.
func spelledOut(name string) string {
	label, title, _ := strings.Cut(strings.ReplaceAll(name, "：", ":"), ":")
	if s := subjectOf(label); title == "" || len(strings.Fields(label)) != 2 || s.topic != topicSteps || s.exact {
		return ""
	}
	return label
}

func (o *outline) headingMark(s *section, f form) *mark {
	return &mark{numbering: s.numbering, form: f, in: s.parent, own: s, start: s.start, body: o.endOf(s.heading)}
}

func (o *outline) add(m *mark) {
	o.marks = append(o.marks, m)
	for s := m.in; s != nil; s = s.parent {
		s.marks = append(s.marks, m)
	}
}

// caption reads the last line of a paragraph as the name of what follows it.
func (o *outline) caption(p *ast.Paragraph, in *section) *section {
	if !isProse(p) {
		return nil
	}
	line := o.line(p, p.Lines().Len()-1)
	s := subjectOf(line)
	introduces := strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：") || strings.HasSuffix(line, "**")
	// A sentence is weaker evidence than the heading above it.
	if !s.exact && (!introduces || s.topic == topicUnknown || in.scope().topic.promising()) {
		return nil
	}
	return &section{subject: s, parent: in}
}
