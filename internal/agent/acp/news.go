package acp

import (
	"context"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

const (
	pageSize = 200
	// A new process is told this many bytes of the conversation, and of each entry in it.
	maxRecap, maxRecapEntry = 48 << 10, 8 << 10
)

// The kinds of note. prompts/news.md words each.
const (
	noteMessage   = "message"
	noteApproved  = "approved"
	noteRejected  = "rejected"
	noteRevise    = "revise"
	noteEntered   = "entered"
	noteDeclined  = "declined"
	noteDenied    = "denied"
	noteRemark    = "remark"
	noteAnswered  = "answered"
	noteRefused   = "refused"
	noteCompleted = "completed"
	noteCancelled = "cancelled"
	noteUndone    = "undone"
)

// note is something that the program has yet to hear.
type note struct {
	Kind string
	// Text is a person's message, feedback or answer, or the words for an undo.
	Text string
	// Question is what an answer is to.
	Question string
	Result   *planmode.Result
}

// wantsReply reports whether the note is worth a prompt of its own. The others wait for the next.
func (n note) wantsReply() bool {
	return !slices.Contains([]string{noteApproved, noteCompleted, noteCancelled, noteUndone}, n.Kind)
}

// mark is the payload of a provider_state event.
type mark struct {
	Heard    uint64 `json:"heard"`
	Answered uint64 `json:"answered,omitempty"`
}

// markHeard records that the program has dealt with the news up to State.
func (s *session) markHeard(ctx context.Context) error {
	s.heard = s.turn.State.Seq
	return s.turn.Post(ctx, planmode.EventProviderState, mark{Heard: s.heard, Answered: s.answered})
}

// loadMark takes up from the latest mark.
func (s *session) loadMark(ctx context.Context) error {
	return s.backward(ctx, func(e planmode.Event) (bool, error) {
		if e.Name != planmode.EventProviderState {
			return true, nil
		}
		m, err := planmode.PayloadOf[mark](e)
		s.heard, s.answered = m.Heard, m.Answered
		return false, err
	})
}

// backward visits the log from State towards its start, while visit returns true.
func (s *session) backward(ctx context.Context, visit func(planmode.Event) (bool, error)) error {
	for e, err := range client.Backward(ctx, s.turn, s.turn.State.Seq, pageSize) {
		if err != nil {
			return err
		}
		if onward, err := visit(e); err != nil || !onward {
			return err
		}
	}
	return nil
}

// news returns what people have said and decided that the program has not
// heard, oldest first. Cancel voids all that came before it.
func (s *session) news(ctx context.Context) (notes []note, err error) {
	answered := map[string]bool{} // an edited plan can take two responses
	err = s.backward(ctx, func(e planmode.Event) (bool, error) {
		if e.Seq <= s.heard {
			return false, nil
		}
		n, err := s.noteOf(ctx, e, answered)
		// An undo or a redo may have made the plan that completed one that runs.
		if resumed := n.Kind == noteCompleted && e.Seq < s.turn.State.Turn.Resumed; n.Kind != "" && !resumed {
			notes = append(notes, n)
		}
		if n.Kind == noteCancelled {
			s.turn.SawCancel(e.Seq)
		}
		return n.Kind != noteCancelled, err
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(notes)
	return notes, context.Cause(ctx)
}

// noteOf returns the zero note for an event that is no news.
func (s *session) noteOf(ctx context.Context, e planmode.Event, answered map[string]bool) (note, error) {
	switch e.Name {
	case planmode.EventUserMessage:
		message, err := planmode.PayloadOf[planmode.Text](e)
		return note{Kind: noteMessage, Text: message.Text}, err
	case planmode.EventAskUser:
		return s.answerNote(ctx, e)
	case planmode.EventTurnCancelled:
		return note{Kind: noteCancelled}, nil
	case planmode.EventStepUndone, planmode.EventUndoRefused:
		undo, err := planmode.PayloadOf[planmode.Undo](e)
		if text := prompt.Undone(undo); text != "" {
			return note{Kind: noteUndone, Text: text}, err
		}
		return note{}, err
	case planmode.EventPlanProgress:
		progress, err := planmode.PayloadOf[planmode.Progress](e)
		kinds := map[planmode.PlanStatus]string{planmode.PlanCompleted: noteCompleted, planmode.PlanCancelled: noteCancelled}
		return note{Kind: kinds[progress.Status]}, err
	case planmode.ResponseName(planmode.EventEnterPlanMode), planmode.ResponseName(planmode.EventExitPlanMode),
		planmode.ResponseName(planmode.EventConfirmStep), planmode.ResponseName(planmode.EventApproveTool):
		ref, err := planmode.PayloadOf[planmode.Ref](e)
		if err != nil || answered[ref.ToolCallID] {
			return note{}, err
		}
		answered[ref.ToolCallID] = true
		// The result, and not the response, has all the feedback.
		call, err := s.turn.Await(ctx, ref.ToolCallID)
		if err != nil || call.Result == nil {
			return note{}, err
		}
		return note{Kind: verdictKind(call), Text: call.Result.Feedback, Result: call.Result}, nil
	}
	return note{}, nil
}

func verdictKind(call planmode.Call) string {
	switch granted := call.Granted(); {
	case call.Name == planmode.CallExitPlanMode && granted:
		return noteApproved
	case call.Name == planmode.CallExitPlanMode:
		return noteRejected
	case call.Name == planmode.CallEnterPlanMode && granted:
		return noteEntered
	case call.Name == planmode.CallEnterPlanMode:
		return noteDeclined
	case call.Result.Action == planmode.ActionRevise:
		return noteRevise
	case call.Result.Feedback == "", call.Name == planmode.CallNextStep: // whose comments come with the step
		return ""
	case call.Name == planmode.CallApproveTool && !granted:
		return noteDenied
	}
	return noteRemark
}

// recap returns the end of the conversation, without the news, for a process that was not there.
func (s *session) recap(ctx context.Context, news []note) (entries []string, err error) {
	room := maxRecap
	err = s.backward(ctx, func(e planmode.Event) (bool, error) {
		who, text := recapOf(e)
		if text == "" || e.Seq > s.heard && slices.ContainsFunc(news, func(n note) bool { return n.Text == text }) {
			return true, nil
		}
		entry := who + ": " + show.Clip(text, maxRecapEntry)
		entries, room = append(entries, entry), room-len(entry)
		return room > 0, nil
	})
	slices.Reverse(entries)
	return entries, err
}

// recapOf returns no text for an event that is left out, or that cannot be read.
func recapOf(e planmode.Event) (who, text string) {
	switch e.Name {
	case planmode.EventUserMessage:
		message, _ := planmode.PayloadOf[planmode.Text](e)
		return "The user", message.Text
	case planmode.EventAssistantMessage:
		message, _ := planmode.PayloadOf[planmode.Text](e)
		return "You", message.Text
	case planmode.EventAskUser:
		if asked, _ := planmode.PayloadOf[planmode.Prompt](e); isQuestion(asked.Ref) {
			return "You asked", asked.Question
		}
	case planmode.ResponseName(planmode.EventAskUser):
		if response, _ := planmode.PayloadOf[planmode.Response](e); isQuestion(response.Ref) {
			return "The user answered", strings.Join(response.Answers, "\n")
		}
	case planmode.EventQuestionAnswered:
		closed, _ := planmode.PayloadOf[planmode.QuestionClosed](e)
		return "A reviewer asked", closed.Question.Text + "\nYou answered: " + closed.Answer
	case planmode.EventPlanReceived:
		origin, _ := planmode.PayloadOf[planmode.Origin](e)
		return "Planroom", prompt.Received(origin)
	case planmode.EventToolStarted:
		if use, _ := planmode.PayloadOf[planmode.ToolUse](e); use.Tool != step.SetupTool {
			return "You called", use.Tool + " " + show.Prefix(string(use.Input), 200)
		}
	case planmode.ResponseName(planmode.EventExitPlanMode), planmode.ResponseName(planmode.EventConfirmStep),
		planmode.ResponseName(planmode.EventApproveTool):
		response, _ := planmode.PayloadOf[planmode.Response](e)
		return "The user's feedback", response.Feedback
	}
	return "", ""
}
