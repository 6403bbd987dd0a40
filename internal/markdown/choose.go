package markdown

import "slices"

// choose returns the run that is the plan's steps, or nil. Layouts that number
// nothing are tried only if no run is found, or none that is convincing.
func (o *outline) choose() run {
	best, files := o.best(), o.fileHeadings()
	switch {
	case best != nil && best[0].form == formNumber && files.encloses(best[0]):
		return files // the list is what to do in one file
	case best != nil && o.convincing(best):
		return best
	}
	if todos := o.todos(); todos != nil {
		return todos
	}
	// A list that spans several sections is finer than their headings.
	if best != nil && (best.isProgress() || !o.inOneSection(best)) {
		return best
	}
	for _, r := range []run{files, o.commandSections(), o.workSections(best)} {
		if r != nil {
			return r
		}
	}
	return best
}

// encloses reports whether m is under one of a run of headings.
func (r run) encloses(m *mark) bool {
	return slices.ContainsFunc(r, func(h *mark) bool { return h.start < m.start && m.start < h.own.end })
}

// convincing reports whether a run is good enough that the layouts without numbers need not be
// tried. Unless its section is set aside, it is if its marks are headings or lead-ins, its
// section's name promises steps, it opens the plan, or it has commands.
func (o *outline) convincing(r run) bool {
	first := r.lead()
	if first.in.setAside() && !first.in.aboutFiles() {
		return false
	}
	if first.own != nil || first.form == formLeadIn || o.topicFor(first).topic.promising() {
		return true
	}
	steps := o.spans(r)
	opensPlan := o.sectionAt(first.start).start <= o.top.start && !first.in.scope().topic.aside()
	return opensPlan || o.hasCommands(first.start, steps[len(steps)-1].end)
}

func (o *outline) inOneSection(r run) bool {
	return o.sectionAt(r[0].start) == o.sectionAt(r.last().start)
}

// isProgress reports whether r is a checklist under "Progress", which sums up work that the plan tells in prose.
func (r run) isProgress() bool {
	return (r[0].form == formTask || r[0].form == formNumber) && r[0].in.scope().kind == traitProgress && !r[0].in.inBackground()
}

// lead returns the mark by whose section a run is judged: the first that
// is not set aside, or else the first that is about files.
func (r run) lead() *mark {
	i := slices.IndexFunc(r, func(m *mark) bool { return !m.in.setAside() })
	if i < 0 {
		i = slices.IndexFunc(r, func(m *mark) bool { return m.in.aboutFiles() })
	}
	return r[max(i, 0)]
}

// best returns the run that most looks like the plan's steps, or nil.
// A run inside the steps of another is detail, however good it looks.
func (o *outline) best() run {
	var best run
	var bestScore, bestSize int
	claimed := make([]bool, len(o.source))
	for _, r := range o.runs() {
		score := r.score()
		if score <= 0 || claimed[r[0].start] {
			continue
		}
		size, commands := 0, false
		for _, s := range o.spans(r) {
			size += s.end - s.start
			commands = commands || o.hasCommands(s.start, s.end)
			for j := s.start; j < s.end && len(r) > 1; j++ {
				claimed[j] = true
			}
		}
		if commands {
			score += commandsBonus
		}
		if best != nil && r.concludes(best) {
			score += concludesBonus
		}
		if score > bestScore || score == bestScore && size > bestSize {
			best, bestScore, bestSize = r, score, size
		}
	}
	return best
}
