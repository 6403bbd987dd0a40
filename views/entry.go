package views

import (
	"fmt"
	"strings"
	"time"

	"planroom/planmode"
)

type entryKind string

const (
	entryPerson   entryKind = "person"
	entryAgent    entryKind = "agent"
	entryAsk      entryKind = "ask"
	entryDecision entryKind = "decision"
	entryNote     entryKind = "note"
	entryStep     entryKind = "progress"
	entryFindings entryKind = "reported"
	entryUndo     entryKind = "undo"
	entryTool     entryKind = "tool"
	entryRequest  entryKind = "request"
	entryOutput   entryKind = "printed"
	entryRevision entryKind = "revision"
	entryGap      entryKind = "gap"
)

// Entry is one item of the conversation.
type Entry struct {
	// Seq is that of the event which began the entry, and Updated that of the
	// last one which changed it.
	Seq, Updated uint64
	At           time.Time
	Kind         entryKind
	// Actor is a name, which need not be unique as ActorID is.
	Actor, ActorID string
	// Words say what happened, and Text is what the actor wrote.
	Words, Text string
	Tone        Tone
	// Call is the call that a decision closed, or whose plan an edit replaced.
	Call string
	// Widens marks a decision whose words say all that the closing of its call did, and more.
	Widens bool
	// Resolves is the result of a waiting next_step, for a decision that is no response to it.
	Resolves planmode.Action
	// Undo is one that has ended.
	Undo planmode.Undo
	// Step is a step that has ended, and Link leads to what it printed.
	Step planmode.Step
	Mark Mark
	Link string
	// Session is the id of the session that a plan went to, or came from.
	Session string
	// Findings are those of one attempt.
	Findings Findings
	// Tool is the use of a tool, which is Done once it has returned.
	Tool planmode.ToolUse
	Done bool
	// Under is the seq at which the attempt that used the tool began, if any.
	Under uint64
}

func newEntry(e planmode.Event, kind entryKind, words, text string) Entry {
	return Entry{
		Seq: e.Seq, Updated: e.Seq, At: e.At, Kind: kind, Actor: e.Actor.Name, ActorID: e.Actor.ID,
		Words: words, Text: text, Tone: Quiet,
	}
}

// entryOf returns an event's entry. Many events have none, because another in
// the same append says it better.
func (l Log) entryOf(e planmode.Event, state planmode.State) (Entry, bool) {
	switch e.Name {
	case planmode.EventUserMessage:
		message := payload[planmode.UserMessage](e)
		entry := newEntry(e, entryPerson, "", message.Text)
		if message.Queued {
			entry.Words = "queued while the agent worked"
		}
		if e.Actor.Kind == planmode.Agent {
			entry.Actor, entry.Words = "Prompt", "to "+e.Actor.Name
		}
		return entry, true
	case planmode.EventAssistantMessage:
		return newEntry(e, entryAgent, "", payload[planmode.Text](e).Text), true
	case planmode.EventEnterPlanMode:
		return newEntry(e, entryAsk, "asked to enter Plan Mode", payload[planmode.Prompt](e).Reason), true
	case planmode.EventAskUser:
		return newEntry(e, entryAsk, "asked a question", payload[planmode.Prompt](e).Question), true
	case planmode.EventApproveTool:
		p := payload[planmode.Prompt](e)
		entry := newEntry(e, entryRequest, "Asked to use "+p.Tool, "")
		entry.Tool.Input = p.Input
		return entry, true
	case planmode.EventExitPlanMode:
		p := payload[planmode.Prompt](e)
		entry := newEntry(e, entryRevision, fmt.Sprintf("submitted revision %d", p.Revision), "")
		entry.Link = revisionPath(state.ID, p.PlanNumber, p.Revision)
		if e.Actor.Kind == planmode.Person {
			entry.Call = p.ToolCallID
		} else if p.WrittenBy.ID != "" {
			entry.Actor, entry.Words = p.WrittenBy.Name, fmt.Sprintf("wrote revision %d", p.Revision)
		}
		return entry, true
	case planmode.EventPlanEdited:
		p := payload[planmode.PlanEdited](e)
		return newEntry(e, entryAsk, fmt.Sprintf("edited the plan into revision %d", p.Revision), ""), true
	case planmode.EventPlanModeEntered:
		return newEntry(e, entryNote, "Plan Mode is active", ""), true
	case planmode.EventSessionRenamed:
		return newEntry(e, entryAsk, "renamed the session to “"+payload[planmode.SessionRenamed](e).Title+"”", ""), true
	case planmode.EventTurnCancelled:
		return newEntry(e, entryDecision, "cancelled. Nothing further will run.", ""), true
	case planmode.EventTurnEnded:
		entry := newEntry(e, entryAsk, "stopped early", payload[planmode.TurnEnded](e).Error)
		entry.Tone = Bad
		return entry, entry.Text != ""
	case planmode.ResponseName(planmode.EventConfirmStep):
		// Only the response shows a switch to Auto. The call's result just tells the agent to execute.
		r := payload[planmode.Response](e)
		entry := newEntry(e, entryDecision, "switched the run to Auto Execute", "")
		entry.Call = r.ToolCallID
		return entry, r.Action == planmode.ActionExecuteAuto
	case planmode.EventCallClosed:
		closed := payload[planmode.CallClosed](e)
		words, text := outcome(closed, e.Actor)
		if state.Plain != nil && closed.Result != nil && closed.Result.Execution != "" { // no step runs, so nobody chose how
			words = "approved the plan"
		}
		entry := newEntry(e, entryDecision, words, text)
		entry.Call = closed.ToolCallID
		if r := closed.Result; r != nil && (r.Action != planmode.ActionExecute || r.Redo) {
			entry.Resolves = r.Action
		}
		if closed.External != nil {
			entry.Tone = Busy
		}
		return entry, words != ""
	case planmode.EventCommentAdded, planmode.EventCommentReplied, planmode.EventCommentResolved, planmode.EventCommentReopened:
		return commentEntry(e), true
	case planmode.EventQuestionAsked, planmode.EventQuestionAnswered, planmode.EventQuestionDropped:
		return questionEntry(e)
	case planmode.EventPlanProgress:
		return l.progressEntry(e, state)
	}
	if entry, ok := evidenceEntry(e, state.ID); ok {
		return entry, true
	}
	if entry, ok := undoEntry(e); ok {
		return entry, true
	}
	if entry, ok := allowanceEntry(e); ok {
		return entry, true
	}
	if entry, ok := transferEntry(e); ok {
		return entry, true
	}
	if entry, ok := collectedEntry(e); ok {
		return entry, true
	}
	words := sharingWords(e)
	return newEntry(e, entryAsk, words, ""), words != ""
}

func (l Log) progressEntry(e planmode.Event, state planmode.State) (Entry, bool) {
	p := payload[planmode.Progress](e)
	if p.DriftedStep > 0 {
		return l.driftEntry(e, p.DriftedStep), true
	}
	if p.Paused {
		return newEntry(e, entryDecision, "paused Auto Execute. The next step will ask first.", ""), true
	}
	if p.Step == nil || p.Step.Status == planmode.StepRunning || p.Step.Status == planmode.StepPending {
		return Entry{}, false
	}
	entry := newEntry(e, entryStep, "", "")
	entry.Step, entry.Link = *p.Step, historyPath(p.SessionID, e.Seq+1)
	entry.Mark = markOf(*p.Step, state.RunsOn(planmode.KindRunbook))
	// A step that is skipped after an interruption still carries that mark.
	if p.Step.Status == planmode.StepFailed && p.Step.Interrupted && e.Actor.Kind == planmode.Person {
		entry.Words = "stopped it"
	}
	return entry, true
}

// outcome says how a call ended, and gives what its decider wrote.
func outcome(c planmode.CallClosed, by planmode.Actor) (words, text string) {
	switch {
	case c.External != nil:
		return externalWords(c.Name, *c.External), c.External.Feedback
	case c.State == planmode.CallExpired:
		return "closed a request that expired. Nothing was approved.", ""
	case c.State == planmode.CallCancelled && by.Kind == planmode.Agent:
		return "withdrew its request", ""
	case c.State == planmode.CallCancelled && by.Kind == planmode.Person:
		return "cancelled " + requestName(c.Name), ""
	case c.Result == nil:
		return "", ""
	}
	r := *c.Result
	granted := planmode.Call{State: c.State, Result: c.Result}.Granted()
	either := func(yes, no string) string {
		if granted {
			return yes
		}
		return no
	}
	switch c.Name {
	case planmode.CallEnterPlanMode:
		return either("agreed to Plan Mode", "chose to continue without Plan Mode"), ""
	case planmode.CallApproveTool:
		return either("allowed the tool", "denied the tool"), r.Feedback
	case planmode.CallAskUser:
		return "answered", strings.Join(r.Answers, "\n")
	case planmode.CallExitPlanMode:
		approved := "approved the plan in " + executionName(r.Execution)
		if r.SelectedOption != "" {
			approved += ", choosing “" + r.SelectedOption + "”"
		}
		if r.Edited {
			return "asked for a revision, with edits", r.Feedback
		}
		if r.Feedback == "" {
			return either(approved, "chose to keep planning"), ""
		}
		return either(approved, "asked for a revision"), r.Feedback
	}
	switch {
	case r.Action == planmode.ActionRevise:
		return "asked to revise the remaining plan", r.Feedback
	case r.Action == planmode.ActionUndo:
		return "asked to undo a step", ""
	case r.Step == nil:
		return "", ""
	case r.Action == planmode.ActionAccept:
		return acceptWords(r.Step.Number), ""
	case r.Redo:
		return fixWords(r.Step.Number), ""
	case r.Action == planmode.ActionSkip:
		return fmt.Sprintf("skipped step %d", r.Step.Number), ""
	}
	return fmt.Sprintf("started step %d", r.Step.Number), ""
}

// externalWords name no person: only the agent vouches for the verdict.
func externalWords(name planmode.CallName, v planmode.Verdict) string {
	if name == planmode.CallExitPlanMode && v.LeftPlanMode && v.Approved == nil {
		return "reports that Plan Mode was turned off in its terminal, with no approval from Planroom"
	}
	subject, yes, no := requestName(name), "approved", "declined"
	switch name {
	case planmode.CallExitPlanMode:
		subject, no = "the plan", "sent back"
	case planmode.CallApproveTool:
		subject, yes, no = "the tool", "allowed", "denied"
	}
	verb := "answered"
	if v.Approved != nil {
		verb = no
		if *v.Approved {
			verb = yes
		}
	}
	return fmt.Sprintf("reports that %s was %s in its terminal, outside Planroom", subject, verb)
}

func requestName(name planmode.CallName) string {
	switch name {
	case planmode.CallExitPlanMode:
		return "the review"
	case planmode.CallAskUser:
		return "the question"
	}
	return "the request"
}

// long reports whether a message would crowd out the rest, as a pasted plan does.
func (e Entry) long() bool { return len(e.Text) > 1200 || strings.Count(e.Text, "\n") > 12 }

// toolMark has no tick: that a tool returned does not say that it did the right thing.
func (e Entry) toolMark() Mark {
	switch {
	case e.Tool.Failed:
		return Mark{"✗", Status{"Failed", Bad}}
	case e.Done:
		return Mark{"•", Status{"Returned", Quiet}}
	}
	return Mark{"·", Status{"Tool", Quiet}}
}
