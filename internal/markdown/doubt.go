package markdown

import "slices"

// strayMarks returns the marks in no step that seem to be of the steps' own
// numbering, or of a rival one.
func (r *reading) strayMarks() []*mark {
	if r.chosen == nil || r.chosen[0].form == formTodo {
		return nil
	}
	stray := r.sharedNumbering()
	for _, series := range r.series {
		if r.rivalsSteps(series) {
			for _, m := range series {
				stray[m] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.marks), func(m *mark) bool {
		return !stray[m] || r.stepAt(m.start) > 0 || m.own != nil && r.holdsSteps(m.own)
	})
}

// sharedNumbering returns the marks of the steps' own series, and those in any form
// that have the numbers which the steps skip, or that count on from them.
func (r *reading) sharedNumbering() map[*mark]bool {
	shared := map[*mark]bool{}
	for _, m := range r.chosen {
		shared[m] = true
	}
	// The third item of some later list does not count on from two steps, since it opens nothing.
	opens := map[*mark]bool{}
	for _, series := range r.series {
		for i, m := range series {
			opens[m] = i == 0 || r.stepAt(series[i-1].start) > 0
		}
		if slices.ContainsFunc(series, func(m *mark) bool { return shared[m] }) {
			for _, m := range series {
				shared[m] = true
			}
		}
	}
	first := r.chosen[0]
	counted := slices.DeleteFunc(slices.Clone(r.marks), func(m *mark) bool {
		isChapter := (m.label != first.label || m.form != first.form) && m.own != nil && m.own.setAside() // "3. Risks" after "Step 2"
		return m.number == "" || !shared[m] && (isChapter || r.stepAt(m.start) > 0)
	})
	missing := map[string]bool{}
	for _, m := range slices.Backward(counted) {
		skipped := m.start < first.start && m.below(first.numbering)
		if shared[m] = shared[m] || skipped || missing[m.successor()]; shared[m] {
			missing[m.number], missing[m.successor()] = true, false
		}
	}
	awaited, previous := map[string]bool{}, map[form]*mark{}
	for _, m := range counted {
		if shared[m] = shared[m] || awaited[m.number] && (opens[m] || shared[previous[m.form]]); shared[m] {
			awaited[m.successor()], awaited[m.number] = true, false
		}
		previous[m.form] = m
	}
	return shared
}

// rivalsSteps reports whether a series that was not chosen has as good a claim as the one that was.
func (r *reading) rivalsSteps(series run) bool {
	first, lead := series.lead(), r.chosen.lead()
	holder := r.topicFor(lead)
	switch {
	case !first.listed(), first.in.setAside() && !first.in.aboutFiles():
		return false
	case first.form != formHeading:
		// A second list in the section of the steps, which starts counting afresh.
		return first.form == lead.form && first.in.heading == lead.in.heading && first.in.scope().topic == lead.in.scope().topic
	case first.namedStep():
		return true
	case lead.namedStep(), len(series.withoutSections()) == 0, subjectOf(first.label).topic.aside():
		return false
	case lead.form == formHeading:
		return r.topicFor(first).promise() >= holder.promise()
	}
	// A list under "Implementation order" sums up the headings.
	return holder.promise() < promiseWork || lead.in.scope() == r.top
}

// straySections returns the sections beside the steps that look like work, and are in none of them.
func (r *reading) straySections() []*section {
	if r.chosen == nil || r.chosen[0].form == formTodo || r.chosen.isProgress() {
		return nil // a list of that kind sums up the sections
	}
	lead := r.chosen.lead()
	c := claim{lead: lead, holder: r.topicFor(lead), bar: r.bar(), start: r.steps[0].start, end: r.steps[len(r.steps)-1].end}
	c.typing = r.hasTyping(c.start, c.end)
	var stray []*section
	for _, s := range r.sections[1:] {
		if r.stepAt(s.start) == 0 && !r.holdsSteps(s) && r.holdsSteps(s.parent) && r.looksLikeWork(s, c) {
			stray = append(stray, s)
		}
	}
	return stray
}

// claim is what speaks for the steps, against the sections beside them.
type claim struct {
	lead *mark
	// holder is the name of their section.
	holder subject
	// bar is the promise that another section needs to rival it.
	bar        promise
	start, end int
	// typing says that the steps have fences for a terminal.
	typing bool
}

func (o *outline) looksLikeWork(s *section, steps claim) bool {
	form := steps.lead.form
	if c := o.contingencyAt(s.start); c != nil {
		return c.doubtful && form == formSubheading
	}
	typing, unknown := o.hasTyping(s.start, s.end), s.topic == topicUnknown
	switch {
	case s.topic.aside(), s.retells(steps.holder):
		return false
	case steps.lead.own != nil && steps.start < s.start && s.start < steps.end, // a heading that lacks its number
		form == formFile && s.parent == steps.lead.in,
		unknown && (s.listsOrders() || s.number != "" && startsWith(s.title, traitVerb)):
		return true
	case form == formHeading:
		return false
	case unknown && s.start >= steps.end && steps.lead.own == nil &&
		(steps.bar == promiseUnknown || steps.holder.topic == topicWork && !steps.holder.exact && len(s.marks) > 0):
		return true // the steps may be only the first part of the work
	}
	return typing && !steps.typing || s.promise() >= steps.bar && (typing || len(s.marks) > 0)
}

// bar returns the promise that another section needs to rival that of the steps.
// Steps that open the plan, say "Step" or are tasks throughout are surer than their section's name.
func (r *reading) bar() promise {
	lead := r.chosen.lead()
	if lead.in.heading == r.top.heading || lead.namedStep() || lead.form == formTask && !r.inOneSection(r.chosen) {
		return max(r.topicFor(lead).promise(), promiseHinted)
	}
	return r.topicFor(lead).promise()
}

// listsOrders reports whether at least two of the items in s, and half of them, start with a verb such as "Add".
func (s *section) listsOrders() bool {
	orders := 0
	for _, m := range s.marks {
		if startsWith(m.title, traitVerb) {
			orders++
		}
	}
	return orders > 1 && 2*orders >= len(s.marks)
}

// holdsSteps reports whether a step starts in s.
func (r *reading) holdsSteps(s *section) bool {
	i, _ := slices.BinarySearchFunc(r.steps, s.start, func(p step, at int) int { return p.start - at })
	return i < len(r.steps) && r.steps[i].start < s.end
}

// promise is how strongly the name of a section says that it holds the steps.
type promise int

const (
	promiseNone    promise = iota // "Tests"
	promiseUnknown                // "Database"
	promiseHinted                 // "Database changes"
	promiseWork                   // "Implementation"
	promiseSteps                  // "Steps"
)

func (s subject) promise() promise {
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
func (s subject) retells(other subject) bool {
	return s.exact && other.topic.promising() && s.topic != other.topic && s.kind != traitRemaining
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
	// A lead-in has no clear end, so the list after "**Rollback:** none" may be the steps.
	for _, m := range r.marks {
		if c := r.contingencyAt(m.start); r.chosen == nil && m.listed() && c != nil && c.section == nil {
			sections, listsWork = append(sections, r.excerptAt(m.start)), true
		}
	}
	if len(sections) < 2 && !listsWork {
		return nil
	}
	return sections
}
