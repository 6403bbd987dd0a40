package markdown

import (
	"slices"
	"strings"
)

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

// convincing reports whether a run is more than some list, without commands,
// in a section that does not say that it holds the steps.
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

// A run scores for its form, and gains or loses by the section that it is in.
// So a numbered list under "Steps" beats numbered headings under an unknown
// name, and loses to headings that say "Step" themselves.
const (
	scoreNamedSteps  = 70 // ### Step 1
	scoreHeadings    = 50 // ### 1.
	scoreFiles       = 42 // ### 1., under "Files to modify"
	scoreLeadIns     = 40 // **1. Title**
	scoreSubheadings = 35
	scoreNumbers     = 30
	scoreTasks       = 28
	scoreProgress    = 6
	scoreLastResort  = 1

	stepsBonus     = 30
	workBonus      = 15
	hintBonus      = 10
	commandsBonus  = 8
	concludesBonus = 6
	asidePenalty   = 25
	lonePenalty    = 15
)

// score rates a run. One that scores nothing is not steps at all.
func (r run) score() int {
	first, scope := r.lead(), r.lead().in.scope()
	named := first.namedStep()
	if !named && first.label != "" && !r.counted() || len(r) == 1 && !first.standsAlone() {
		return 0
	}
	switch {
	case len(r) > 1 && first.in.aboutFiles() && (first.form == formHeading || first.form == formLeadIn):
		return scoreFiles
	case r.isProgress():
		return scoreProgress
	case !first.in.setAside():
	case named && first.form == formHeading, scope.topic.promising() && first.listed():
		return scoreLastResort
	default:
		return 0
	}

	score := 0
	switch first.form {
	case formHeading:
		score = scoreHeadings
	case formSubheading:
		score = scoreSubheadings
	case formLeadIn:
		score = scoreLeadIns
	case formNumber:
		score = scoreNumbers
	case formTask:
		score = scoreTasks
	case formRow:
		if scope.topic == topicSteps || scope.plainly(topicWork) {
			return scoreLastResort + commandsBonus
		}
		return 0
	case formBullet:
		if scope.plainly(topicSteps) || scope.kind == traitRemaining {
			return scoreLastResort + commandsBonus
		}
		return 0
	}
	if named {
		score += scoreNamedSteps - scoreHeadings
	}
	if len(r) == 1 {
		score = min(score-lonePenalty, scoreLeadIns)
	}
	switch {
	case scope.topic == topicSteps:
		score += stepsBonus
	case scope.plainly(topicWork):
		score += workBonus
	case scope.topic == topicWork:
		score += hintBonus
	case scope.topic.aside():
		score = max(score-asidePenalty, scoreLastResort)
	}
	return score
}

// concludes reports whether r is the "Implementation plan" that follows the
// numbered subsections of something else, such as findings.
func (r run) concludes(earlier run) bool {
	scope, other := r[0].in.scope(), earlier[0].in
	return scope.plainly(topicWork) && earlier[0].label == "" &&
		other.heading != nil && other.heading.Level > 1 && other.end <= r[0].start && other.scope().topic == topicUnknown
}

// counted reports whether a run with an unknown word for "step" counts like
// steps, which "Python 2" and "Python 3" do not, nor "Option 1" and "Option 2".
func (r run) counted() bool {
	first := r[0]
	return len(r) > 1 && !subjectOf(first.label).topic.aside() &&
		(first.value() <= 1 || first.in.scope().topic.promising() ||
			first.separated && first.title != "" && r[1].value() == first.value()+1)
}

// standsAlone reports whether a mark is a step even with no others like it.
func (m *mark) standsAlone() bool {
	return m.item != nil || m.separated && !strings.Contains(m.number, ".") && (m.arabic || m.namedStep())
}
