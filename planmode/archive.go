package planmode

import "slices"

// Busy reports whether a call or an undo waits, a plan or a step runs, or a runner has a
// message to deal with. A plain client need never end its turn, so that does not count.
func (s State) Busy() bool {
	_, stepRuns := s.Plan.Running()
	return len(s.Pending) > 0 || s.Undo.withdrawable() || stepRuns || s.Plan.is(PlanRunning) && !s.onlyReviewed() || s.Runner != nil && s.Turn.Open()
}

// onlyReviewed reports whether a plan was approved for a client that has asked
// for none of its steps. One that wanted only the verdict never will.
func (s State) onlyReviewed() bool {
	return s.Plan.is(PlanRunning) && s.Runner == nil &&
		!slices.ContainsFunc(s.Plan.Steps, func(step Step) bool { return step.Status != StepPending })
}

// Finished reports whether nothing more is expected in a session. A plan that
// was sent back is expected to return, unless its owner has archived it.
func (s State) Finished() bool {
	return !s.Busy() && (s.Archived || s.onlyReviewed() || !s.Plan.Unfinished())
}

// Archive moves a session that is not busy to a list apart. A message or a
// waiting call brings it back, so that nothing waits where nobody looks.
type Archive struct{}

// Needs implements [Command].
func (Archive) Needs() Needs { return Needs{} }

func (Archive) decide(d *decision) error {
	if err := d.asPerson(Owner, "archive a session"); err != nil || d.State.Archived {
		return err
	}
	if d.State.Busy() {
		return wrongState("This session is still at work, or waits for an answer. Let it finish, or cancel it, and then archive it.")
	}
	d.activity(EventSessionArchived, "", struct{}{})
	return nil
}

// Unarchive undoes [Archive].
type Unarchive struct{}

// Needs implements [Command].
func (Unarchive) Needs() Needs { return Needs{} }

func (Unarchive) decide(d *decision) error {
	if err := d.asPerson(Owner, "unarchive a session"); err != nil || !d.State.Archived {
		return err
	}
	d.activity(EventSessionUnarchived, "", struct{}{})
	return nil
}

// Delete cancels whatever is under way, and ends the log. From then on the
// session is as if it did not exist, and may be erased.
type Delete struct{}

// Needs implements [Command].
func (Delete) Needs() Needs { return Needs{} }

func (Delete) decide(d *decision) error {
	if err := d.asPerson(Owner, "delete a session"); err != nil {
		return err
	}
	if d.State.Busy() || d.State.Plan.Unfinished() {
		d.cancel()
	}
	d.activity(EventSessionDeleted, "", struct{}{})
	return nil
}

// Prune is the server's [Delete]. It does nothing unless the session is
// finished, and its log still ends at Seq.
type Prune struct{ Seq uint64 }

// Needs implements [Command].
func (Prune) Needs() Needs { return Needs{} }

func (c Prune) decide(d *decision) error {
	if d.in.Actor.Kind != System {
		return Refuse(CodeForbidden, "Only the server prunes sessions.")
	}
	if d.State.Seq == c.Seq && d.State.Finished() {
		d.activity(EventSessionDeleted, "", struct{}{})
	}
	return nil
}
