package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

const (
	// minChapters is the fewest numbered headings that can be the chapters of a document.
	minChapters = 3
	// minChapterSteps is the fewest marks in one chapter that can be the steps.
	minChapterSteps = 3
)

// mayBeChapters reports whether r is numbered headings that nothing calls steps.
func (r run) mayBeChapters() bool {
	first := r[0]
	return len(r) >= minChapters && first.form == formHeading && first.label == "" &&
		!first.in.scope().topic.promising() && !first.in.aboutFiles()
}

// namedLikeChapters reports whether the names of numbered headings show them to be the chapters of
// a document. At least two must have a word of a chapter, such as "Budget", and a third of all must
// be chapters or background. A heading with code in its name, or commands under it, rules that out.
// For each name that starts with a seeming verb, as "Wire format" does, three must be plainly those
// of chapters.
func (o *outline) namedLikeChapters(r run) bool {
	if !r.mayBeChapters() {
		return false
	}
	var chapters, background, verbs int
	// "Budget page" and "Team page" could be steps, so one name must be that of a chapter and no more.
	plain := 0
	for _, m := range r {
		if m.own.kind == traitChapter || m.own.plainly(topicBackground) {
			plain++
		}
		switch {
		case m.holdsPhases():
			chapters++
		case strings.Contains(m.title, "`"), o.hasCommands(m.start, m.own.end):
			return false
		case startsWith(m.title, traitVerb):
			verbs++
		case slices.ContainsFunc(wordsOf(m.title), func(w word) bool { return w.traits.has(traitChapter) }):
			chapters++
		case m.own.plainly(topicBackground):
			background++
		}
	}
	return plain >= max(1, minChapters*verbs) && chapters > 1 && 3*(chapters+background) >= len(r)
}

// holdsPhases reports whether a heading such as "Build phases" has "Phase 1" under it.
func (m *mark) holdsPhases() bool {
	return m.own.topic == topicSteps && slices.ContainsFunc(m.own.marks, (*mark).namedStep)
}

// shapedLikeChapters reports whether numbered headings are the chapters of a document, because just
// one of them holds what looks like the steps. It works in any language. It reports false if
// another heading has commands under it, which would otherwise be dropped.
func (o *outline) shapedLikeChapters(r run) bool {
	if !r.mayBeChapters() {
		return false
	}
	var holder *section
	for i, m := range r {
		switch {
		case slices.ContainsFunc(m.own.marks, isCounted):
			if holder != nil || i == 0 {
				return false
			}
			holder = m.own
		case o.hasCommands(m.own.start, m.own.end):
			return false
		}
	}
	if holder == nil {
		return false
	}
	var phases, items int
	for _, m := range holder.marks {
		if m.form == formHeading && m.label != "" && !subjectOf(m.label).topic.aside() && m.value() == phases+1 {
			phases++
		}
		if m.listed() {
			items++
		}
	}
	return phases >= minChapterSteps || items >= minChapterSteps && o.opensWithProse(r[0].own) && r.foreignNouns()
}

// isCounted reports whether a mark is more than a bullet, or a subsection such as "2.1".
func isCounted(m *mark) bool {
	return m.listed() && !m.under(m.in.numbering)
}

func (o *outline) opensWithProse(s *section) bool {
	next := s.heading.NextSibling()
	return next != nil && next.Kind() == ast.KindParagraph && len(s.marks) == 0
}

// foreignNouns reports whether the titles are as short as the names of
// chapters, in a language that the vocabulary seems to lack.
func (r run) foreignNouns() bool {
	words, foreign := 0, false
	for _, m := range r {
		if m.own.topic != topicUnknown || strings.Contains(m.title, "`") || strings.ContainsFunc(m.title, runsTogether) {
			return false
		}
		words += len(strings.Fields(m.title))
		foreign = foreign || strings.ContainsFunc(m.title, func(c rune) bool { return c > unicode.MaxASCII && unicode.IsLetter(c) })
	}
	return foreign && words < 2*len(r)
}
