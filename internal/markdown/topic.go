package markdown

import (
	"slices"
	"strings"
)

// topic is what a section is about. A later one outweighs an earlier one in
// the same name: a "test plan" is about tests.
type topic int

const (
	topicUnknown    topic = iota
	topicWork             // "Implementation"
	topicSteps            // "Steps"
	topicLater            // "Next"; subjectOf turns it into topicWork
	topicSide             // "Verification"
	topicBackground       // "Risks"
)

// promising reports whether a section on this topic may hold the steps, and aside whether it is
// about something else.
func (t topic) promising() bool { return t == topicWork || t == topicSteps }
func (t topic) aside() bool     { return t >= topicSide }

// subject is the reading of a section's name.
type subject struct {
	topic topic
	// exact says that the name has no other words: "Tests", not "Fix the tests".
	exact bool
	// kind is the trait that the name as a whole has, if any.
	kind trait
}

// plainly reports whether the name says t and nothing else.
func (s subject) plainly(t topic) bool { return s.exact && s.topic == t }

// What follows one of the qualifiers only qualifies a name: "Risks (and why we accept them)".
const qualifiers = ":：(（—"

// subjectOf reads a heading or a label.
func subjectOf(name string) subject {
	if len(name) > longestName {
		return subject{}
	}
	if cut := strings.IndexAny(name, qualifiers); cut > 0 {
		if s := subjectOf(name[:cut]); s.exact || s.kind == traitRemaining {
			return s
		}
	}
	words := wordsOf(name)
	s, stepsOfAJob := subject{exact: true}, false
	var traits trait
	for _, w := range words {
		stepsOfAJob = stepsOfAJob || s.topic == topicSteps && !w.known
		s.topic, s.exact, traits = max(s.topic, w.topic), s.exact && w.known, traits|w.traits
	}
	switch {
	case stepsOfAJob:
		s.topic = topicSteps // "Steps to move the files", unlike "Steps to verify the move"
	case s.topic == topicLater:
		s = subject{topic: topicWork} // the steps only if nothing better is
	}
	s.exact = s.exact && s.topic != topicUnknown

	switch plain := !slices.ContainsFunc(words, word.unusual); {
	case plain && traits.has(traitRecovery), onFailure(words):
		return subject{topicBackground, true, traitRecovery}
	case s.topic == topicSide && traits.has(traitFiles):
		s.kind = traitFiles
	case !plain:
	case traits.has(traitRemaining) && !s.topic.aside():
		s.topic, s.kind = max(s.topic, topicWork), traitRemaining
	case traits.has(traitProgress) && s.topic != topicBackground:
		return subject{topicSide, true, traitProgress}
	case traits.has(traitDone) && s.topic != topicBackground:
		return subject{topicSide, true, traitDone}
	case traits.has(traitChapter) && !s.topic.promising():
		return subject{max(s.topic, topicSide), true, traitChapter}
	}
	return s
}

// unusual reports whether a word is no usual part of a section's name.
func (w word) unusual() bool {
	return !w.known && w.traits&^(traitCondition|traitFailure|traitVerb|traitsOfDoubt) == 0
}

// slight reports whether a word adds nothing to what a name is about.
func (w word) slight() bool {
	traits := w.traits &^ traitsOfDoubt
	return traits == traitMinor || traits == traitRemaining || w.known && w.topic <= topicSteps && !w.traits.has(traitCondition)
}

// startsWith reports whether the first word of a name has a trait.
func startsWith(name string, t trait) bool {
	const enough = 24
	words := wordsOf(shortenTo(name, enough))
	return len(words) > 0 && words[0].traits.has(t)
}

// onFailure reports whether a name is one such as "If it fails". The condition
// comes first or, in some languages, last, which "Check if it fails" does not.
func onFailure(words []word) bool {
	words = slices.DeleteFunc(slices.Clone(words), word.slight)
	return slices.ContainsFunc(words, func(w word) bool { return w.traits.has(traitFailure) }) && atEitherEnd(words, traitCondition)
}

// suggestsRecovery reports whether a name with words of its own may still be
// that of a rollback: "Undo the move" and "Schema rollback", but not "Add undo".
func suggestsRecovery(name string) bool {
	if cut := strings.IndexAny(name, qualifiers); cut > 0 {
		if subjectOf(strings.TrimLeft(name[cut:], qualifiers)).kind == traitRecovery {
			return true // "Restore the dump (if it fails)"
		}
		name = name[:cut]
	}
	words := slices.DeleteFunc(wordsOf(name), word.slight)
	return !namesWork(words) && atEitherEnd(words, traitRecovery)
}

// namesWork reports whether a name starts as "Add undo" and "Test the rollback" do.
func namesWork(words []word) bool {
	return len(words) > 0 && (words[0].topic == topicSide || words[0].traits.has(traitVerb))
}

// atEitherEnd reports whether the first or the last word has a trait.
func atEitherEnd(words []word, t trait) bool {
	return len(words) > 0 && (words[0].traits | words[len(words)-1].traits).has(t)
}
