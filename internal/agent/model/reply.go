package model

import (
	"context"
	"errors"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/llm"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

// stuckError says that the model or its provider cannot go on, though the session can.
type stuckError struct{ error }

func (e stuckError) Unwrap() error { return e.error }

// nextReply gets the model's next reply, and stores it.
func (s *session) nextReply(ctx context.Context) error {
	if err := runaway(s.conversation.messages, s.replies); err != nil {
		return stuckError{err}
	}
	s.replies++
	reply, err := s.stream(ctx)
	for range maxCompactions {
		if !errors.Is(err, llm.ErrContextFull) {
			break
		}
		if err := s.compact(ctx); err != nil {
			return err
		}
		reply, err = s.stream(ctx)
	}
	if err != nil {
		return err
	}

	shown := []client.Item{usage(reply)}
	if strings.TrimSpace(reply.Text) != "" {
		shown = append(shown, saying(show.Clip(strings.TrimSpace(reply.Text), show.MaxReply)))
	}
	message, notice := reply.Message, reply.Stop.Notice()
	if notice != "" {
		// The arguments of a call may be incomplete, and look whole.
		message = llm.Message{Text: prompt.Paragraphs(reply.Text, "["+notice+" No tool was run.]")}
	}
	message.Role = llm.Assistant
	err = s.store(ctx, record{Reply: &message, ID: client.NewID("reply"), Asked: s.turn.State.Seq}, shown...)
	if err == nil && notice != "" {
		return stuckError{errors.New(notice)}
	}
	return err
}

// stream sends the conversation, and shows the reply's text as it comes.
func (s *session) stream(ctx context.Context) (llm.Reply, error) {
	system, err := s.prompts.render("system", s.facts())
	if err != nil {
		return llm.Reply{}, err
	}
	offered, err := toolsFor(s.mode())
	if err != nil {
		return llm.Reply{}, err
	}
	live := show.NewDeltas(func(delta planmode.TextDelta) error { return s.turn.Post(ctx, planmode.EventTextDelta, delta) })
	request := llm.Request{System: system, Messages: s.conversation.messages, Tools: offered, OnRetry: live.Retry}
	reply, err := s.agent.Provider.Stream(ctx, request, live.Add)
	if err != nil {
		live.Discard()
		return reply, stuckError{err}
	}
	live.Flush()
	return reply, nil
}

func usage(reply llm.Reply) client.Item {
	// An endpoint's odd count must not make the server refuse the reply with it.
	count := func(n int) int { return min(max(n, 0), planmode.MaxTokens) }
	return client.Item{Name: planmode.EventTokenUsage, Payload: planmode.TokenUsage{
		Input: count(reply.Usage.Input), Output: count(reply.Usage.Output),
		CacheRead: count(reply.Usage.CacheRead), CacheWrite: count(reply.Usage.CacheWrite),
	}}
}

func saying(text string) client.Item {
	return client.Item{Name: planmode.EventAssistantMessage, Payload: planmode.Text{Text: text}}
}
