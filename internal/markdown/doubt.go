package markdown

import (
	"slices"
)

// strayMarks returns the marks in no step that seem to be of the steps' own
// numbering: those of their series, those that count up to it or on from it,
// and those that say "Step".
func (r *reading) strayMarks() []*mark {
	if r.chosen == nil || r.chosen[0].form == formTodo {
		return nil
	}
	var stray []*mark
	for _, series := range r.series {
		if slices.Contains(series, r.chosen[0]) || r.belongsWithSteps(series) {
			stray = append(stray, series...)
		}
	}
	stray = slices.DeleteFunc(stray, func(m *mark) bool { return r.stepAt(m.start) > 0 || m.own != nil && r.holdsSteps(m.own) })
	slices.SortFunc(stray, func(a, b *mark) int { return a.start - b.start })
	return stray
}

// belongsWithSteps reports whether a series that was not chosen may be a part of the one that was.
func (r *reading) belongsWithSteps(series run) bool {
	first, lead := series[0], r.chosen.lead()
	sameForm := first.form == lead.form
	switch {
	case !first.listed():
		return false
	case (sameForm || first.form == formHeading) && (series.countsOnTo(r.chosen) || r.chosen.countsOnTo(series)):
		return true
	case first.in.setAside() && !first.in.aboutFiles():
		return false
	case first.form == formHeading && first.namedStep():
		return lead.form == formHeading || lead.form == formLeadIn
	case first.form == formHeading:
		return sameForm && !lead.namedStep() && len(series.withoutSections()) > 0 &&
			first.in.scope().promise() >= lead.in.scope().promise()
	}
	// A second list in the section of the steps, which starts counting afresh.
	return sameForm && first.in.heading == lead.in.heading && first.in.scope().topic == lead.in.scope().topic
}

// countsOnTo reports whether the numbering of other takes up where that of r ends.
func (r run) countsOnTo(other run) bool {
	return r.last().number != "" && r.last().start < other[0].start && r.last().successor() == other[0].number
}

// straySections returns the sections beside the steps that look as much like
// work as they do, and are in none of them.
func (r *reading) straySections() []*section {
	if r.chosen == nil || r.chosen[0].form == formTodo || r.chosen.isProgress() {
		return nil // a list of that kind sums up the sections
	}
	lead := r.chosen.lead()
	first, last := r.steps[0], r.steps[len(r.steps)-1]
	bar := lead.in.scope().promise()
	if lead.in.heading == r.top.heading || lead.form == formHeading || lead.namedStep() || lead.form == formTask && !r.chosen.withinOneSection(r.outline) {
		bar = max(bar, promiseHinted)
	}
	var stray []*section
	for _, s := range r.sections[1:] {
		if r.stepAt(s.start) > 0 || r.holdsSteps(s) || !r.holdsSteps(s.parent) || s.exact && s.topic.aside() {
			continue
		}
		among := first.start < s.start && s.start < last.start
		switch c := r.contingencyAt(s.start); {
		case c != nil:
			if c.doubtful && lead.form == formSubheading {
				stray = append(stray, s)
			}
		case s.topic.aside():
		case among && lead.own != nil,
			lead.form == formFile && s.parent == lead.in,
			lead.form != formHeading && s.promise() >= bar && !s.retells(lead.in.scope()) && (len(s.marks) > 0 || r.hasTyping(s.start, s.end)):
			stray = append(stray, s)
		}
	}
	return stray
}

// holdsSteps reports whether a step starts in s.
func (r *reading) holdsSteps(s *section) bool {
	i, _ := slices.BinarySearchFunc(r.steps, s.start, func(p step, at int) int { return p.start - at })
	return i < len(r.steps) && r.steps[i].start < s.end
}

// How strongly the name of a section says that it holds the steps.
const (
	promiseNone    = iota // "Tests"
	promiseUnknown        // "Database"
	promiseHinted         // "Database changes"
	promiseWork           // "Implementation"
	promiseSteps          // "Steps"
)

func (s subject) promise() int {
	switch {
	case s.plainly(topicSteps):
		return promiseSteps
	case s.plainly(topicWork):
		return promiseWork
	case s.topic.promising(), s.kind == traitFiles:
		return promiseHinted
	case s.topic.aside():
		return promiseNone
	}
	return promiseUnknown
}

// retells reports whether s is to other as "Concrete steps" is to "Plan of work": the same work in other words.
func (s *section) retells(other *section) bool {
	return s.exact && other.exact && s.topic != other.topic && s.kind != traitRemaining
}

// unreadSections returns the sections of a plan that has just one step, if there
// is reason to think that its author meant more.
func (r *reading) unreadSections() []excerpt {
	if len(r.steps) > 1 {
		return nil
	}
	var sections []excerpt
	listsWork := false
	for _, s := range r.sections[1:] {
		if s == r.top || r.chosen != nil && (r.stepAt(s.start) > 0 || r.holdsSteps(s) || s.setAside()) {
			continue
		}
		sections = append(sections, r.excerptAt(s.start))
		listsWork = listsWork || !s.inBackground() && len(s.marks) > 1
	}
	for n := r.root.FirstChild(); n != nil && r.chosen == nil; n = n.NextSibling() {
		for _, l := range r.leadIns(n) {
			if l.emphatic && l.alone {
				sections = append(sections, r.excerptAt(l.start))
			}
		}
	}
	if len(sections) < 2 && !listsWork {
		return nil
	}
	return sections
}
