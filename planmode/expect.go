package planmode

// Expect refuses the commands that follow it unless the latest plan is the one
// that their sender was looking at. It changes nothing itself.
//
// A response names its call, and so cannot reach another. Expect does the same
// for commands that name nothing, such as a Pause from an out-of-date page.
type Expect struct {
	// PlanNumber is zero if the sender saw no plan.
	PlanNumber int
	// Revision and Status are checked only if they are given.
	Revision int
	Status   PlanStatus
}

// Needs implements [Command].
func (Expect) Needs() Needs { return Needs{} }

func (c Expect) decide(d *decision) error {
	var latest Plan
	if d.State.Plan != nil {
		latest = *d.State.Plan
	}
	switch {
	case c.PlanNumber != latest.Number && latest.Number == 0:
		return wrongState("This session has no plan yet, so nothing was changed.")
	case c.PlanNumber != latest.Number:
		return wrongState("This was not meant for plan %d, which is the session's latest, so nothing was changed. Read that plan, and decide again.", latest.Number)
	case c.Revision != 0 && c.Revision != latest.Revision, c.Status != "" && c.Status != latest.Status:
		return wrongState("The plan has moved on since you saw it, so nothing was changed. Read revision %d, and decide again.", latest.Revision)
	}
	return nil
}
