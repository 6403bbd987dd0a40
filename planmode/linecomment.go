package planmode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// DiffLine is a line of a diff.
type DiffLine struct {
	// StepID picks a step's diff. Without it the line is in the plan's.
	StepID string `json:"step_id,omitempty"`
	Path   string `json:"path"`
	// Line is its number after the change or, if it was Deleted, before.
	Line    int  `json:"line"`
	Deleted bool `json:"deleted,omitempty"`
}

// String gives the place as an editor would take it, quoted if that could be misread.
func (l DiffLine) String() string {
	path := l.Path
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		path = strconv.Quote(path)
	}
	if l.Deleted {
		return fmt.Sprintf("%s:%d (a deleted line)", path, l.Line)
	}
	return fmt.Sprintf("%s:%d", path, l.Line)
}

// Is reports whether line has the place's number, on the place's side.
func (l DiffLine) Is(line Line) bool {
	if l.Deleted {
		return line.New == 0 && line.Old == l.Line
	}
	return line.New != 0 && line.New == l.Line
}

// Quote returns the line as a comment on it records it.
func (l Line) Quote() string { return excerpt(l.Text) }

// placeOnLine returns the anchor of a comment on a line, and that line's text.
// A later attempt can move the line, so a quote, if given, must be that text.
func (c AddComment) placeOnLine(d *decision) (Anchor, string, error) {
	if c.Step != 0 || c.Source != (Range{}) {
		return Anchor{}, "", invalid("A comment on a line of a diff has no step or source. Remove them.")
	}
	files := d.diff(DiffKey(c.PlanNumber, c.Diff.StepID, 0)).Files
	if i := slices.IndexFunc(files, func(f FileChange) bool { return f.Path == c.Diff.Path }); i >= 0 {
		for _, edit := range slices.Backward(files[i].Edits) {
			for _, hunk := range edit.Hunks {
				for line := range hunk.All() {
					if about := line.Quote(); c.Diff.Is(line) && (c.Quote == "" || c.Quote == about) {
						return Anchor{StepID: c.Diff.StepID, Diff: c.Diff}, about, nil
					}
				}
			}
		}
	}
	return Anchor{}, "", wrongState("Your comment was not added, because the diff does not have that line, or no longer does. Read it again, and comment there.")
}

// OnLine reports whether the comment is on a line of a diff, and not on the plan's text.
func (c Comment) OnLine() bool { return c.Anchor.Diff.Path != "" }

// CommentsOnDiffOf returns the open comments on a step's lines.
func (p *Plan) CommentsOnDiffOf(step Step) []Comment {
	return without(p.OpenComments(), func(c Comment) bool { return !c.onDiffOf(step) })
}

// onDiffOf counts the plan's diff too, which holds the step's lines.
func (c Comment) onDiffOf(step Step) bool {
	return c.OnLine() && (c.Anchor.StepID == step.ID || c.Anchor.StepID == "")
}

// withLineComments adds to the order to run a step the open comments on diffs that the agent
// has not heard, and for a redo all those on the step's. Runbook reads no comments, so it is given none.
func (d *decision) withLineComments(order Result) Result {
	if d.State.RunsOn(KindRunbook) {
		return order
	}
	order.Comments = without(d.State.Plan.OpenComments(), func(c Comment) bool {
		return !c.OnLine() || c.Sent && (!order.Redo || !c.onDiffOf(*order.Step))
	})
	return d.State.Plan.wordComments(order, "Reviewers commented on changes that you made, each under the line that it is about:")
}
