package planmode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Apply returns the state after e, and writes what e adds to the history into
// added. Events must come in order. One with an unknown name only counts.
//
// Apply copies what events say, and works out as little as it can, so that a
// change to the rules cannot rewrite what has happened.
func (s State) Apply(e Event, added History) (State, error) {
	if e.Seq != s.Seq+1 {
		return s, fmt.Errorf("event %d cannot follow event %d", e.Seq, s.Seq)
	}
	f := fold{State: s, event: e, added: added}
	f.Seq = e.Seq
	if !e.Routine() && !e.housekeeping() {
		f.UpdatedAt = e.At
	}
	if e.ID != "" && e.Name != EventUserMessage {
		added.Keys[activityKey(e.ID)] = ""
	}
	if err := f.apply(); err != nil {
		return s, err
	}
	return f.State, nil
}

// fold is a copy of the state that one event is changing. It shares slices and
// the plan with the original, so it replaces those instead of writing to them.
type fold struct {
	State
	event Event
	added History
}

func (f *fold) apply() error {
	switch f.event.Name {
	case EventSessionCreated:
		return with(f, f.created)
	case EventSessionRenamed:
		return with(f, f.renamed)
	case EventSessionArchived, EventSessionUnarchived:
		f.Archived = f.event.Name == EventSessionArchived
	case EventSessionDeleted:
		f.Deleted = true
	case EventMemberSet:
		return with(f, f.memberSet)
	case EventTeamRoleSet:
		return with(f, f.teamRoleSet)
	case EventLinkCreated:
		return with(f, f.linkCreated)
	case EventLinkRevoked:
		return with(f, f.linkRevoked)
	case EventSecondApproverSet:
		return with(f, f.secondApproverSet)
	case EventReviewRequested, EventReviewRequestWithdrawn:
		return with(f, f.reviewRequestChanged)
	case EventRunnerClaimed:
		return with(f, f.claimed)
	case EventUserMessage:
		return with(f, f.message)
	case EventStepOutput:
		return with(f, f.output)
	case EventTokenUsage:
		return with(f, f.used)
	case EventTurnEnded:
		return with(f, f.turnEnded)
	case EventTurnCancelled:
		f.Turn.Handled, f.Turn.Cancelled, f.Turn.Resumed = f.Turn.Message, true, 0
	case EventAgentGone:
		f.Turn.Handled, f.Turn.Resumed = f.Turn.Message, 0
	case EventPlanModeEntered:
		f.PlanMode, f.Turn.Cancelled = true, false
		f.changePlain((*PlainReview).reopened)
	case EventPlanModeExited:
		f.PlanMode = false
	case EventEnterPlanMode, EventExitPlanMode, EventConfirmStep, EventAskUser, EventApproveTool:
		return with(f, f.asked)
	case ResponseName(EventExitPlanMode):
		return with(f, f.reviewed)
	case ResponseName(EventConfirmStep):
		return with(f, f.fedBack)
	case EventPlanEdited:
		return with(f, f.edited)
	case EventPlanProgress:
		return with(f, f.progressed)
	case EventCallClosed, EventCallResolved:
		return with(f, f.closed)
	case EventAllowanceGranted, EventAllowanceRevoked:
		return with(f, f.allowanceChanged)
	case EventSetupDeclared:
		return with(f, f.setupDeclared)
	case EventFilesAttached:
		return with(f, f.filesAttached)
	case EventEvidenceReported:
		return with(f, f.evidenceReported)
	case EventOutsideChanged:
		return with(f, f.outsideChanged)
	case EventStepReopened:
		return with(f, f.stepReopened)
	case EventUndoRequested, EventUndoBegun, EventUndoRefused:
		return with(f, f.undoMoved)
	case EventStepUndone:
		return with(f, f.stepUndone)
	case EventTransferBegun, EventPlanTransferred:
		return with(f, f.transferMoved)
	case EventPlanReceived:
		return with(f, f.planReceived)
	case EventSubjectChanged:
		return with(f, f.subjectChanged)
	case EventVerdictCollected:
		return with(f, f.verdictCollected)
	case EventCommentAdded:
		return with(f, f.commentAdded)
	case EventCommentReplied, EventCommentResolved, EventCommentReopened:
		return with(f, f.commentChanged)
	case EventQuestionAsked:
		return with(f, f.questionAsked)
	case EventQuestionAnswered, EventQuestionDropped:
		return with(f, f.questionClosed)
	case EventCommentsMoved:
		return with(f, f.commentsMoved)
	}
	return nil
}

func with[T any](f *fold, apply func(T) error) error {
	payload, err := PayloadOf[T](f.event)
	if err != nil {
		return err
	}
	return apply(payload)
}

func (f *fold) created(p SessionCreated) error {
	f.ID, f.Title, f.CreatedAt = p.SessionID, p.Title, f.event.At
	f.OwnerID, f.AgentID, f.Runner, f.TeamRole = p.OwnerID, p.AgentID, p.Runner, p.TeamRole
	f.Members, f.Terminal, f.Turn.ID = p.Members, p.Terminal, "start"
	if p.Review != nil {
		f.Plain = &PlainReview{Subject: *p.Review}
	}
	return nil
}

func (f *fold) claimed(p Claimed) error {
	f.Claim = p
	return nil
}

func (f *fold) message(p UserMessage) error {
	f.Turn.ID = cmp.Or(f.event.ID, fmt.Sprintf("message-%d", f.Seq))
	f.Turn.Message, f.Turn.Cancelled, f.Archived = f.Seq, false, false
	if _, running := f.Plan.Running(); !running {
		f.OutputBytes = 0
	}
	if f.event.ID != "" {
		f.added.Keys[messageKey(f.event.ID)] = shortSum([]byte(p.Text))
	}
	f.wrote()
	f.nameAfter(p.Text)
	return f.drafted(p.Draft)
}

func (f *fold) output(p StepOutput) error {
	f.OutputBytes += len(p.Text)
	if p.Truncated {
		f.OutputBytes = MaxStepOutput + 1
	}
	return nil
}

func (f *fold) used(p TokenUsage) error {
	f.Tokens.Input += p.Input
	f.Tokens.Output += p.Output
	f.Tokens.CacheRead += p.CacheRead
	f.Tokens.CacheWrite += p.CacheWrite
	return nil
}

func (f *fold) turnEnded(p TurnEnded) error {
	through := min(cmp.Or(p.Through, f.Turn.Message), f.Turn.Message)
	f.Turn.Handled = max(f.Turn.Handled, through)
	// A runner leaves a running plan only with an error, so any other end has crossed the plan's resumption.
	if !f.Plan.is(PlanRunning) || p.Error != "" {
		f.Turn.Resumed = 0
	}
	return nil
}

func (f *fold) asked(p Prompt) error {
	name := CallName(f.event.Name)
	if f.event.Name == EventConfirmStep {
		name = CallNextStep
	}
	w := Waiting{
		ToolCallID: p.ToolCallID, Name: name, TurnID: f.Turn.ID,
		Digest: p.Digest, ExpiresAt: p.ExpiresAt, Event: f.event,
	}
	if err := w.abridge(p); err != nil {
		return err
	}
	if name == CallExitPlanMode {
		w.Authors = f.proposed(p)
	}
	if earlier, edited := f.Waiting(w.ToolCallID); edited {
		if err := f.recordReview(w.ToolCallID, Review{State: ReviewSuperseded, By: f.event.Actor, At: f.event.At}); err != nil {
			return err
		}
		w.TurnID = earlier.TurnID
		f.stopWaiting(w.ToolCallID)
	}
	f.Pending, f.Archived = append(slices.Clip(f.Pending), w), false
	f.added.Calls[w.ToolCallID] = CallRecord{
		Call:   Call{ToolCallID: w.ToolCallID, Name: name, State: CallPending},
		Digest: p.Digest,
	}
	if name != CallExitPlanMode {
		return nil
	}
	plan := &Plan{Number: p.PlanNumber, Revision: p.Revision, Status: PlanInReview, Steps: p.Steps, Text: p.Plan, Warnings: p.Warnings}
	if f.Plan != nil && f.Plan.Number == plan.Number {
		plan.Comments, plan.Commented, plan.Evidence = f.Plan.Comments, f.Plan.Commented, f.Plan.Evidence
		plan.RequiredCheck = f.Plan.RequiredCheck
	} else {
		f.Skipped, f.Runs, f.Undo, f.Transfer = nil, nil, nil, nil
		f.forgetReviewers(plan.Number)
	}
	f.Plan, f.Asked = plan, len(f.Questions)
	f.attach(p.Files)
	f.Revisions++
	f.nameAfter(p.Plan)
	f.changePlain(func(r *PlainReview) { r.submitted(p) })
	return f.recordReview(w.ToolCallID, Review{State: ReviewPending})
}

func (f *fold) reviewed(r Response) error {
	if f.Plan == nil {
		return fmt.Errorf("event %d: no plan is in review", f.Seq)
	}
	review := f.Plan.reviewOf(r, f.event.Actor, f.event.At)
	if r.Plan != nil && isTrue(r.Approved) {
		review.State = ReviewSuperseded
	}
	if err := f.recordReview(r.ToolCallID, review); err != nil {
		return err
	}
	f.Plan = f.Plan.clone()
	f.Plan.SelectedOption = r.SelectedOption
	f.noteVerdict(review)
	f.guarded(r)
	if isTrue(r.Approved) {
		f.News.Approver = f.event.Actor.ID
	}
	if r.ToolCallID == ReceivedCall && !f.Turn.Open() { // its runner gave up, and no message will come to wake it
		f.Turn.Resumed = f.Seq
	}
	return f.fedBack(r)
}

func (f *fold) edited(p PlanEdited) error {
	f.Revisions++
	if err := f.recordReview(p.ToolCallID, p.Review); err != nil {
		return err
	}
	fact := f.added.Facts[f.Revisions]
	fact.Revision, fact.Plan, fact.SHA256, fact.Steps = p.Revision, p.Plan, sum([]byte(p.Plan)), p.Steps
	fact.Author, fact.CreatedAt, fact.Warnings = f.event.Actor, f.event.At, p.Warnings
	fact.WrittenBy, f.Proposal.WrittenBy = Actor{}, Actor{}
	fact.Review.Comments = nil // they were made on the revision that this one supersedes
	f.added.Facts[f.Revisions] = fact

	f.Plan = f.Plan.clone()
	f.Plan.Revision, f.Plan.Text, f.Plan.Steps, f.Plan.Warnings = p.Revision, p.Plan, p.Steps, p.Warnings
	f.noteVerdict(p.Review)
	f.attach(p.Files)
	return nil
}

// recordReview writes the latest fact, which is that of the call in review.
func (f *fold) recordReview(toolCallID string, review Review) error {
	w, ok := f.Waiting(toolCallID)
	if !ok || w.Name != CallExitPlanMode {
		return fmt.Errorf("event %d: no plan is in review under %q", f.Seq, toolCallID)
	}
	if review.State != ReviewPending {
		review.Comments = f.Plan.Comments
	}
	fact, err := factOf(w, review)
	fact.Requested = f.ReviewRequests
	f.added.Facts[f.Revisions] = fact
	return err
}

func (f *fold) progressed(p Progress) error {
	// Cancel is announced even when there is no plan for it to end.
	if !f.Plan.Unfinished() {
		return nil
	}
	f.noteProgress(p)
	f.Plan = f.Plan.clone()
	f.Plan.Status = p.Status
	if p.Status != PlanRunning {
		f.Plan.Allowances = nil
	}
	f.changePlain(func(r *PlainReview) { r.progressed(p.Status) })
	if p.Status == PlanRunning || p.Status == PlanCompleted {
		f.Plan.Execution = p.Execution
	} else {
		f.Redo = nil
	}
	if p.Step == nil {
		return nil
	}
	if p.Step.Number < 1 || p.Step.Number > len(f.Plan.Steps) {
		return fmt.Errorf("event %d: the plan has no step %d", f.Seq, p.Step.Number)
	}
	f.Plan.Steps[p.Step.Number-1] = *p.Step
	f.trackSkipped(*p.Step)
	if p.Step.Status == StepRunning {
		f.OutputBytes = 0
		f.countAttempt(*p.Step)
	}
	return nil
}

func (f *fold) closed(p CallClosed) error {
	if p.Name == CallExitPlanMode && p.State != CallResolved {
		review := Review{State: ReviewCancelled, By: f.event.Actor, At: f.event.At, External: p.External}
		if p.External != nil {
			review.State = ReviewExternal
		}
		if err := f.recordReview(p.ToolCallID, review); err != nil {
			return err
		}
		f.Plan = f.Plan.clone()
		f.Plan.External = p.External.releases()
	}
	f.stopWaiting(p.ToolCallID)
	f.commentsSent(p.Result)
	f.changePlain(func(r *PlainReview) { r.closed(p) })
	f.added.Calls[p.ToolCallID] = CallRecord{
		Call:   Call{ToolCallID: p.ToolCallID, Name: p.Name, State: p.State, Result: p.Result, External: p.External},
		Digest: p.Digest, ResponseDigest: p.ResponseDigest, By: f.event.Actor,
	}
	return nil
}

func (f *fold) stopWaiting(toolCallID string) {
	f.Pending = without(f.Pending, func(w Waiting) bool { return w.ToolCallID == toolCallID })
}

// nameAfter titles an untitled session with the first line of text that has words.
func (f *fold) nameAfter(text string) {
	if f.Title != "" {
		return
	}
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, unicode.IsLetter) {
			f.Title = fmt.Sprintf("%.80s", strings.TrimSpace(strings.TrimLeft(line, "# \t")))
			return
		}
	}
}

// without returns a new list of the items that do not match, which is nil if there are none.
func without[T any](list []T, match func(T) bool) (rest []T) {
	for _, item := range list {
		if !match(item) {
			rest = append(rest, item)
		}
	}
	return rest
}
