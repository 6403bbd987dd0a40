package model

import (
	"context"
	"fmt"

	"planroom/internal/agent/client"
	"planroom/internal/agent/llm"
	"planroom/internal/agent/runner"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

const (
	textOvertaken   = "Not run: since you made this call, the mode has changed, a step has ended or the work was cancelled."
	textSkipped     = "Not run, because of how an earlier call in the same reply ended. Read that result first."
	textUnanswered  = "Nobody answered: the question was cancelled. That is not an approval."
	textInterrupted = "This call was interrupted, and may have done all, some or none of its work. Check before you repeat it."
)

// use is one of the model's tool calls, from when it is made until its result is stored.
type use struct {
	llm.Call
	// id is unique in the session, whatever the provider does, and the same after a restart.
	id string
	// asked says that a person was asked under id, by an earlier turn.
	asked bool
}

// outcome is what came of a use.
type outcome struct {
	text   string
	failed bool
	// last means that the rest of the reply must not run.
	last bool
	// seen means that people have seen it already, as a question or a step.
	seen bool
}

func failure(text string) outcome { return outcome{text: text, failed: true} }

// resolveNextCall gives the first of a reply's unanswered calls its result.
func (s *session) resolveNextCall(ctx context.Context, calls []llm.Call) error {
	u := use{Call: calls[0], id: fmt.Sprintf("%s-%d", s.conversation.id, len(calls))}
	out, err := s.perform(ctx, u)
	if err == nil {
		return s.storeResult(ctx, u, out, calls[1:])
	}
	if s.conversation.started == u.ID {
		// Or the page would show it running until the next turn, which does this if need be.
		parting, cancel := runner.Parting(ctx)
		defer cancel()
		_ = s.storeResult(parting, u, interrupted(), calls[1:])
	}
	return err
}

func interrupted() outcome { return outcome{text: textInterrupted, failed: true, last: true} }

func (s *session) perform(ctx context.Context, u use) (out outcome, err error) {
	if s.conversation.started == u.ID {
		return interrupted(), nil
	}
	// A call after a question was written without knowing the answer, which may be no. Another question does no harm.
	if ask := string(planmode.CallAskUser); u.Name != ask && s.conversation.hasResultOf(ask) {
		return outcome{text: textSkipped, failed: true, seen: true}, nil
	}
	if u.asked, err = s.turn.Called(ctx, u.id); err != nil {
		return outcome{}, err
	}
	if u.asked && isQuestion(u.Name) {
		return s.awaitAnswer(ctx, u)
	}
	if s.overtaken() {
		return s.abandon(ctx, u, textOvertaken)
	}
	if why := s.mode().lacks(u.Name); why != "" {
		return failure(why), nil
	}
	switch {
	case isQuestion(u.Name):
		return s.question(ctx, u)
	case u.Name == string(planmode.CallFinishStep):
		return s.finishStep(u), nil
	default:
		return s.useTool(ctx, u)
	}
}

// abandon gives up a use and the rest of its reply, and leaves nobody waiting to decide it.
func (s *session) abandon(ctx context.Context, u use, why string) (outcome, error) {
	var err error
	if u.asked {
		_, err = s.turn.Withdraw(ctx, u.id)
	}
	return outcome{text: why, failed: true, last: true}, err
}

// storeResult stores a result. If it ends the reply, the same record answers the
// rest, so that no restart can come between a refusal and what it stops.
func (s *session) storeResult(ctx context.Context, u use, out outcome, rest []llm.Call) error {
	results := []llm.Result{{CallID: u.ID, Text: out.text, Failed: out.failed}}
	if out.last {
		results = append(results, skipped(rest)...)
	}
	var shown []client.Item
	if !out.seen {
		if s.conversation.started != u.ID {
			shown = append(shown, u.starting())
		}
		shown = append(shown, u.ending(out))
	}
	return s.store(ctx, record{Results: results}, shown...)
}

func skipped(calls []llm.Call) (results []llm.Result) {
	for _, call := range calls {
		results = append(results, llm.Result{CallID: call.ID, Text: textSkipped, Failed: true})
	}
	return results
}

func (u use) starting() client.Item {
	started := planmode.ToolUse{ID: u.id, Tool: u.label(), Input: show.Input(u.Input)}
	return client.Item{Name: planmode.EventToolStarted, Payload: started}
}

func (u use) ending(out outcome) client.Item {
	return client.Item{Name: planmode.EventToolCompleted, Payload: planmode.ToolUse{
		ID: u.id, Tool: u.label(), Output: show.Clip(out.text, show.MaxOutput), Failed: out.failed,
	}}
}

func (u use) label() string { return show.Prefix(u.Name, planmode.MaxToolName) }
