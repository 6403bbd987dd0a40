package views

import (
	"slices"

	"github.com/a-h/templ"

	"planroom/internal/markdown"
	"planroom/planmode"
)

// reading is a revision's full text with its steps marked, and its outline if it
// is long. after may be nil; see [markdown.Marks].
func reading(sessionID string, plan *planmode.Plan, runbook bool, after func(from, to int) string) templ.Component {
	marks := markdown.Marks{Prefix: domID("text", uint64(plan.Revision)), Runbook: runbook, After: after, Files: attachedLinks(sessionID, plan)}
	for _, s := range plan.Steps {
		if s.Source.End > s.Source.Start {
			marks.Steps = append(marks.Steps, markdown.Part{
				Span:     markdown.Span{From: s.Source.Start, To: s.Source.End},
				Number:   s.Number,
				Doubtful: syntaxInDoubt(plan, s),
				Settled:  s.Status == planmode.StepCompleted || !plan.Unfinished() || s.Status == planmode.StepSkipped && plan.Status == planmode.PlanRunning,
			})
		}
	}
	// Completed steps keep their numbers, wherever a revision puts their text.
	slices.SortFunc(marks.Steps, func(a, b markdown.Part) int { return a.From - b.From })
	read := markdown.Review(plan.Text, marks)
	text := document(func(string) string { return read.HTML }, plan.Text)

	const fewestHeadings, shortestText = 4, 1500
	if len(read.Outline) < fewestHeadings || len(plan.Text) < shortestText {
		return text
	}
	return templ.Join(outline(marks.Prefix+"-outline", outlineOf(read.Outline)), text)
}

// outlineOf keeps the two highest ranks of heading below the title, as levels 1 and 2.
func outlineOf(headings []markdown.Heading) []markdown.Heading {
	if !slices.ContainsFunc(headings[1:], func(h markdown.Heading) bool { return h.Level <= headings[0].Level }) {
		headings = headings[1:]
	}
	var ranks []int
	for _, h := range headings {
		ranks = append(ranks, h.Level)
	}
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	var kept []markdown.Heading
	for _, h := range headings {
		if h.Level = slices.Index(ranks, h.Level) + 1; h.Level <= 2 {
			kept = append(kept, h)
		}
	}
	return kept
}
