package planmode

import (
	"cmp"
	"slices"
	"strings"
)

// How alike two paragraphs must be, from 0 to 1, for one to count as the other reworded.
const (
	likeParagraph = 0.6
	// likeAround is enough for a paragraph that still holds the quote.
	likeAround = 0.4
)

// maxCopies bounds how many copies of a comment's text are compared.
const maxCopies = 1000

// moveComments follows the event of a revision that took the place of before.
// Where comments land is logged, so that a better search cannot rewrite history.
func (d *decision) moveComments(before *Plan) {
	after := d.State.Plan
	if len(after.Comments) == 0 {
		return
	}
	m := move{before: d.layoutOf(before), after: d.layoutOf(after), plan: after, steps: MatchSteps(before.Steps, after.Steps), stood: map[string]bool{}}
	m.earlier, m.passages = m.before.passages(), m.after.passages()
	for _, p := range m.earlier {
		m.stood[p.wording] = true
	}
	moved := CommentsMoved{Revision: after.Revision, Anchors: map[string]Anchor{}}
	for _, c := range after.OpenComments() {
		moved.Anchors[c.ID] = m.follow(c)
	}
	d.activity(EventCommentsMoved, "", moved)
}

// move is the change from one revision to the next.
type move struct {
	before, after layout
	// plan is the new revision, and steps gives what has become of each step, by its earlier id.
	plan  *Plan
	steps map[string]Step
	// earlier and passages are those of the old text and the new. stood has the wording of the old one's.
	earlier, passages []passage
	stood             map[string]bool
}

func (m move) follow(c Comment) Anchor {
	if c.OnLine() {
		return c.Anchor
	}
	step, kept := m.steps[c.Anchor.StepID]
	if c.Anchor.Source == (Range{}) {
		return Anchor{StepID: step.ID, Outdated: c.Anchor.Outdated || !kept}
	}
	old := c.Anchor.Source.trimmed(m.before.text)
	within := Range{0, len(m.after.text)}
	// Text that several steps share, such as a command, belongs to its own step alone. So do a few words out of a line.
	wholeLines := old.startsLine(m.before.text) && old.endsLine(m.before.text)
	if c.Anchor.StepID != "" && (!wholeLines && !kept || strings.Count(m.before.text, old.of(m.before.text)) > 1) {
		within = step.Source
	}
	anchor, ok := m.unchanged(c, old, within, step.Source)
	if !ok {
		anchor, ok = m.reworded(c, within, step.Source)
	}
	if !ok {
		return Anchor{StepID: step.ID, Outdated: true}
	}
	anchor.StepID = m.plan.stepAt(anchor.Source)
	return anchor
}

// unchanged anchors a comment to a copy of its text, which stood at old.
func (m move) unchanged(c Comment, old, within, home Range) (Anchor, bool) {
	source, ok := m.copyOf(old, within, home)
	if !ok {
		return Anchor{}, false
	}
	anchor := Anchor{Source: source}
	if m.before.blocksOf(old).trimmed(m.before.text) == old { // so a table's comment covers the rows that it gains
		anchor.Source = m.after.blocksOf(source).trimmed(m.after.text)
	}
	if c.Anchor.Occurrence > 0 {
		quote := c.Anchor.Quote.shifted(source.Start - old.Start)
		if i := slices.Index(m.after.occurrences(source, c.About), quote); i >= 0 {
			anchor.Quote, anchor.Occurrence = quote, i+1
		}
	}
	return anchor, true
}

// reworded anchors a comment to the passage that its text has become, and to its own occurrence of a quote there.
func (m move) reworded(c Comment, within, home Range) (Anchor, bool) {
	source, ok := m.rewording(c, within, home)
	if !ok || c.Anchor.Occurrence == 0 {
		return Anchor{Source: source}, ok
	}
	was, now := m.before.occurrences(c.Anchor.Source, c.About), m.after.occurrences(source, c.About)
	own := slices.Index(was, c.Anchor.Quote)
	if own < 0 || now == nil { // the words are there, but not as they were selected
		return Anchor{Source: source}, true
	}
	i, ok := sameOccurrence(m.before.surroundingsOf(c.Anchor.Source, was), own, m.after.surroundingsOf(source, now))
	if !ok {
		return Anchor{}, false
	}
	if !source.holds(now[i]) {
		source = m.after.blocksOf(source).trimmed(m.after.text)
	}
	return Anchor{Source: source, Quote: now[i], Occurrence: i + 1}, true
}

// copyOf finds text that has not changed. Of several copies it takes one in the
// comment's own step, and then the one whose surroundings agree for longest.
func (m move) copyOf(old, within, home Range) (best Range, found bool) {
	was, now := m.before.text, m.after.text
	text, most := old.of(was), -1
	for from, n := within.Start, 0; n < maxCopies; n++ {
		i := strings.Index(now[from:within.End], text)
		if i < 0 {
			break
		}
		at := Range{from + i, from + i + len(text)}
		from = at.End
		// A paragraph is not found in the middle of another.
		if old.endsLine(was) && !at.endsLine(now) || old.startsLine(was) && !at.startsLine(now) {
			continue
		}
		score := agreement(was, old, now, at)
		if home.overlaps(at) {
			score += len(now)
		}
		if score > most {
			best, most = at, score
		}
	}
	return best, most >= 0
}

// rewording finds the passage most like a comment's own, in its own step if it
// can. A selection must still be in it word for word.
func (m move) rewording(c Comment, within, home Range) (best Range, found bool) {
	own, quote := m.before.passageAt(c.Anchor.Source), cmp.Or(letters(c.About), c.About)
	ownWording, need := map[string]bool{own.wording: true}, likeParagraph
	for _, p := range m.earlier {
		switch {
		case own.holds(p.Range):
			ownWording[p.wording] = true
		case Likeness(own.header, p.header) >= likeParagraph:
			own.header = nil // it does not tell this table from another
		}
	}
	if _, kept := m.steps[c.Anchor.StepID]; c.Selection && (kept || c.Anchor.StepID == "") {
		need = likeAround
	}
	most := 0.0
	for _, p := range m.passages {
		switch {
		case !within.overlaps(p.Range):
			continue
		case m.stood[p.wording] && !ownWording[p.wording]:
			continue // it was there before, so it is not this text reworded
		case c.Selection && !strings.Contains(p.letters, quote) && !strings.Contains(p.of(m.after.text), c.About):
			continue
		}
		like := Likeness(own.terms, p.terms)
		if Likeness(own.header, p.header) >= likeParagraph { // a table is known by its columns, whatever its rows say
			like = max(like, likeParagraph)
		}
		if like < need && (!c.Selection || !ownWording[p.wording]) {
			continue
		}
		score := 1 + like
		if home.overlaps(p.Range) {
			score++
		}
		if score > most {
			best, most = p.Range, score
		}
	}
	return best, most > 0
}

// stepAt returns the id of the first step that has any of the range, or "".
func (p *Plan) stepAt(r Range) string {
	step, _ := p.find(func(s *Step) bool { return s.Source.overlaps(r) })
	return step.ID
}
