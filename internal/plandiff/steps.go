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

// Steps says what became of each step. A new number alone is no change.
func Steps(before, after []planmode.Step) []Step {
	title := func(s planmode.Step) string { return s.Title }
	pairs := align(keys(before, title), keys(after, title))
	pairs, moved := findMoved(pairs, before, after)

	old, now := describe(before), describe(after)
	pairs = reworded(pairs, alike, func(p pair) float64 {
		if before[p.before].ID == after[p.after].ID {
			return 1
		}
		return max(old[p.before].title.likeness(now[p.after].title), old[p.before].whole.likeness(now[p.after].whole))
	})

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

// findMoved pairs each added step with a removed one of its title, and returns their new places.
func findMoved(pairs []pair, before, after []planmode.Step) ([]pair, map[int]bool) {
	moved, taken := map[int]bool{}, map[int]bool{}
	for i, added := range pairs {
		if added.before != absent {
			continue
		}
		from := slices.IndexFunc(pairs, func(p pair) bool {
			return p.after == absent && !taken[p.before] && before[p.before].Title == after[added.after].Title
		})
		if from >= 0 {
			pairs[i].before = pairs[from].before
			moved[added.after], taken[pairs[from].before] = true, true
		}
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.after == absent && taken[p.before] }), moved
}

type description struct{ title, whole bag }

func describe(steps []planmode.Step) []description {
	out := make([]description, len(steps))
	for i, s := range steps {
		out[i] = description{bagOf(s.Title), bagOf(s.Title + " " + s.Body)}
	}
	return out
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
