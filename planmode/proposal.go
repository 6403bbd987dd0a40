package planmode

// Proposal is what a review knew of the latest revision, beyond its text. It outlasts
// the waiting call, so that [Receive] can put the revision up again in another session.
type Proposal struct {
	// Authors are for the second-approver rule.
	Authors []string     `json:"authors,omitempty"`
	Options []PlanOption `json:"options,omitempty"`
	// WrittenBy is as in [Prompt].
	WrittenBy Actor `json:"written_by,omitzero"`
	// Check is the one that an approval would require, or did.
	Check string `json:"check,omitempty"`
	// Feedback is what the revision was sent back with, or a step reopened with, until that is acted on.
	Feedback string `json:"feedback,omitempty"`
}

// proposed notes the revision that the event puts up, and returns its authors.
func (f *fold) proposed(p Prompt) []string {
	// The server puts up only a plan that it has received, which brings its own authors and feedback.
	if f.event.Actor.Kind != System {
		f.Proposal = Proposal{Authors: f.authors()}
	}
	f.Proposal.Options, f.Proposal.Check, f.Proposal.WrittenBy = p.PlanOptions, p.Check, p.WrittenBy
	return f.Proposal.Authors
}

// judged notes a response about the revision, or about one of its steps.
func (f *fold) judged(r Response) {
	if f.Plan != nil {
		f.Proposal.Check = f.Plan.RequiredCheck
	}
	switch {
	case r.sendsBack():
		f.Proposal.Feedback = r.feedbackWithEdits()
	case isTrue(r.Approved):
		f.Proposal.Feedback, f.OriginApproved = "", f.Origin != nil
	}
	if r.Plan != nil {
		f.Proposal.Authors = including(f.Proposal.Authors, f.event.Actor.ID)
	}
}
