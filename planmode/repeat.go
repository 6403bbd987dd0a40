package planmode

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
)

// How alike a completed step and a new one must be, from 0 to 1, in the part
// that is to show that they are the same work although the other part differs.
const (
	likeTitleAlone = 0.75
	likeBodyAlone  = 0.5
)

// repeats warns of each pending step of p's next revision that would do again
// what is completed, or do after all what a person skipped.
func (p *Plan) repeats(steps, skipped []Step) (warnings []Warning) {
	before := slices.Clone(p.Steps)
	for _, step := range skipped {
		if _, listed := p.find(func(other *Step) bool { return step.sameTitle(*other) }); !listed {
			before = append(before, step)
		}
	}
	// A completed step that the text leaves out is the one that may be there under another title.
	written := without(steps, Step.leftOut)
	origins, become := map[string]Step{}, MatchSteps(before, written)
	for _, from := range before {
		if to, ok := become[from.ID]; ok {
			origins[to.ID] = from
		}
	}
	for _, step := range written {
		if step.Status != StepPending {
			continue
		}
		if message := p.repeatOf(step, origins[step.ID], steps); message != "" {
			warnings = append(warnings, Warning{Code: WarnRepeats, Message: message, Step: step.Number})
		}
	}
	return warnings
}

// repeatOf words what a pending step repeats, if anything. origin is the step
// of p that it has come from, and is zero if it is new.
func (p *Plan) repeatOf(step, origin Step, steps []Step) string {
	const (
		wasSkipped = "“%.80s” was skipped, and this revision would run it. Leave it out to keep it skipped."
		retitled   = "This looks like the completed step “%.80s” under a new title, and would run again. " +
			"Give it that title back, or leave it out."
	)
	switch {
	case origin.Status == StepSkipped:
		return fmt.Sprintf(wasSkipped, origin.Title)
	case origin.Status == StepCompleted && origin.sameWork(step):
		return fmt.Sprintf(retitled, origin.Title)
	}
	// An earlier revision has turned the step into a pending one, so only its warning remembers.
	for _, w := range p.Warnings {
		if w.Code == WarnRepeats && w.Step == origin.Number && origin.Started.Seq == 0 {
			return w.Message
		}
	}
	if step.sameBody(origin) && origin.Status != StepCompleted {
		return ""
	}
	for _, done := range steps {
		if done.leftOut() && done.sameBody(step) {
			return fmt.Sprintf(retitled, done.Title)
		}
	}
	return ""
}

func (s Step) leftOut() bool { return s.Status == StepCompleted && s.Source == Range{} }

func (s Step) sameTitle(other Step) bool { return titleKey(s.Title) == titleKey(other.Title) }

// fenced matches a body from its first code fence to its last.
var fenced = regexp.MustCompile("(?s)```.*```")

// sameBody compares the steps' code if they have any, and otherwise their words.
func (s Step) sameBody(other Step) bool {
	gist := func(body string) string { return cmp.Or(fenced.FindString(body), body) }
	return !blank(s.Body) && sameText(gist(s.Body), gist(other.Body))
}

// sameWork tells a reworded step from a new one whose title only shares its subject,
// as "Check the orders" does with "Read the orders". Steps without bodies
// cannot be told apart like that, and count as the same.
func (s Step) sameWork(other Step) bool {
	return blank(s.Body) || blank(other.Body) || s.sameBody(other) ||
		Likeness(termsOf(s.Body), termsOf(other.Body)) >= likeBodyAlone ||
		Likeness(termsOf(s.Title), termsOf(other.Title)) >= likeTitleAlone
}

// trackSkipped keeps [State.Skipped] up to date with a step that has changed.
func (f *fold) trackSkipped(step Step) {
	f.Skipped = without(f.Skipped, step.sameTitle)
	if step.Status == StepSkipped {
		f.Skipped = append(f.Skipped, Step{ID: step.ID, Title: step.Title, Status: StepSkipped})
		f.Skipped = f.Skipped[max(0, len(f.Skipped)-MaxSteps):]
	}
}
