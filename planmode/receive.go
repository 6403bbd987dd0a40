package planmode

import (
	"cmp"
	"fmt"
	"slices"
)

// ReceivedCall is the tool_call_id of a received plan's review, which no agent asked for.
const ReceivedCall = "received-plan"

// Origin says where a session's first plan was transferred from, and how things stood there.
type Origin struct {
	SessionID  string `json:"session_id"`
	PlanNumber int    `json:"plan_number"`
	// By handed it over.
	By Actor `json:"by"`
	// Agent is empty for a plain HTTP client.
	Agent     string    `json:"agent,omitempty"`
	Workspace Workspace `json:"workspace,omitzero"`
	// SelectedOption and PauseOnDrift are as they were approved there. Each approval chooses anew.
	SelectedOption string `json:"selected_option,omitempty"`
	PauseOnDrift   bool   `json:"pause_on_drift,omitempty"`
	// OwnCheck is the one that the agent ran of its own accord, which stays with that agent.
	OwnCheck string `json:"own_check,omitempty"`
	// Feedback is what a person had asked for, and the agent had not yet acted on.
	Feedback string `json:"feedback,omitempty"`
	// External means that the plan was let go in the agent's terminal, so nobody knows which steps ran.
	External bool `json:"external,omitempty"`
}

// PlanReceived comes before the review of a transferred plan, with what that review inherits.
type PlanReceived struct {
	Origin
	// Authors are those of the revision, and Writers those of the revisions to come.
	Authors       []string `json:"authors,omitempty"`
	Writers       []string `json:"writers,omitempty"`
	LastWriter    string   `json:"last_writer,omitempty"`
	RequiredCheck string   `json:"required_check,omitempty"`
	Skipped       []Step   `json:"skipped,omitempty"`
}

// Receive follows [Create]. It gives the new session the people of another, and
// puts that one's plan up for review with its completed steps.
type Receive struct {
	// From is the other session, after [BeginTransfer].
	From State
	// OwnerName is that of the person who started it.
	OwnerName string
}

// Needs implements [Command].
func (Receive) Needs() Needs { return Needs{} }

func (c Receive) decide(d *decision) error {
	if err := d.asPerson(Owner, "run a plan with another agent"); err != nil {
		return err
	}
	from := c.From
	if d.State.Seq != 1 || from.Transfer == nil || from.Transfer.SessionID != d.State.ID {
		return wrongState("Only a new session can receive a plan, and only one that was handed to it.")
	}
	for _, m := range from.MembersFor(d.State.OwnerID, c.OwnerName) {
		d.activity(EventMemberSet, "", m)
	}
	if from.SecondApprover {
		d.activity(EventSecondApproverSet, "", SecondApproverSet{Required: true})
	}
	d.activity(EventPlanReceived, "", from.inheritance(d.in.Actor))
	d.setPlanMode(true)

	before, steps := from.Plan.clone(), make([]Step, len(from.Plan.Steps))
	for i, step := range from.Plan.Steps {
		steps[i] = from.carried(step)
		before.Steps[i].ID = steps[i].ID
	}
	d.emit(Event{Type: TypeCustom, Name: EventExitPlanMode, Actor: Server()}, forReview(Prompt{
		Ref: d.ref(ReceivedCall), ResponseEvent: ResponseName(EventExitPlanMode), Digest: d.digest(from.Transfer),
		Plan: before.Text, PlanOptions: from.Proposal.Options, Check: from.Proposal.Check, WrittenBy: from.Proposal.WrittenBy,
		PlanNumber: 1, Revision: 1, Steps: steps, Warnings: d.State.Warnings(before, before.Text, steps, d.in.Inspect),
	}))
	for _, comment := range from.Plan.OpenComments() {
		d.carryComment(from.Plan, comment)
	}
	d.carryRequests(from)
	d.progress(PlanInReview, nil)
	return nil
}

// MembersFor returns the members of the session that s's plan would go to, if the given
// person handed it over. They are everyone else with a role of their own in s.
func (s State) MembersFor(userID, ownerName string) []Member {
	everyone := append([]Member{{UserID: s.OwnerID, Name: ownerName, Role: Owner}}, s.Members...)
	return without(everyone, func(m Member) bool { return m.UserID == userID })
}

// inheritance returns what the review of s's plan inherits in another session.
func (s State) inheritance(by Actor) PlanReceived {
	plan := s.Plan
	p := PlanReceived{
		Origin: Origin{
			SessionID: s.ID, PlanNumber: plan.Number, By: by, Agent: s.Terminal, Workspace: s.Setup.Workspace,
			SelectedOption: plan.SelectedOption, PauseOnDrift: plan.PauseOnDrift, OwnCheck: s.Setup.Check,
			Feedback: s.Proposal.Feedback, External: plan.External,
		},
		Authors: s.Proposal.Authors, Writers: including(s.Proposal.Authors, s.OwnerID), LastWriter: s.LastWriter,
		RequiredCheck: plan.RequiredCheck,
	}
	if s.Runner != nil {
		p.Agent = s.Runner.Agent
	}
	if earlier := s.Unapproved(); earlier != nil { // whose guards nobody has yet chosen to drop
		p.PauseOnDrift, p.OwnCheck = earlier.PauseOnDrift, cmp.Or(p.OwnCheck, earlier.OwnCheck)
	}
	for _, id := range s.Writers {
		p.Writers = including(p.Writers, id)
		if plan.Execution != "" { // they have written since the approval, so no review has counted them yet
			p.Authors = including(p.Authors, id)
		}
	}
	for i, step := range s.Skipped {
		step.ID = fmt.Sprintf("skipped%d", i+1) // its own could be that of a step in the new session
		p.Skipped = append(p.Skipped, step)
	}
	return p
}

// Unapproved returns the session's origin while its received plan waits for a first approval.
func (s State) Unapproved() *Origin {
	if s.Origin == nil || s.Plan.Number != 1 || s.OriginApproved {
		return nil
	}
	return s.Origin
}

// carried returns a step as another session has it. Its attempts and their evidence stay behind.
func (s State) carried(step Step) Step {
	next := Step{
		ID: receivedID(step.Number), Number: step.Number, Title: step.Title, Body: step.Body, Source: step.Source,
		Status: StepPending, Leftover: s.leftover(step),
	}
	if step.Status == StepCompleted && (!s.Undo.begun() || s.Undo.StepID != step.ID) {
		next.Status, next.RanIn = StepCompleted, cmp.Or(step.RanIn, s.ID)
		next.Summary, next.AcceptedBy, next.Differs = step.Summary, step.AcceptedBy, step.Differs
	}
	return next
}

func receivedID(number int) string { return fmt.Sprintf("p1r1s%d", number) }

// leftover words what an agent in another session must know before it relies on a step, or runs it.
func (s State) leftover(step Step) string {
	const partly = "so it may have done part of its work."
	switch undo := s.Undo; {
	case undo != nil && undo.StepID == step.ID && (undo.begun() || undo.Partial):
		return "An undo of this step was cut short in the earlier session, so only some of its changes may be there."
	case step.Attempt == 0:
		return step.Leftover
	case step.Status == StepCompleted:
		return ""
	case step.UndoneBy.ID != "":
		return "This step ran in the earlier session, and " + step.UndoneBy.Name + " undid it."
	case step.Interrupted, step.Status == StepCancelled:
		return "This step was stopped while it ran in the earlier session, " + partly
	case step.Summary != "":
		return "This step failed in the earlier session, " + partly + " The reason: " + excerpt(step.Summary)
	}
	return "This step was started in the earlier session and is not completed, " + partly
}

// carryComment adds an open thread of the received plan, which the new agent has not heard.
func (d *decision) carryComment(from *Plan, c Comment) {
	c.ID, c.Revision, c.Sent = fmt.Sprintf("c%d", d.State.Seq+1), 1, false
	i := slices.IndexFunc(from.Steps, func(step Step) bool { return step.ID == c.Anchor.StepID })
	if c.Anchor.StepID = ""; i >= 0 {
		c.Anchor.StepID = receivedID(i + 1)
	}
	if c.OnLine() { // of a diff that stays behind
		c.About = excerpt(fmt.Sprintf("In the earlier session's diff, at %s:\n%s", c.Anchor.Diff, c.About))
		c.Anchor = Anchor{StepID: c.Anchor.StepID, Outdated: true}
	}
	d.emit(Event{Type: TypeActivity, Name: EventCommentAdded, Actor: Server()}, CommentAdded{Comment: c})
}

func (f *fold) planReceived(p PlanReceived) error {
	f.Origin, f.Writers, f.LastWriter, f.Skipped = &p.Origin, p.Writers, p.LastWriter, p.Skipped
	f.Proposal = Proposal{Authors: p.Authors, Feedback: p.Feedback}
	// The first revision inherits from this, as a later one does from the one before.
	f.Plan = &Plan{Number: 1, Status: PlanRevising, Guards: Guards{RequiredCheck: p.RequiredCheck}}
	// A runner ends its turn through the latest message, and through zero would cover one that crossed it.
	f.Turn.Message, f.Turn.Handled, f.Turn.Resumed = f.Seq, f.Seq, f.Seq
	return nil
}
