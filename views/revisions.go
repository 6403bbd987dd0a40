package views

import (
	"fmt"
	"strings"

	"planroom/internal/plandiff"
	"planroom/planmode"
)

// Revisions is the history of one of a session's plans.
type Revisions struct {
	Frame Frame
	State planmode.State
	// Facts are those of the plan, oldest first. There is at least one.
	Facts []planmode.Fact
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

func (v Revisions) plan() int { return v.Facts[0].PlanNumber }

func revisionsPath(sessionID string, plan int) string {
	return fmt.Sprintf("%s/revisions?plan=%d", SessionPath(sessionID), plan)
}

// changesPath leads to what a revision changed since the one that the reader last read.
func changesPath(sessionID string, plan, revision int) string {
	return fmt.Sprintf("%s/changes?plan=%d&to=%d", SessionPath(sessionID), plan, revision)
}

func (v Revisions) between(from, to int) string {
	return fmt.Sprintf("%s&from=%d", changesPath(v.State.ID, v.plan(), to), from)
}

func (v Changes) latest() planmode.Fact { return v.Facts[len(v.Facts)-1] }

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
