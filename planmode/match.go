package planmode

import (
	"cmp"
	"slices"
)

// How alike two steps must be, from 0 to 1, for one to count as the other reworded.
const (
	// likeTitle is enough for the titles alone. It is over the half that "Start the server" and "Stop the server" have.
	likeTitle = 0.55
	// likeBody is enough for the bodies alone, under any titles.
	likeBody = 0.85
	// likeBoth is enough if the titles and the bodies each reach it.
	likeBoth = 0.5
)

// MatchSteps says which step of a later revision each step of an earlier one has become,
// by the earlier step's id. A step that was removed has no entry. It pairs steps by id, which
// follows the title, and then those that are left by their wording, the most alike first.
//
// Comments follow their steps by it, warnings of repeated work come from it, and the
// comparison of two revisions shows it. It has no say in what runs: a step stays completed
// only under its own id, so a match by wording never spares a step or runs one again.
func MatchSteps(before, after []Step) map[string]Step {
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
			title, body := Likeness(from.title, to.title), Likeness(from.body, to.body)
			inPlace := from.follows == to.follows && from.precedes == to.precedes
			if title >= likeTitle || body >= likeBody || min(title, body) >= likeBoth || inPlace && extends(from.title, to.title) {
				pairs = append(pairs, pair{from.Step, to.Step, title + body})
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
	// body is empty if another step has the same, since it then says nothing of which step this is.
	title, body []string
	// follows and precedes are the ids of the nearest steps that both have.
	follows, precedes string
}

func looseSteps(steps []Step, inBoth map[string]bool) (loose []looseStep) {
	bodies := map[string]int{}
	for _, step := range steps {
		bodies[step.Body]++
	}
	follows, gap := "", 0
	for i, step := range steps {
		if !inBoth[step.ID] {
			s := looseStep{Step: &steps[i], title: termsOf(step.Title), follows: follows}
			if bodies[step.Body] == 1 {
				s.body = termsOf(shownText(step.Body))
			}
			loose = append(loose, s)
			continue
		}
		for ; gap < len(loose); gap++ {
			loose[gap].precedes = step.ID
		}
		follows = step.ID
	}
	return loose
}
