package plandiff

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"planroom/planmode"
)

// Step is a step of the later revision, or one that it has removed.
type Step struct {
	planmode.Step
	Change Change
	// Was is the earlier title, if that has changed.
	Was string
}

// Steps says what became of each step. Which step is which is for [planmode.MatchSteps] to
// say, so that a reader is shown what the rules go by. A new number alone is no change.
func Steps(before, after []planmode.Step) []Step {
	pairs, moved := pairSteps(before, after)
	steps := make([]Step, len(pairs))
	for i, p := range pairs {
		switch {
		case p.after == absent:
			steps[i] = Step{Step: before[p.before], Change: Removed}
		case p.before == absent:
			steps[i] = Step{Step: after[p.after], Change: Added}
		case before[p.before].Title != after[p.after].Title:
			steps[i] = Step{after[p.after], Changed, before[p.before].Title}
		case body(before[p.before]) != body(after[p.after]), after[p.after].Differs && !before[p.before].Differs:
			steps[i] = Step{Step: after[p.after], Change: Changed}
		case moved[p.after]:
			steps[i] = Step{Step: after[p.after], Change: Moved}
		default:
			steps[i] = Step{Step: after[p.after], Change: Same}
		}
	}
	return steps
}

// pairSteps lists the steps of both revisions in reading order, with matching ones paired.
// A step that has moved is listed only at its new place, and moved holds those places.
func pairSteps(before, after []planmode.Step) (pairs []pair, moved map[int]bool) {
	become := planmode.MatchSteps(before, after)
	// Both sides go by their ids in the later revision, where a removed step has none.
	old := keys(before, func(s planmode.Step) string { return become[s.ID].ID })
	now := keys(after, func(s planmode.Step) string { return s.ID })

	moved = map[int]bool{}
	for _, p := range align(old, now) {
		if p.after == absent && old[p.before] != "" {
			continue
		}
		if p.before == absent {
			if from := slices.Index(old, now[p.after]); from >= 0 {
				p.before, moved[p.after] = from, true
			}
		}
		pairs = append(pairs, p)
	}
	return pairs, moved
}

var partNumber = regexp.MustCompile(`(?m)^(?:#+ |[-*] |\*\*)+\d+\.\d`)

// body returns a step's body without the step's own number, which parts such as "2.1" repeat.
func body(s planmode.Step) string {
	return partNumber.ReplaceAllStringFunc(strings.Trim(s.Body, "\n"), func(part string) string {
		if label, rest, _ := strings.Cut(part, "."); strings.TrimLeft(label, "#-* ") == strconv.Itoa(s.Number) {
			return strings.TrimRight(label, "0123456789") + "." + rest
		}
		return part
	})
}
