package planmode

import "cmp"

// PlainReview is the state of a session whose agent wants a verdict and runs no steps, as
// "planroom review" does. Its agent is a series of short processes, so a verdict
// waits here until one of them collects it.
type PlainReview struct {
	Subject
	// ToolCallID is that of the agent's latest submission, and PlanSHA256 the [TextSum]
	// of its text. A reviewer's edit changes neither.
	ToolCallID string `json:"tool_call_id,omitempty"`
	PlanSHA256 string `json:"plan_sha256,omitempty"`
	// Verdict is empty before the first submission, and once the latest has been taken back.
	Verdict ReviewVerdict `json:"verdict,omitempty"`
	// CollectedBy names the process that has the verdict.
	CollectedBy string `json:"collected_by,omitempty"`
}

// Subject is what a later process of the same agent finds a [PlainReview] by.
type Subject struct {
	// File stands for the plan's file, in a form of the agent's choosing. Without it, only the session's id finds the review.
	File string `json:"file,omitempty"`
	// Title is the plan's own, whatever an owner has renamed the session to.
	Title string `json:"title,omitempty"`
}

// ReviewVerdict is what became of a submission.
type ReviewVerdict string

// The verdicts. Cancel overrides any that has not been collected.
const (
	VerdictPending   ReviewVerdict = "pending"
	VerdictApproved  ReviewVerdict = "approved"
	VerdictRejected  ReviewVerdict = "rejected"
	VerdictCancelled ReviewVerdict = "cancelled"
)

// due reports whether a verdict has yet to be collected, or to be given.
func (r *PlainReview) due() bool { return r != nil && r.Verdict != "" && r.CollectedBy == "" }

// DueFor reports whether a verdict on the text with this [TextSum] has yet to be collected, or to be given.
func (r *PlainReview) DueFor(sum string) bool { return r.due() && r.PlanSHA256 == sum }

// Continuable reports whether the session is a plain review in which a verdict is due, or a revision expected.
func (s State) Continuable() bool { return s.Plain.due() || s.Plain != nil && s.PlanMode }

// Stage is where a plain review stands while nothing is asked of a person.
type Stage string

// The stages.
const (
	StageUnsubmitted Stage = "unsubmitted"
	StageWithdrawn   Stage = "withdrawn"
	// StageRejected and StageApproved last until the verdict is collected, and then become the two after them.
	StageRejected   Stage = "rejected"
	StageApproved   Stage = "approved"
	StageSentBack   Stage = "sent_back"
	StageHandedOver Stage = "handed_over"
)

// Stage is empty unless the session is a plain review. It is also empty during a
// review, after a Cancel, and if the agent has asked for steps after all.
func (s State) Stage() Stage {
	switch r := s.Plain; {
	case r == nil, len(s.Pending) > 0:
		return ""
	case s.onlyReviewed() && r.due():
		return StageApproved
	case s.onlyReviewed():
		return StageHandedOver
	case !s.PlanMode:
		return ""
	case s.Plan == nil:
		return StageUnsubmitted
	case r.Verdict != VerdictRejected:
		return StageWithdrawn
	case r.due():
		return StageRejected
	}
	return StageSentBack
}

// ContinueReview readies a plain review for a process that has the text with the given
// sum. If a verdict on that text is due, it stays due. Otherwise the last submission
// is taken back, along with an approval of it, so that the text can be the next revision.
type ContinueReview struct {
	// Subject replaces the review's. One without a file keeps the file.
	Subject
	PlanSHA256 string
}

// Needs implements [Command].
func (ContinueReview) Needs() Needs { return Needs{} }

func (c ContinueReview) decide(d *decision) error {
	if err := cmp.Or(d.asAgent("continue a review"), c.Check()); err != nil {
		return err
	}
	switch s := d.State; {
	case s.Plain == nil:
		return wrongState("This session is not a review that can be continued. Start a new one.")
	case s.Stage() == StageHandedOver:
		return wrongState("This review's approval has been collected, so it is over. Start a new one.")
	case !s.Continuable():
		return wrongState("This review has ended. Start a new one.")
	}
	d.changeSubject(c.Subject)
	if d.State.Plain.DueFor(c.PlanSHA256) {
		return nil
	}
	if w, ok := d.State.WaitingFor(CallExitPlanMode); ok {
		d.abandon(w, CallCancelled, d.in.Actor)
	}
	if d.State.onlyReviewed() {
		d.progress(PlanRevising, nil)
		d.setPlanMode(true)
	}
	d.beginPlan() // a cancelled plan cannot be revised, so there the text begins another
	return nil
}

// Check refuses a malformed command, whatever session it is meant for.
func (c ContinueReview) Check() error {
	return cmp.Or(checkPlanSum(c.PlanSHA256), optional("file", c.File, MaxPath), optional("title", c.Title, MaxTitle))
}

// changeSubject has the session's title follow the plan's, unless an owner has chosen another.
func (d *decision) changeSubject(to Subject) {
	from := d.State.Plain.Subject
	if to = (Subject{File: cmp.Or(to.File, from.File), Title: cmp.Or(to.Title, from.Title)}); to == from {
		return
	}
	d.activity(EventSubjectChanged, "", to)
	if title := plainTitle(to.Title); plainTitle(d.State.Title) == plainTitle(from.Title) && d.State.Title != title {
		d.activity(EventSessionRenamed, "", SessionRenamed{Title: title, Previous: d.State.Title})
	}
}

// DetachReview takes a plain review's file away, because a new review of that file has begun.
// It stays as it is otherwise, and its session's id still continues it.
type DetachReview struct{}

// Needs implements [Command].
func (DetachReview) Needs() Needs { return Needs{} }

func (DetachReview) decide(d *decision) error {
	if err := d.asAgent("detach a review"); err != nil {
		return err
	}
	if r := d.State.Plain; r != nil && r.File != "" {
		d.activity(EventSubjectChanged, "", Subject{Title: r.Title})
	}
	return nil
}

// Collect gives the verdict on the latest submission to one process. Only that process may repeat it.
type Collect struct {
	ToolCallID string `json:"tool_call_id"`
	// Process is an id that no other process has.
	Process string `json:"process"`
}

// VerdictCollected says that a process has the verdict of a plain review.
type VerdictCollected struct {
	Collect
	Verdict ReviewVerdict `json:"verdict"`
}

// Needs implements [Command].
func (Collect) Needs() Needs { return Needs{} }

func (c Collect) decide(d *decision) error {
	if err := cmp.Or(d.asAgent("collect a verdict"), identifier("tool_call_id", c.ToolCallID), identifier("process", c.Process)); err != nil {
		return err
	}
	switch r := d.State.Plain; {
	case r == nil:
		return wrongState("This session is not a plain review. Read the call's result instead.")
	case r.ToolCallID != c.ToolCallID, r.Verdict == "":
		return wrongState("This text has been withdrawn or replaced, so there is no verdict on it to collect.")
	case r.Verdict == VerdictPending:
		return wrongState("Nobody has decided yet. Wait for the call.")
	case r.CollectedBy == "":
		d.activity(EventVerdictCollected, "", VerdictCollected{c, r.Verdict})
	case r.CollectedBy != c.Process:
		return wrongState("Another process has collected this verdict, and it is given only once.")
	}
	return nil
}

// changePlain changes the session's plain review, if it has one.
func (f *fold) changePlain(change func(*PlainReview)) {
	if f.Plain != nil {
		f.Plain = new(*f.Plain)
		change(f.Plain)
	}
}

func (f *fold) subjectChanged(p Subject) error {
	f.changePlain(func(r *PlainReview) { r.Subject = p })
	return nil
}

func (f *fold) verdictCollected(p VerdictCollected) error {
	f.changePlain(func(r *PlainReview) { r.CollectedBy = p.Process })
	return nil
}

// submitted notes the agent's own revision. A person's edit is put up under the same call.
func (r *PlainReview) submitted(p Prompt) {
	if r.ToolCallID != p.ToolCallID {
		*r = PlainReview{Subject: r.Subject, ToolCallID: p.ToolCallID, PlanSHA256: TextSum(p.Plan), Verdict: VerdictPending}
	}
}

func (r *PlainReview) closed(p CallClosed) {
	switch {
	case r.ToolCallID != p.ToolCallID, p.Result == nil:
	case isTrue(p.Result.Exited):
		r.Verdict = VerdictApproved
	default:
		r.Verdict = VerdictRejected
	}
}

// progressed tells a Cancel from a withdrawal, which close a call alike.
func (r *PlainReview) progressed(to PlanStatus) {
	switch {
	case to == PlanCancelled && r.due():
		r.Verdict = VerdictCancelled
	case to == PlanRevising && r.Verdict == VerdictPending:
		r.Verdict = ""
	}
}

// reopened drops an approval or a Cancel once Plan Mode is on again, for another text.
func (r *PlainReview) reopened() { r.Verdict = "" }
