package planmode

import (
	"cmp"
	"slices"
	"strings"
)

// How alike two texts must be, from 0 to 1, for one to count as the other reworded.
const (
	likeStep      = 0.5
	likeParagraph = 0.6
	// likeInPlace is enough for a step that stands between the same neighbours.
	likeInPlace = 0.2
	// likeAround is enough for a paragraph that still holds the quote.
	likeAround = 0.3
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
	m := move{
		before: before, after: after, steps: matchSteps(before.Steps, after.Steps),
		passages: passagesOf(after.Text), stood: map[string]bool{},
	}
	for _, p := range passagesOf(before.Text) {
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
	before, after *Plan
	// steps gives, by a step's earlier id, what has become of it.
	steps map[string]Step
	// passages are those of the new text, and stood has the wording of the old one's.
	passages []passage
	stood    map[string]bool
}

func (m move) follow(c Comment) Anchor {
	if c.OnLine() {
		return c.Anchor
	}
	step, kept := m.steps[c.Anchor.StepID]
	if c.Anchor.Source == (Range{}) {
		return Anchor{StepID: step.ID, Outdated: c.Anchor.Outdated || !kept}
	}
	text := c.Anchor.Source.of(m.before.Text)
	within := Range{0, len(m.after.Text)}
	// Text that several steps share, such as a command, belongs to its own step alone.
	if c.Anchor.StepID != "" && strings.Count(m.before.Text, strings.TrimSpace(text)) > 1 {
		within = step.Source
	}
	source, ok := m.copyOf(c.Anchor.Source, within, step.Source)
	if !ok {
		source, ok = m.rewording(c, within, step.Source)
	}
	if !ok {
		return Anchor{StepID: step.ID, Outdated: true}
	}
	return Anchor{StepID: m.after.stepAt(source), Source: source}
}

// copyOf finds text that has not changed. Of several copies it takes one in the
// comment's own step, and then the one whose surroundings agree for longest.
func (m move) copyOf(old, within, home Range) (best Range, found bool) {
	was, now := m.before.Text, m.after.Text
	old = old.trimmed(was)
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
	own := c.Anchor.Source.of(m.before.Text)
	terms, quote := termsOf(own), cmp.Or(letters(c.About), c.About)
	ownWording, need := map[string]bool{}, likeParagraph
	for _, p := range passagesOf(own) {
		ownWording[p.wording] = true
	}
	if c.Selection {
		need = likeAround
	}
	most := 0.0
	for _, p := range m.passages {
		switch {
		case !within.overlaps(p.Range):
			continue
		case m.stood[p.wording] && !ownWording[p.wording]:
			continue // it was there before, so it is not this text reworded
		case c.Selection && !strings.Contains(p.letters, quote) && !strings.Contains(p.of(m.after.Text), c.About):
			continue
		}
		like := likeness(terms, p.terms)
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

// matchSteps pairs steps by id, which follows the title, then by wording, likest first.
func matchSteps(before, after []Step) map[string]Step {
	matched, taken := map[string]Step{}, map[string]bool{}
	for _, step := range after {
		if slices.ContainsFunc(before, func(s Step) bool { return s.ID == step.ID }) {
			matched[step.ID], taken[step.ID] = step, true
		}
	}
	type pair struct {
		from, to *Step
		like     float64
	}
	var pairs []pair
	gone, come := looseSteps(before, taken), looseSteps(after, taken)
	for _, from := range gone {
		for _, to := range come {
			title, whole := likeness(from.title, to.title), likeness(from.whole, to.whole)
			inPlace := from.follows == to.follows && from.precedes == to.precedes
			if like := max(title, whole); like >= likeStep || inPlace && like >= likeInPlace {
				pairs = append(pairs, pair{from.Step, to.Step, title + whole})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.like, a.like) })
	for _, p := range pairs {
		if _, done := matched[p.from.ID]; !done && !taken[p.to.ID] {
			matched[p.from.ID], taken[p.to.ID] = *p.to, true
		}
	}
	return matched
}

// looseStep is a step that only one of two revisions has.
type looseStep struct {
	*Step
	title, whole []string
	// follows and precedes are the ids of the nearest steps that both have.
	follows, precedes string
}

func looseSteps(steps []Step, shared map[string]bool) (loose []looseStep) {
	follows, gap := "", 0
	for i, step := range steps {
		if !shared[step.ID] {
			loose = append(loose, looseStep{Step: &steps[i], title: termsOf(step.Title), whole: termsOf(step.Title + " " + step.Body), follows: follows})
			continue
		}
		for ; gap < len(loose); gap++ {
			loose[gap].precedes = step.ID
		}
		follows = step.ID
	}
	return loose
}

// stepAt returns the id of the first step that has any of the range, or "".
func (p *Plan) stepAt(r Range) string {
	step, _ := p.find(func(s *Step) bool { return s.Source.overlaps(r) })
	return step.ID
}
