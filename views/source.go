package views

import (
	"fmt"
	"net/url"
	"strconv"

	"planroom/internal/diffhtml"
	"planroom/internal/drift"
	"planroom/internal/markdown"
	"planroom/planmode"
)

// Source is the page of a file that is attached to a revision.
type Source struct {
	Frame          Frame
	State          planmode.State
	Plan, Revision int
	Path, Text     string
	// Files are all that the revision has.
	Files []planmode.Attachment
	// First and Last are the lines to mark, or zero.
	First, Last int
}

// attachedLinks makes links of a revision's mentions of its attached files.
func attachedLinks(sessionID string, plan *planmode.Plan) markdown.FileFinder {
	if len(plan.Files) == 0 {
		return nil
	}
	links := drift.NewLinks(plan.Files)
	return func(text, next string, literal bool) (found []markdown.FileLink) {
		for _, l := range links.In(text, next, literal) {
			href := sourcePath(sessionID, plan.Number, plan.Revision, l.Path) + linesQuery(l.First, l.Last)
			found = append(found, markdown.FileLink{Span: markdown.Span{From: l.From, To: l.To}, Href: href})
		}
		return found
	}
}

func sourcePath(sessionID string, plan, revision int, path string) string {
	return fmt.Sprintf("%s/source?plan=%d&revision=%d&path=%s", SessionPath(sessionID), plan, revision, url.QueryEscape(path))
}

// linesQuery names the lines twice: a browser scrolls to the fragment, and keeps it from the server, which marks them.
func linesQuery(first, last int) string {
	switch first {
	case 0:
		return ""
	case last:
		return fmt.Sprintf("&lines=%d#L%[1]d", first)
	}
	return fmt.Sprintf("&lines=%d-%d#L%[1]d", first, last)
}

func (v Source) rows() ([]diffhtml.Row, int) {
	return new(diffhtml.Renderer).Whole(planmode.RawPath(v.Path), v.Text)
}

func (v Source) pathOf(file string) string { return sourcePath(v.State.ID, v.Plan, v.Revision, file) }

func (v Source) rawPath() string { return "/api/v1" + v.pathOf(v.Path) }

func (v Source) ofLatestPlan() bool { return v.State.Plan != nil && v.State.Plan.Number == v.Plan }

// planPath leads to the plan, which is in the record once another has taken its place.
func (v Source) planPath() string {
	if v.ofLatestPlan() {
		return SessionPath(v.State.ID)
	}
	return SessionPath(v.State.ID) + "/record/" + strconv.Itoa(v.Plan)
}

// asOf says when the file was read.
func (v Source) asOf() string {
	switch {
	case !v.ofLatestPlan():
		return fmt.Sprintf("As of revision %d of plan %d.", v.Revision, v.Plan)
	case v.State.Plan.Revision != v.Revision:
		return fmt.Sprintf("As of revision %d. The plan is now at revision %d.", v.Revision, v.State.Plan.Revision)
	}
	return fmt.Sprintf("As of revision %d. Later changes are not shown.", v.Revision)
}

func (v Source) marks(line int) bool { return v.First <= line && line <= v.Last }

// marked words the marked lines, for those who cannot see the marks.
func (v Source) marked() string {
	if v.First == v.Last {
		return fmt.Sprintf("Line %d", v.First)
	}
	return fmt.Sprintf("Lines %d–%d", v.First, v.Last)
}
