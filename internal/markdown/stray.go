package markdown

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// straySections returns the sections beside the steps that look like work, and are in none of them.
func (r *reading) straySections() []*section {
	if r.chosen == nil || r.chosen[0].form == formTodo || r.chosen.isProgress() {
		return nil // a list of that kind sums up the sections
	}
	lead := r.chosen.lead()
	c := claim{lead: lead, holder: r.topicFor(lead), bar: r.bar(), start: r.steps[0].start, end: r.steps[len(r.steps)-1].end}
	c.typing = r.hasTerminalFence(c.start, c.end)
	if lead.form == formFile || lead.in.aboutFiles() {
		c.files = map[string]bool{}
		for _, s := range r.steps {
			for _, name := range filePath.FindAllString(s.title, -1) {
				c.files[name], c.files[path.Base(name)] = true, true
			}
		}
	}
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
	// holder is the subject of the section that holds them.
	holder subject
	// bar is the promise that another section needs to rival it.
	bar        promise
	start, end int
	// typing says that the steps have fences for a terminal.
	typing bool
	// files holds the paths in the titles of the steps, and their last parts, if the plan goes file by file.
	files map[string]bool
}

var filePath = regexp.MustCompile(`[\pL\pN_./-]*\.[a-z][a-z0-9]{0,9}\b`)

// looksLikeWork reports whether a section that is in no step seems to ask for work all the same.
// The surer the steps are, the more it takes.
func (o *outline) looksLikeWork(s *section, steps claim) bool {
	form := steps.lead.form
	if c := o.contingencyAt(s.start); c != nil {
		return c.doubtful && form == formSubheading
	}
	typing, unknown := o.hasTerminalFence(s.start, s.end), s.topic == topicUnknown
	opening, after := o.opening(s), s.start >= steps.end
	// Before steps that are called so, a sentence such as "Add a cache" only sums them up.
	orders := startsWith(opening, traitVerb) && (after || steps.lead.own == nil && steps.bar <= promiseHinted)
	switch {
	case steps.files != nil && s.aboutFiles():
		if paths := filePath.FindAllString(string(o.source[s.start:s.end]), -1); paths != nil {
			return slices.ContainsFunc(paths, func(p string) bool { return !steps.files[p] })
		}
		return len(s.marks) > 0 || len(s.children) > 0 || startsWith(opening, traitVerb)
	case steps.files != nil && s.topic == topicSide:
		// Tests may be there to write and not only to run, and "LICENSE" may be a file.
		return startsWith(opening, traitMaking) || s.kind == traitChapter && orders
	case s.topic.aside(), s.retells(steps.holder):
		return false
	case steps.lead.own != nil && steps.start < s.start && s.start < steps.end, // a heading that lacks its number
		form == formFile && s.parent == steps.lead.in,
		unknown && (orders || s.listsOrders() || s.number != "" && startsWith(s.title, traitVerb)),
		unknown && after && slices.ContainsFunc(s.marks, func(m *mark) bool { return m.form == formNumber }):
		return true
	case form == formHeading:
		return false
	case unknown && after && steps.lead.own == nil &&
		(steps.bar == promiseUnknown || steps.holder.topic == topicWork && !steps.holder.exact && len(s.marks) > 0):
		return true // the steps may be only the first part of the work
	}
	return typing && !steps.typing || s.promise() >= steps.bar && (typing || len(s.marks) > 0 || orders && !s.exact)
}

// opening returns the first line of text in s, less any box to tick.
func (o *outline) opening(s *section) string {
	for n := s.heading.NextSibling(); n != nil && n.Type() == ast.TypeBlock; n = n.FirstChild() {
		if isProse(n) {
			line := o.line(n, 0)
			return strings.TrimPrefix(line, tickBox.FindString(line))
		}
	}
	return ""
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
