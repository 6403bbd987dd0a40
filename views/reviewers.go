package views

import (
	"fmt"
	"slices"
	"strings"

	"planroom/planmode"
)

// ReviewersPath returns the address at which an owner requests a review.
func ReviewersPath(sessionID string) string { return SessionPath(sessionID) + "/reviewers" }

// Reviewers is where an owner asks people for a review. Others could be asked.
type Reviewers struct {
	State  planmode.State
	Asked  []AskedReviewer
	Others []Reviewer
}

// Reviewer is a person with an account.
type Reviewer struct {
	ID, Name string
	// Invited means that they have not signed in yet.
	Disabled, Invited bool
}

// AskedReviewer is one whose review was requested.
type AskedReviewer struct {
	Reviewer
	Request planmode.ReviewRequest
}

// standing says what has come of a request.
func (v Reviewers) standing(r AskedReviewer) Status {
	verdict, decided := answerTo(v.State, r.Request)
	_, stands := v.State.RequestOf(r.ID)
	switch {
	case decided && verdict.Approved:
		return Status{fmt.Sprintf("Approved revision %d", verdict.Revision), Good}
	case decided:
		return Status{fmt.Sprintf("Sent revision %d back", verdict.Revision), Busy}
	case !stands:
		return Status{"The plan has ended", Quiet}
	case r.Disabled:
		return Status{"Account disabled", Bad}
	case v.State.BarredNow(r.ID):
		return Status{"Cannot approve this revision", Busy}
	}
	return Status{"Asked", Attention}
}

// effectOfAsking says what asking a person would do, or why they cannot be asked.
func (v Reviewers) effectOfAsking(r Reviewer) string {
	switch role := v.State.RoleOf(r.ID); {
	case v.State.BarredNow(r.ID):
		return "An author of this revision, so cannot approve it"
	case role.Includes(planmode.Approver):
		return roleName(role)
	}
	return "Becomes an approver"
}

// verdictsOnShow are those on the latest revision. Earlier ones have been answered by it.
func verdictsOnShow(s planmode.State) []planmode.Decided {
	return slices.DeleteFunc(slices.Clone(s.Decided), func(d planmode.Decided) bool { return d.Revision != s.Plan.Revision })
}

// answerTo returns the asked person's verdict on the latest revision of the plan that they were asked about.
func answerTo(s planmode.State, r planmode.ReviewRequest) (planmode.Decided, bool) {
	for _, d := range verdictsOnShow(s) {
		if d.By.ID == r.UserID && r.PlanNumber == s.Plan.Number {
			return d, true
		}
	}
	return planmode.Decided{}, false
}

// askedAndDecided says who has decided on the latest revision, and names some of the others who were asked.
// It leaves out the verdict of someone who works alone, to whom it is no news.
func askedAndDecided(s planmode.State, named int) string {
	var parts, asked []string
	for _, d := range verdictsOnShow(s) {
		switch {
		case d.By.ID == s.OwnerID && len(s.Members) == 0 && s.TeamRole == "":
		case d.Approved:
			parts = append(parts, "Approved by "+d.By.Name)
		default:
			parts = append(parts, "Sent back by "+d.By.Name)
		}
	}
	for _, r := range s.ReviewRequests {
		if _, decided := answerTo(s, r); !decided {
			asked = append(asked, r.Name)
		}
	}
	if len(asked) > 0 {
		parts = append(parts, "Asked "+firstFew(asked, named, "and"))
	}
	return strings.Join(parts, " · ")
}

// reviewers names the first few people besides the owner who may decide.
func reviewers(s planmode.State) string {
	if s.TeamRole.Includes(planmode.Approver) {
		return "the team"
	}
	var names []string
	for _, m := range s.Members {
		if m.Role.Includes(planmode.Approver) {
			names = append(names, m.Name)
		}
	}
	return firstFew(names, fewNames, "and")
}

// fewNames is how many people a line names before it counts the rest.
const fewNames = 3

// firstFew lists names as a sentence does, with a conjunction before the last or before the number of those left out.
func firstFew(names []string, most int, conjunction string) string {
	if len(names) > most {
		names = append(slices.Clip(names[:most]), fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return strings.Join(names, "")
}

// requestWords tell of a request for a review, or of its end.
func requestWords(e planmode.Event) string {
	r := payload[planmode.ReviewRequest](e)
	switch {
	case e.Name == planmode.EventReviewRequestWithdrawn:
		return "took back the request for a review from " + r.Name
	case e.Actor.ID != r.By.ID:
		return fmt.Sprintf("carried over %s's request for a review from %s", r.By.Name, r.Name)
	}
	return "requested a review from " + r.Name
}
