package views

import (
	"planroom/internal/wire"
	"planroom/planmode"
)

// stageStatus is that of a plain review in which nothing is asked of a person.
// "Handed over" is kept for this: a plan that went to another agent is always said to have gone to one.
func stageStatus(stage planmode.Stage) Status {
	switch stage {
	case planmode.StageUnsubmitted:
		return Status{"No plan yet", Quiet}
	case planmode.StageWithdrawn:
		return Status{"Withdrawn", Quiet}
	case planmode.StageRejected:
		return Status{"Sent back, not collected", Quiet}
	case planmode.StageSentBack:
		return Status{"Sent back", Quiet}
	case planmode.StageApproved:
		return Status{"Approved, not collected", Quiet}
	}
	return Status{"Handed over", Quiet}
}

// stageWords say what has reached whoever asked for the review, and what is to come.
func stageWords(stage planmode.Stage) string {
	switch stage {
	case planmode.StageWithdrawn:
		return "The author took the plan back, and may put it up again."
	case planmode.StageRejected:
		return "The author gets the feedback when they next check."
	case planmode.StageSentBack:
		return "The author has the feedback, and can put up a revision."
	case planmode.StageApproved:
		return "The author gets it when they next check, if their text is the same."
	}
	return "The author has the approved plan. Its steps are not run or tracked here."
}

// plainReview reports whether the agent wants only a verdict, so that no step runs and no message is read.
func (v Session) plainReview() bool { return v.State.Plain != nil }

// standingOf prefers the stage of a plain review, which says more than its plan's status.
func standingOf(s wire.Standing, stage planmode.Stage) Status {
	if stage != "" {
		return stageStatus(stage)
	}
	return standingStatus(s)
}

// collectedEntry returns the entry of a verdict's collection. Other events have none.
func collectedEntry(e planmode.Event) (Entry, bool) {
	if e.Name != planmode.EventVerdictCollected {
		return Entry{}, false
	}
	words := map[planmode.ReviewVerdict]string{
		planmode.VerdictApproved:  "collected the approved plan",
		planmode.VerdictRejected:  "collected the feedback",
		planmode.VerdictCancelled: "learned that the plan was cancelled",
	}[payload[planmode.VerdictCollected](e).Verdict]
	return newEntry(e, entryAsk, words, ""), words != ""
}
