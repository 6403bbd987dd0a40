package planmode

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Preview returns the steps that p would have with text as its next revision,
// or the refusal that such an edit would meet for its content.
func (p *Plan) Preview(text string, parse Parser) ([]Step, error) {
	if err := required("plan", text, MaxPlan); err != nil {
		return nil, err
	}
	return p.revise(text, parse)
}

// read returns the steps and the warnings of text as the next revision of before.
func (d *decision) read(before *Plan, text string) ([]Step, []Warning, error) {
	steps, err := before.revise(text, d.in.Parse)
	if err != nil {
		return nil, nil, err
	}
	return steps, d.State.Warnings(before, text, steps, d.in.Inspect), nil
}

// revise returns the steps of p's next revision. The completed steps come
// first, each taking the place of the first step of the text that has its
// title. Every other step of the text follows, and is pending.
func (p *Plan) revise(text string, parse Parser) ([]Step, error) {
	parsed, err := parse(text)
	if err != nil {
		return nil, invalid("The plan cannot be read: %v.", err)
	}
	// unmatched holds, for each title, the places in parsed that are still free.
	unmatched := map[string][]int{}
	for i, step := range parsed {
		key := titleKey(step.Title)
		unmatched[key] = append(unmatched[key], i)
	}
	match := func(step Step) (int, bool) {
		key := titleKey(step.Title)
		places := unmatched[key]
		if len(places) == 0 {
			return 0, false
		}
		unmatched[key] = places[1:]
		return places[0], true
	}

	var steps []Step
	ran := map[int]bool{}
	for _, step := range p.Steps {
		if step.Status != StepCompleted {
			continue
		}
		step.Source, step.Differs = Range{}, false
		if i, ok := match(step); ok {
			ran[i] = true
			step.Source, step.Differs = Range{parsed[i].Start, parsed[i].End}, !sameText(step.Body, parsed[i].Body)
		}
		steps = append(steps, step)
	}

	earlier := map[int]Step{}
	for _, step := range p.Steps {
		if step.Status == StepCompleted {
			continue
		}
		if i, ok := match(step); ok {
			earlier[i] = step
		}
	}
	for i, from := range parsed {
		if ran[i] {
			continue
		}
		step := Step{
			ID:    fmt.Sprintf("p%dr%ds%d", p.Number, p.Revision+1, i+1),
			Title: from.Title, Body: from.Body, Status: StepPending, Source: Range{from.Start, from.End},
		}
		// Attempts keep counting, so a late word on an old one is still told apart.
		if before, ok := earlier[i]; ok {
			step.ID, step.Attempt, step.UndoneBy, step.Leftover = before.ID, before.Attempt, before.UndoneBy, before.Leftover
		}
		steps = append(steps, step)
	}

	if len(steps) > MaxSteps {
		return nil, invalid("The plan has %d steps. Merge them into %d or fewer, or split the plan.", len(steps), MaxSteps)
	}
	for i := range steps {
		steps[i].Number = i + 1
	}
	return slices.Clip(steps), nil
}

var (
	tickMarks = regexp.MustCompile(`\[[ x✓✔]\]|[✓✔✅☑☐☒\x{FE0F}]|~~|\*\*`)
	numbering = regexp.MustCompile(`^\s*(?:(?:step|task|phase)\s*\p{Nd}+\s*[.):：–—-]|\(?\p{Nd}+[.):]\s|\p{Nd}+[．）：、])`)
)

// titleKey is a title with its case, spacing, numbering and tick marks set aside.
func titleKey(title string) string {
	title = tickMarks.ReplaceAllString(strings.ToLower(title), "")
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, numbering.ReplaceAllString(title, ""))
}
