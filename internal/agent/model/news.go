package model

import (
	"context"
	"slices"

	"planroom/internal/agent/prompt"
	"planroom/planmode"
)

// news is what has happened in the session, other than by the model's hand.
type news struct {
	// read is how far the log has been read.
	read uint64
	// turningPoint is the seq of the last change of mode, Cancel, or start or end of a step.
	turningPoint uint64
	// cancelled is the seq at which work was last cancelled.
	cancelled uint64
	// keptPlanning holds from a plan's being sent back without a word until a person says anything.
	keptPlanning bool
	// answered are the latest questions that were answered in the conversation during this review.
	answered []planmode.QuestionClosed
	unheard  []note
}

// note is something to tell the model: a text as it is, or a prompt.
type note struct {
	prompt string
	text   string
	// result is the verdict that the prompt reports.
	result *planmode.Result
}

func (n *news) catchUp(ctx context.Context, log transcript, head uint64) error {
	for n.read < head {
		page, err := log.After(ctx, n.read, int(min(head-n.read, pageSize)))
		if err != nil {
			return err
		}
		if len(page.Events) == 0 {
			return planmode.Refuse(planmode.CodeWrongState, "The session's log has lost its end.")
		}
		for _, e := range page.Events {
			if err := n.see(e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (n *news) see(e planmode.Event) error {
	n.read = e.Seq
	switch e.Name {
	case planmode.EventPlanModeEntered, planmode.EventPlanModeExited, planmode.EventTurnCancelled:
		n.turningPoint = e.Seq
	case planmode.EventUserMessage:
		message, err := planmode.PayloadOf[planmode.Text](e)
		n.unheard, n.keptPlanning = append(n.unheard, note{text: message.Text}), false
		return err
	case planmode.ResponseName(planmode.EventAskUser):
		n.keptPlanning = false
	case planmode.EventQuestionAnswered:
		closed, err := planmode.PayloadOf[planmode.QuestionClosed](e)
		if !closed.Replied { // a reply reaches the model with its thread
			n.answered = append(n.answered[max(0, len(n.answered)+1-maxRecalled):], closed)
		}
		return err
	case planmode.EventCallClosed:
		// The result, and not the response, has the comments.
		closed, err := planmode.PayloadOf[planmode.CallClosed](e)
		if closed.Name == planmode.CallExitPlanMode {
			n.reviewEnded(closed)
		}
		if closed.Result != nil && closed.Result.Action == planmode.ActionRevise {
			n.unheard = append(n.unheard, note{prompt: "revise", text: closed.Result.Feedback})
		}
		if closed.Result != nil && closed.ToolCallID == planmode.ReceivedCall {
			n.unheard = append(n.unheard, receivedVerdict(closed))
		}
		return err
	case planmode.EventPlanReceived:
		origin, err := planmode.PayloadOf[planmode.Origin](e)
		n.unheard = append(n.unheard, note{prompt: "received", text: prompt.Received(origin)})
		return err
	case planmode.EventStepUndone, planmode.EventUndoRefused:
		undo, err := planmode.PayloadOf[planmode.Undo](e)
		n.unheard = append(n.unheard, note{text: prompt.Undone(undo)})
		return err
	case planmode.EventPlanProgress:
		progress, err := planmode.PayloadOf[planmode.Progress](e)
		if progress.Step != nil {
			n.turningPoint = e.Seq
		}
		if progress.Status == planmode.PlanRunning { // as a completed plan is again after an undo or a redo
			n.unheard = slices.DeleteFunc(n.unheard, func(n note) bool { return n.prompt == string(planmode.PlanCompleted) })
		}
		if progress.Status == planmode.PlanCancelled {
			n.cancelled = e.Seq
		}
		if progress.Status == planmode.PlanCompleted || progress.Status == planmode.PlanCancelled {
			n.unheard = append(n.unheard, note{prompt: string(progress.Status)})
		}
		return err
	}
	return nil
}

// reviewEnded recalls the review's questions if the plan was sent back, since feedback may refer to them.
// An approval covers only the plan and its comments, so after one they are forgotten.
func (n *news) reviewEnded(closed planmode.CallClosed) {
	sentBack := closed.Result != nil && !(planmode.Call{State: closed.State, Result: closed.Result}).Granted()
	if sentBack {
		n.unheard = append(n.unheard, note{text: prompt.Answered(n.answered)})
	}
	n.answered, n.keptPlanning = nil, sentBack && closed.Result.Feedback == ""
}

// receivedVerdict is news, and not a call's result, since the model never asked for that review.
func receivedVerdict(closed planmode.CallClosed) note {
	if (planmode.Call{State: closed.State, Result: closed.Result}).Granted() {
		return note{prompt: "approved", result: closed.Result}
	}
	return note{prompt: "rejected", result: closed.Result}
}

// passOnNews passes the news to the model. Every call must have its result by now,
// which is why a message that is sent mid-turn waits.
func (s *session) passOnNews(ctx context.Context) error {
	var text string
	for _, n := range s.news.unheard {
		said := n.text
		if n.prompt != "" {
			facts := s.facts()
			facts.Feedback, facts.Result = n.text, n.result
			var err error
			if said, err = s.prompts.render(n.prompt, facts); err != nil {
				return err
			}
		}
		text = prompt.Paragraphs(text, said)
	}
	if text == "" {
		return nil
	}
	if err := s.store(ctx, record{Text: text, Heard: s.news.read}); err != nil {
		return err
	}
	s.news.unheard, s.replies, s.dealt = nil, 0, s.turn.State.Turn.Message
	return nil
}
