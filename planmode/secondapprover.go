package planmode

import (
	"cmp"
	"slices"
)

// SecondApproverSet turns on or off the rule that nobody approves their own plan.
type SecondApproverSet struct {
	Required bool `json:"required"`
}

// RequireSecondApprover sets that rule. It binds a waiting plan at once, and
// cannot be lifted from one.
type RequireSecondApprover SecondApproverSet

// Needs implements [Command].
func (RequireSecondApprover) Needs() Needs { return Needs{} }

func (c RequireSecondApprover) decide(d *decision) error {
	if err := d.asPerson(Owner, "change who approves plans"); err != nil || c.Required == d.State.SecondApprover {
		return err
	}
	if _, inReview := d.State.WaitingFor(CallExitPlanMode); inReview && !c.Required {
		return wrongState("A plan is waiting for its second approver. Have it decided, send it back or cancel it, and then turn the rule off.")
	}
	d.activity(EventSecondApproverSet, "", SecondApproverSet(c))
	return nil
}

// Barred returns the people whom the second-approver rule keeps from approving a call.
func (s State) Barred(w Waiting) []string {
	if !s.SecondApprover {
		return nil
	}
	return w.Authors
}

// MayAnswer reports whether a call waits for a person who has an account: they
// have the role, and are not barred from approving it.
func (s State) MayAnswer(userID string, w Waiting) bool {
	return s.RoleOf(userID).Includes(Approver) && !slices.Contains(s.Barred(w), userID)
}

// Edited reports whether the call's revision is a person's edit of the agent's.
func (w Waiting) Edited() bool { return w.Event.Actor.Kind == Person }

// asSecondApprover admits whoever may approve a revision as it stands.
func (d *decision) asSecondApprover(w Waiting) error {
	switch {
	case d.State.SecondApprover && d.in.Actor.Link != "":
		// Anyone can open a link and give any name, the plan's author included.
		return Refuse(CodeForbidden, "This session's plans need a second approver with an account, so a guest cannot approve them.")
	case slices.Contains(d.State.Barred(w), d.in.Actor.ID):
		return Refuse(CodeForbidden, "You are an author of this revision, and this session's plans need a second approver. Ask someone else to approve it.")
	}
	return nil
}

// checkRevision keeps a response from landing on an edit that its sender has not seen.
func (r checkedResponse) checkRevision() error {
	switch {
	case r.Revision == r.prompt.Revision:
		return nil
	case r.Revision != 0, r.waiting.Edited() && (*r.Approved || r.Plan != nil):
		return wrongState("Revision %d, by %s, is the one in review. Read it, and name it in your response as revision.",
			r.prompt.Revision, r.waiting.Event.Actor.Name)
	}
	return nil
}

// repeatsEdit reports whether r is a retry of the edit that is in review.
func (r checkedResponse) repeatsEdit(by Actor) bool {
	return *r.Approved && r.waiting.Edited() && r.waiting.Event.Actor.ID == by.ID && r.Revision != r.prompt.Revision &&
		(r.Plan != nil || r.Check != nil) && !r.changesCheck() && sameText(*cmp.Or(r.Plan, &r.prompt.Plan), r.prompt.Plan)
}

// resubmit puts an edit, of the text or of the check, up for review in place of the revision that it changes.
// The agent's call goes on waiting, and is asked again.
func (d *decision) resubmit(r checkedResponse) error {
	prompt := r.prompt
	if r.Plan != nil {
		prompt.WrittenBy = Actor{}
	}
	prompt.Plan, prompt.Check = *cmp.Or(r.Plan, &prompt.Plan), *cmp.Or(r.Check, &prompt.Check)
	steps, warnings, err := d.read(d.State.Plan, prompt.Plan)
	if err != nil {
		return err
	}
	prompt.Revision, prompt.Steps, prompt.Warnings = prompt.Revision+1, steps, warnings
	prompt.Files = d.keptFiles(prompt.Plan)
	before := d.State.Plan
	d.notice(EventExitPlanMode, prompt)
	d.moveComments(before)
	d.progress(PlanInReview, nil)
	return nil
}

// admitWriter keeps the list of writers bounded, without ever forgetting one.
func (d *decision) admitWriter() error {
	if s := d.State; d.in.Actor.Kind == Person && len(s.Writers) >= MaxWriters && !slices.Contains(s.Writers, d.in.Actor.ID) {
		return Refuse(CodeTooMany, "%d people have written to this agent since a plan was last approved. Start a new session.", MaxWriters)
	}
	return nil
}

// asRunbookWriter judges feedback that sends a plan back. Runbook takes such
// feedback for the next revision, so there it counts as a message.
func (d *decision) asRunbookWriter(r Response) error {
	if !d.State.RunsOn(KindRunbook) || !r.sendsBack() {
		return nil
	}
	if err := d.asPerson(Editor, "give Runbook feedback, which it takes for the next revision"); err != nil {
		return err
	}
	return d.admitWriter()
}

func (r Response) sendsBack() bool {
	return (r.Feedback != "" || r.Plan != nil) && (r.Action == ActionRevise || r.Approved != nil && !*r.Approved)
}

func (f *fold) secondApproverSet(p SecondApproverSet) error {
	f.SecondApprover = p.Required
	return nil
}

// wrote counts the event's actor among the authors of the revisions to come.
func (f *fold) wrote() {
	if by := f.event.Actor; by.Kind == Person {
		f.Writers, f.LastWriter = including(f.Writers, by.ID), by.ID
	}
}

// fedBack applies what a response about a plan or a step changes of the writers and the proposal.
func (f *fold) fedBack(r Response) error {
	f.judged(r)
	switch {
	case isTrue(r.Approved):
		f.Writers = nil
	case r.sendsBack() && (f.RunsOn(KindRunbook) || r.Plan != nil):
		f.wrote()
	}
	return f.drafted(r.Draft)
}

// authors returns those of the revision that the event puts up. An edit has one,
// who has vouched for all of its text, so any other person makes the second.
func (f *fold) authors() []string {
	if by := f.event.Actor; by.Kind == Person {
		return []string{by.ID}
	}
	// The last message may have come before the last approval, and been queued.
	return including(including(f.Writers, f.OwnerID), f.LastWriter)
}

func including(ids []string, id string) []string {
	if id == "" || slices.Contains(ids, id) {
		return ids
	}
	return append(slices.Clip(ids), id)
}
