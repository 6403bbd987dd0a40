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
	// Going backwards, take in the marks that have the numbers which the steps skip.
	missing := map[string]bool{}
	for _, m := range slices.Backward(counted) {
		skipped := m.start < first.start && m.below(first.numbering)
		if shared[m] = shared[m] || skipped || missing[m.successor()]; shared[m] {
			missing[m.number], missing[m.successor()] = true, false
		}
	}
	// Going forwards, take in the marks that count on from the steps.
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

// unreadSections returns the sections of a plan that has just one step, if there
// is reason to think that its author meant more. It omits rollbacks, which would
// run if they were made steps.
func (r *reading) unreadSections() []excerpt {
	if len(r.steps) > 1 {
		return nil
	}
	var sections []excerpt
	// parts counts those that may be work, or that their author numbered.
	parts, listsWork := 0, false
	for _, s := range r.sections[1:] {
		if s == r.top || r.heldBack(s.start) || r.chosen != nil && (r.stepAt(s.start) > 0 || r.holdsSteps(s) || s.setAside()) {
			continue
		}
		sections = append(sections, r.excerptAt(s.start))
		if !s.setAside() || s.number != "" || r.hasTerminalFence(s.start, s.end) {
			parts++
		}
		listsWork = listsWork || !s.inBackground() && len(s.marks) > 1
	}
	for n := r.root.FirstChild(); n != nil && r.chosen == nil; n = n.NextSibling() {
		for _, l := range r.leadIns(n) {
			if l.emphatic && l.alone && !r.heldBack(l.start) {
				sections = append(sections, r.excerptAt(l.start))
				parts++
			}
		}
	}
	// A lead-in has no clear end, so the list after "**Rollback:** none" may be the steps.
	for _, m := range r.marks {
		if c := r.contingencyAt(m.start); r.chosen == nil && m.listed() && c != nil && c.section == nil {
			sections, listsWork = append(sections, r.excerptAt(m.start)), true
		}
	}
	if parts < 2 && !listsWork {
		return nil
	}
	return sections
}
