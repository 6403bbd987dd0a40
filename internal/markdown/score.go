package markdown

import "strings"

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
	if !named && first.label != "" && !r.countsLikeSteps() || len(r) == 1 && !first.standsAlone() {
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

// countsLikeSteps reports whether a run with an unknown word for "step" counts like
// steps, which "Python 2" and "Python 3" do not, nor "Option 1" and "Option 2".
func (r run) countsLikeSteps() bool {
	first := r[0]
	return len(r) > 1 && !subjectOf(first.label).topic.aside() &&
		(first.value() <= 1 || first.in.scope().topic.promising() ||
			first.separated && first.title != "" && r[1].value() == first.value()+1)
}

// standsAlone reports whether a mark is a step even with no others like it.
func (m *mark) standsAlone() bool {
	return m.item != nil || m.separated && !strings.Contains(m.number, ".") && (m.arabic || m.namedStep())
}
