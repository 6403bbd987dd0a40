package model

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
)

const (
	// maxCompactions is how often the conversation is summarised for one reply.
	maxCompactions = 2
	// maxQuoted is how much of a call or a result is read for a summary.
	maxQuoted = 2 << 10
	// minPortion is the least text worth summarising in one request.
	minPortion = 1 << 10
)

// compact replaces the older turns with a summary. The plan and its progress
// come from the session, so no summary can bend them.
func (s *session) compact(ctx context.Context) error {
	older, recent := divide(s.conversation.messages)
	summary, err := s.summarise(ctx, quote(older))
	if err != nil {
		return err
	}
	facts := s.facts()
	facts.Summary = summary
	text, err := s.prompts.render("summarised", facts)
	if err != nil {
		return err
	}
	if len(recent) == 1 && recent[0].Role == llm.User {
		text, recent = prompt.Paragraphs(text, recent[0].Text), nil
	}
	fresh := append([]llm.Message{{Role: llm.User, Text: text}}, recent...)
	return s.store(ctx, record{Fresh: fresh, Heard: s.conversation.heard},
		saying("*The model's context was full, so older turns were summarised.*"))
}

// divide keeps about the last quarter of a conversation, and never parts a call
// from its result. If no whole exchange fits, it keeps what the model was last
// told, unless that is most of the trouble.
func divide(messages []llm.Message) (older, recent []llm.Message) {
	var total, kept int
	for _, m := range messages {
		total += m.Size()
	}
	at := len(messages)
	for i := at - 1; i > 0; i-- {
		if kept += messages[i].Size(); kept > total/4 {
			break
		}
		if messages[i].Role == llm.Assistant {
			at = i
		}
	}
	if last := messages[len(messages)-1].Text; at == len(messages) && last != "" && len(last) <= total/2 {
		return messages, []llm.Message{{Role: llm.User, Text: last}}
	}
	return messages[:at], messages[at:]
}

// quote writes messages out as text, which can be cut anywhere and calls no tool.
func quote(messages []llm.Message) string {
	var text strings.Builder
	for _, m := range messages {
		for _, result := range m.Results {
			fmt.Fprintf(&text, "[tool result]\n%s\n\n", show.Clip(result.Text, maxQuoted))
		}
		if m.Text != "" {
			fmt.Fprintf(&text, "[%s]\n%s\n\n", m.Role, m.Text)
		}
		for _, call := range m.Calls {
			fmt.Fprintf(&text, "[tool call: %s]\n%s\n\n", call.Name, show.Clip(string(call.Input), maxQuoted))
		}
	}
	return text.String()
}

// summarise has the model read text in portions that fit, carrying its summary along.
func (s *session) summarise(ctx context.Context, text string) (string, error) {
	var summary string
	for limit := len(text); text != ""; {
		portion := show.Prefix(text, limit)
		if strings.TrimSpace(portion) == "" { // which no provider accepts
			text = text[len(portion):]
			continue
		}
		system, err := s.prompts.render("summarise", facts{Summary: summary})
		if err != nil {
			return "", err
		}
		request := llm.Request{System: system, Messages: []llm.Message{{Role: llm.User, Text: portion}}}
		reply, err := s.agent.Provider.Stream(ctx, request, nil)
		if errors.Is(err, llm.ErrContextFull) && len(portion) >= 2*minPortion {
			limit = len(portion) / 2
			continue
		}
		if err != nil {
			return "", stuckError{err}
		}
		if err := s.turn.PostAll(ctx, usage(reply)); err != nil {
			return "", err
		}
		if reply.Stop.Notice() != "" || strings.TrimSpace(reply.Text) == "" {
			return "", stuckError{fmt.Errorf("%w, and it gave no whole summary of it", llm.ErrContextFull)}
		}
		summary, text = reply.Text, text[len(portion):]
	}
	return summary, nil
}
