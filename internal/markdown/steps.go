package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"planroom/planmode"
)

// Steps reads the steps of a plan. It is a [planmode.Parser].
//
// Steps are a run of numbered headings, a numbered list or a task list. Where a
// plan has several, the names of their sections decide. Where it has none, its
// unnumbered headings or the todos of its front matter may be the steps, or else
// the whole plan is one. The commands of each body are exactly those that Plan
// shows within the step's range.
func Steps(plan string) ([]planmode.ParsedStep, error) {
	r, err := read(plan)
	if err != nil {
		return nil, err
	}
	return r.parsed, nil
}

// reading is a plan divided into steps.
type reading struct {
	*outline
	// chosen is the run that the steps come from. It is nil if none was found.
	chosen run
	steps  []step
	parsed []planmode.ParsedStep
}

func read(plan string) (*reading, error) {
	switch length := utf8.RuneCountInString(strings.TrimSpace(plan)); {
	case length == 0:
		return nil, errors.New("the plan is empty")
	case !utf8.ValidString(plan):
		return nil, errors.New("the plan is not valid UTF-8")
	case length > planmode.MaxPlan:
		return nil, fmt.Errorf("the plan has %d characters and the limit is %d; shorten it or split it", length, planmode.MaxPlan)
	}
	d := parse(plan)
	if d.tooDeep {
		return nil, fmt.Errorf("the plan nests lists or quotes too deeply; keep to %d levels", maxDepth/2-1)
	}

	r := &reading{outline: newOutline(d)}
	r.chosen = r.joined(r.choose())
	r.steps = r.divide(r.chosen)
	if len(r.steps) > planmode.MaxSteps {
		return nil, fmt.Errorf("the plan has %d steps and the limit is %d; merge some or split the plan", len(r.steps), planmode.MaxSteps)
	}
	for i, s := range r.steps {
		own := r.fencesIn(s.start, s.end)
		title, body := d.stepText(s.mark, s.end, own)
		if !slices.EqualFunc(Commands(body), d.commands(own), sameCommand) {
			return nil, fmt.Errorf("it is unclear which commands step %d has; close each of its code fences, and indent them alike", i+1)
		}
		r.parsed = append(r.parsed, planmode.ParsedStep{
			Title: title,
			Body:  body,
			Start: d.inputOffset(s.start),
			End:   min(d.inputOffset(s.end), len(plan)),
		})
	}
	return r, nil
}

// stepAt returns the number of the step that an offset is in, or 0.
func (r *reading) stepAt(offset int) int {
	i, _ := slices.BinarySearchFunc(r.steps, offset+1, func(s step, at int) int { return s.end - at })
	if i < len(r.steps) && r.steps[i].start <= offset {
		return i + 1
	}
	return 0
}

// sameCommand overlooks the blank lines that end a fence which was never closed.
func sameCommand(a, b Command) bool {
	return a.Shell == b.Shell && strings.TrimRight(a.Script, " \t\n") == strings.TrimRight(b.Script, " \t\n")
}
