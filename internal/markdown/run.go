package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// run is a series of marks that could be the steps of the plan.
type run []*mark

func (r run) last() *mark { return r[len(r)-1] }

// style is what the marks of a run share, whatever other marks lie between them.
type style struct {
	form         form
	level, parts int
	label        string
	arabic       bool
}

func (m *mark) style() style {
	key := style{form: m.form, label: m.label, arabic: m.arabic}
	switch m.form {
	case formHeading:
		key.level, key.parts = m.own.heading.Level, strings.Count(m.number, ".")
		if m.namedStep() {
			key.label, key.arabic = "", true
		}
	case formTask:
		key = style{form: formTask}
	}
	return key
}

// runs returns the series that could be the steps, in order.
func (o *outline) runs() []run {
	var runs []run
	// A list in a chapter of a document is steps only if the chapter's name says so.
	describes := map[*ast.Heading]bool{}
	for _, r := range o.series {
		switch {
		case o.shapedLikeChapters(r):
		case o.namedLikeChapters(r):
			for _, m := range r {
				describes[m.own.heading] = !m.own.topic.promising()
			}
		case r[0].item == nil || !describes[r[0].in.heading] || r[0].in.topic.promising():
			runs = append(runs, r.withoutSections())
		}
	}
	for _, s := range o.sections {
		runs = append(runs, o.subheadings(s))
	}
	runs = slices.DeleteFunc(runs, func(r run) bool { return len(r) == 0 })
	slices.SortStableFunc(runs, func(a, b run) int { return a[0].start - b[0].start })
	return runs
}

// gather sorts the marks into series.
func (o *outline) gather() []run {
	var runs []run
	open := map[style]int{}
	for _, m := range o.marks {
		i, ok := open[m.style()]
		switch {
		case ok && m.own == nil && m.under(runs[i].last().numbering):
		case ok && o.continues(runs[i].last(), m):
			runs[i] = append(runs[i], m)
		case !o.inContingency(m):
			open[m.style()] = len(runs)
			runs = append(runs, run{m})
		}
	}
	return rejoin(runs)
}

// rejoin puts together the parts of one numbering that a section such as "Files
// to create", a change of heading level or another list has cut in two.
func rejoin(parts []run) []run {
	type place struct {
		style
		number string
	}
	placeOf := func(m *mark, number string) place {
		key := m.style()
		key.level = 0
		return place{key, number}
	}
	var runs []run
	awaited := map[place]int{}
	for _, part := range parts {
		first := placeOf(part[0], part[0].number)
		i, ok := awaited[first]
		if ok && runs[i].last().precedes(part[0]) && !part[0].in.inBackground() {
			runs[i] = append(runs[i], part...)
			delete(awaited, first)
		} else {
			i, runs = len(runs), append(runs, part)
		}
		if last := part.last(); last.number != "" && last.listed() && !last.in.inBackground() {
			awaited[placeOf(last, last.successor())] = i
		}
	}
	return runs
}

// precedes reports whether m, with all that is under it, comes before other.
func (m *mark) precedes(other *mark) bool {
	return m.start < other.start && (m.own == nil || m.own.end <= other.start)
}

// listed reports whether a mark is evidence of steps wherever it stands. A bullet or a row counts
// only in a section whose name promises steps.
func (m *mark) listed() bool { return m.form != formBullet && m.form != formRow }

// namedStep reports whether the number has a word for "step" beside it.
func (m *mark) namedStep() bool { return subjectOf(m.label).topic == topicSteps }

// continues reports whether m is the next of the series that previous is in.
func (o *outline) continues(previous, m *mark) bool {
	if m.item != nil && m.block == previous.block {
		return true
	}
	from, to := previous.in.scope(), m.in.scope()
	countsOn := m.number != "" && previous.number != "" && m.value() == previous.value()+1
	switch {
	case !countsOn && m.in.heading != previous.in.heading && o.inContingency(m):
		return false
	case previous.in == m.in:
		// An unindented fence or paragraph cuts a list in two. Numbering tells
		// that from a second list, and with "1." throughout only a fence does.
		return m.form != formNumber || m.value() > previous.value() ||
			m.value() == previous.value() && (m.item == nil || isFence(m.block.PreviousSibling()))
	case m.form == formHeading && m.value() == 1 && previous.in.aboutFiles() && m.in.aboutFiles():
		return true // "Files to modify" may count afresh after "Files to create"
	case m.in.setAside() != previous.in.setAside(), from != to && to.plainly(topicBackground):
		return countsOn && to.topic == topicSide && !previous.in.setAside()
	case countsOn:
		return true
	case from == to && to.topic.promising():
		return previous.in != to && m.in != to // "Steps" in several subsections
	case from == to && m.block != nil && previous.in.parent == m.in.parent && o.listsCommands(previous) && o.listsCommands(m):
		return true // to choose one list would be to drop half of a runbook
	}
	return (m.form == formTask || m.namedStep()) && (from == to || !from.exact && !to.exact)
}

// listsCommands reports whether the list or paragraph that holds m has commands.
func (o *outline) listsCommands(m *mark) bool {
	return o.hasCommands(o.startOf(m.block), o.endOf(m.block))
}

func isFence(n ast.Node) bool { return n != nil && n.Kind() == ast.KindFencedCodeBlock }

// withoutSections drops the numbered headings that are sections of a document,
// such as "1. Context". If one of them holds the steps, none of them is a step.
func (r run) withoutSections() run {
	if r[0].form != formHeading || r[0].in.scope().topic.promising() || r[0].in.aboutFiles() {
		return r
	}
	var kept run
	var count [topicBackground + 1]int
	for _, m := range r {
		t := topicUnknown
		if m.label == "" && (m.own.exact || m.own.topic == topicSteps && len(m.own.marks) > 1) {
			t = m.own.topic
		}
		if count[t]++; t != topicBackground {
			kept = append(kept, m)
		}
	}
	isDocument := count[topicBackground] > 0
	if count[topicSteps] > 0 && (isDocument || slices.ContainsFunc(r, (*mark).opensSteps)) ||
		isDocument && (count[topicWork] > 0 || count[topicUnknown] < 2) {
		return slices.DeleteFunc(kept, func(m *mark) bool { return m.label == "" })
	}
	return kept
}

// opensSteps reports whether a heading says no more than "Steps", or the like.
func (m *mark) opensSteps() bool { return m.own.plainly(topicSteps) }
