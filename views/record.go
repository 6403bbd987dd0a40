package views

import (
	"cmp"
	"fmt"
	"time"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Record is a plan's permanent page, and the words that its Markdown shares.
type Record struct{ wire.Record }

const partialRecord = "This plan's log is too long to read at once, so the decisions, attempts and comments stop short. The session's transcript has them all."

// renderedBytes is how much of a record's revisions is rendered. Older ones are shown as their source.
const renderedBytes = 400_000

// recordPath returns the address of a plan's permanent page.
func recordPath(id string, plan int) string {
	return fmt.Sprintf("%s/record/%d", SessionPath(id), plan)
}

func (v Record) path() string { return recordPath(v.SessionID, v.Plan) }

func (v Record) last() planmode.Fact { return v.Revisions[len(v.Revisions)-1] }

// rendered reports whether the revision at an index is within renderedBytes of the last.
func (v Record) rendered(index int) bool {
	size := 0
	for _, fact := range v.Revisions[index:] {
		size += len(fact.Plan)
	}
	return size <= renderedBytes
}

// recordFact is a label and what it says.
type recordFact struct{ label, words string }

func (v Record) summary() []recordFact {
	first := v.Revisions[0]
	facts := []recordFact{{"Proposed", signed(first.Writer(), first.CreatedAt)}}
	if review := v.last().Review; review.State == planmode.ReviewApproved {
		facts = append(facts, recordFact{"Approved", fmt.Sprintf("Revision %d, by %s", v.last().Revision, signed(review.By, review.At))})
		facts = append(facts, guardFacts(review.Guards)...)
	}
	if !v.EndedAt.IsZero() {
		facts = append(facts, recordFact{"Ended", stamp(v.EndedAt) + ", " + lasted(v.EndedAt.Sub(first.CreatedAt)) + " after it was proposed"})
	}
	return append(facts, workspaceFacts(v.Workspace)...)
}

// stamp has the year and the zone, since a record is read long after and far away.
func stamp(at time.Time) string { return at.UTC().Format("2 Jan 2006, 15:04:05 UTC") }

func signed(by planmode.Actor, at time.Time) string { return signature(by) + ", " + stamp(at) }

// signature keeps an agent from passing for a person. A guest's name is marked already.
func signature(a planmode.Actor) string {
	if a.Kind == planmode.Agent {
		return a.Name + " (agent)"
	}
	return a.Name
}

func lasted(d time.Duration) string {
	if d < time.Second {
		return max(d, 0).Round(time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}

func standingStatus(s wire.Standing) Status {
	switch s {
	case wire.NoPlan:
		return Status{"No plan", Quiet}
	case wire.StandingUnknown:
		return Status{"Ended", Quiet}
	default:
		return planStatus(planmode.PlanStatus(s), s == wire.DecidedOutside)
	}
}

// creditedTo returns whom an entry is credited to.
func creditedTo(e wire.RecordEntry) planmode.Actor { return cmp.Or(e.WrittenBy, e.By) }

// deedWords follow the name of whoever did it.
func deedWords(e wire.RecordEntry) string {
	if e.Undo != nil {
		return undoDeed(*e.Undo)
	}
	if e.Deed == wire.Interrupted && e.By.Kind == planmode.Person {
		return fmt.Sprintf("stopped step %d", e.Step)
	}
	if e.Step > 0 {
		return fmt.Sprintf(map[wire.Deed]string{
			wire.Deed(planmode.ActionExecute):     "confirmed step %d",
			wire.Deed(planmode.ActionExecuteAuto): "confirmed step %d, and the rest with Auto Execute",
			wire.Deed(planmode.ActionSkip):        "skipped step %d",
			wire.Deed(planmode.ActionRevise):      "sent the remaining plan back at step %d",
			wire.Deed(planmode.ActionAccept):      "accepted step %d as done",
			wire.AskedRedo:                        "asked for another attempt at step %d",
			wire.Paused:                           "paused Auto Execute after step %d",
			wire.Interrupted:                      "marked step %d interrupted",
		}[e.Deed], e.Step)
	}
	revision := fmt.Sprintf("revision %d", e.Revision)
	if e.Deed == wire.Approved && e.Execution == "" {
		return "approved " + revision
	}
	if e.Edits != "" {
		return "sent " + revision + " back with edits"
	}
	return map[wire.Deed]string{
		wire.Proposed:         "proposed " + revision,
		wire.Edited:           "edited the plan, as " + revision,
		wire.Approved:         "approved " + revision + " with " + executionName(e.Execution),
		wire.Rejected:         "sent " + revision + " back",
		wire.Withdrew:         "withdrew " + revision,
		wire.Expired:          "closed the review of " + revision + " at its deadline",
		wire.Reported:         "reported that " + revision + " was " + hearsay(e.External) + " in its terminal",
		wire.Paused:           "paused Auto Execute",
		wire.Cancelled:        "cancelled the plan",
		wire.AllowedTool:      "allowed a tool",
		wire.DeniedTool:       "denied a tool",
		wire.GrantedAllowance: grantWords(e.Allow),
		wire.RevokedAllowance: revokeWords(e.Allow),
		wire.RequestedReview:  "requested a review",
		wire.WithdrewRequest:  "took back a request for a review",
		wire.Answered:         "answered a question",
		wire.AskedAgent:       "asked the agent about " + revision,
		wire.AnsweredReviewer: "answered a reviewer",
	}[e.Deed]
}

func hearsay(v *planmode.Verdict) string {
	switch {
	case v == nil || v.Approved == nil:
		return "dealt with"
	case *v.Approved:
		return "approved"
	}
	return "sent back"
}

func reviewWords(r planmode.Review) string {
	if r.State == planmode.ReviewPending {
		return "Waiting for a decision"
	}
	return map[planmode.ReviewState]string{
		planmode.ReviewApproved: "Approved by ", planmode.ReviewRejected: "Sent back by ", planmode.ReviewCancelled: "Closed undecided by ",
		planmode.ReviewSuperseded: "Replaced with an edit by ", planmode.ReviewExternal: "Decided in the terminal, as reported by ",
	}[r.State] + signed(r.By, r.At)
}

func (v Record) outcome(s wire.RecordStep) Mark {
	switch {
	case s.Dropped && undone(s):
		return Mark{"–", Status{"Undone, and dropped in a revision", Quiet}}
	case s.Dropped:
		return Mark{"–", Status{"Dropped in a revision", Quiet}}
	case s.Status == planmode.StepPending && v.Status == wire.DecidedOutside:
		return Mark{"–", Status{"Not tracked", Quiet}}
	case s.Status == planmode.StepPending && undone(s):
		return Mark{"○", Status{"Undone", Quiet}}
	case s.Status == planmode.StepPending && !v.EndedAt.IsZero() && len(s.Attempts) > 0:
		return Mark{"○", Status{"Not finished", Quiet}}
	case s.Status == planmode.StepPending && !v.EndedAt.IsZero():
		return Mark{"○", Status{"Not run", Quiet}}
	}
	return markOf(v.step(s), v.runbook())
}

func attemptWords(a wire.Attempt) string {
	words := fmt.Sprintf("Attempt %d: %s", a.Number, markOf(planmode.Step{Status: a.Status, Interrupted: a.Interrupted}, false).Words)
	if !a.EndedAt.IsZero() {
		words += " after " + lasted(time.Duration(a.DurationMS)*time.Millisecond)
	}
	return words + " · started " + stamp(a.StartedAt)
}

func threadWords(c planmode.Comment) string {
	words := fmt.Sprintf("On revision %d · ", c.Revision)
	if c.OnLine() {
		words = fmt.Sprintf("On %s · ", c.Anchor.Diff)
	}
	switch {
	case !c.Open():
		return words + "resolved by " + signature(c.ResolvedBy)
	case c.Sent:
		return words + "open, and sent to the agent"
	}
	return words + "open, and not sent to the agent"
}

func remarksOf(c planmode.Comment) []planmode.Remark {
	return append([]planmode.Remark{c.Remark}, c.Replies...)
}
