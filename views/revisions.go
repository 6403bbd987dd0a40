package views

import (
	"fmt"
	"strings"

	"planroom/internal/plandiff"
	"planroom/planmode"
)

// Revisions is the history of one of a session's plans.
type Revisions struct {
	SessionPage
	// Plan is its number, and Latest that of its last revision.
	Plan, Latest int
}

// RevisionList is a page of that history.
type RevisionList struct {
	Revisions
	// Facts are the latest first, and at least one. Only that of Opened has its text.
	Facts  []planmode.Fact
	Opened int
}

// Changes is the difference between two revisions.
type Changes struct {
	Revisions
	From, To planmode.Fact
	// LastRead means that From is the revision that the reader had read before To.
	LastRead bool
	// Source means that Text compares the Markdown as written.
	Source bool
	// ReadsAlike means that nothing else differs.
	ReadsAlike bool
	Text       plandiff.Text
	Steps      []plandiff.Step
}

// Preview is an edit that has not been sent.
type Preview struct {
	Text     string
	Steps    []plandiff.Step
	Warnings []planmode.Warning
	// Problem is why the edit would be refused.
	Problem string
}

func revisionsPath(sessionID string, plan int) string {
	return fmt.Sprintf("%s/revisions?plan=%d", SessionPath(sessionID), plan)
}

// changesPath leads to what a revision changed since the one that the reader last read.
func changesPath(sessionID string, plan, revision int) string {
	return fmt.Sprintf("%s/changes?plan=%d&to=%d", SessionPath(sessionID), plan, revision)
}

func (v Revisions) between(from, to int) string {
	return fmt.Sprintf("%s&from=%d", changesPath(v.State.ID, v.Plan, to), from)
}

// revisionPath opens a revision's text in the history.
func revisionPath(sessionID string, plan, revision int) string {
	return fmt.Sprintf("%s&revision=%d#revision-%[2]d", revisionsPath(sessionID, plan), revision)
}

// olderPath leads to the next page, if there is one.
func (v RevisionList) olderPath() string {
	if next := v.Facts[len(v.Facts)-1].Revision - 1; next > 0 {
		return fmt.Sprintf("%s&until=%d", revisionsPath(v.State.ID, v.Plan), next)
	}
	return ""
}

func reviewStatus(review planmode.Review) Status {
	switch review.State {
	case planmode.ReviewPending:
		return Status{"In review", Attention}
	case planmode.ReviewApproved:
		return Status{"Approved", Good}
	case planmode.ReviewRejected:
		return Status{"Sent back", Busy}
	case planmode.ReviewSuperseded:
		return Status{"Replaced by an edit", Quiet}
	case planmode.ReviewExternal:
		return Status{"Decided outside", Busy}
	case planmode.ReviewCancelled:
		return Status{"Cancelled", Quiet}
	}
	return Status{string(review.State), Quiet}
}

func changeStatus(change plandiff.Change) Status {
	return map[plandiff.Change]Status{
		plandiff.Added: {"Added", Good}, plandiff.Changed: {"Changed", Attention}, plandiff.Removed: {"Removed", Bad}, plandiff.Moved: {"Moved", Quiet},
	}[change]
}

// changeCounts words counts of changes, such as "1 changed, 2 added".
func changeCounts(counts map[plandiff.Change]int) string {
	var parts []string
	for _, change := range []plandiff.Change{plandiff.Changed, plandiff.Added, plandiff.Removed, plandiff.Moved} {
		if counts[change] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[change], change))
		}
	}
	if len(parts) == 0 {
		return "no change"
	}
	return strings.Join(parts, ", ")
}

func countSteps(steps []plandiff.Step) map[plandiff.Change]int {
	counts := map[plandiff.Change]int{}
	for _, s := range steps {
		counts[s.Change]++
	}
	return counts
}
