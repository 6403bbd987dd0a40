package model

import (
	"slices"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/prompt"
)

// record is one change to the conversation. Its JSON is stored.
type record struct {
	// Fresh replaces all that came before, and so ends a search of the log.
	Fresh []llm.Message `json:"fresh,omitempty"`
	// Text is said to the model. Heard is how far into the log its news goes.
	Text  string `json:"text,omitempty"`
	Heard uint64 `json:"heard,omitempty"`
	// Reply is the model's. ID names it, and Asked was the head of the log when it was asked for.
	Reply *llm.Message `json:"reply,omitempty"`
	ID    string       `json:"id,omitempty"`
	Asked uint64       `json:"asked,omitempty"`
	// Started is the id of a call that is about to run, and must never run again.
	Started string `json:"started,omitempty"`
	// Results answer the reply's next calls.
	Results []llm.Result `json:"results,omitempty"`
}

// conversation is what a session's records add up to. Its roles alternate.
type conversation struct {
	messages []llm.Message
	heard    uint64

	// These are about the latest reply.
	id      string
	asked   uint64
	started string
}

func (c *conversation) apply(r record) {
	c.heard = max(c.heard, r.Heard)
	if r.Fresh != nil {
		c.messages = slices.Clone(r.Fresh)
	}
	if r.Reply != nil {
		c.messages = append(c.messages, *r.Reply)
		c.id, c.asked, c.started = r.ID, r.Asked, ""
	}
	if r.Started != "" {
		c.started = r.Started
	}
	for _, result := range r.Results {
		// A log that lost its tail may hold a result without its call.
		if calls := c.unanswered(); len(calls) > 0 && calls[0].ID == result.CallID {
			m := c.userMessage()
			m.Results = append(m.Results, result)
		}
	}
	if r.Text != "" {
		m := c.userMessage()
		m.Text = prompt.Paragraphs(m.Text, r.Text)
	}
}

// fork returns a copy that can be added to without changing c.
func (c *conversation) fork() conversation {
	messages := slices.Clone(c.messages)
	for i := range messages {
		messages[i].Results = slices.Clip(messages[i].Results)
	}
	return conversation{messages: messages}
}

// userMessage returns the last message, after adding one if that is the model's.
func (c *conversation) userMessage() *llm.Message {
	if !c.modelsTurn() {
		c.messages = append(c.messages, llm.Message{Role: llm.User})
	}
	return &c.messages[len(c.messages)-1]
}

// modelsTurn reports whether it is the model's turn to speak.
func (c *conversation) modelsTurn() bool {
	return len(c.messages) > 0 && c.messages[len(c.messages)-1].Role == llm.User
}

// unanswered returns the calls of the latest reply that have no result yet.
func (c *conversation) unanswered() []llm.Call {
	_, rest := c.latestCalls()
	return rest
}

// hasResultOf reports whether a call of that tool in the latest reply has its result.
func (c *conversation) hasResultOf(tool string) bool {
	answered, _ := c.latestCalls()
	return slices.ContainsFunc(answered, func(call llm.Call) bool { return call.Name == tool })
}

// latestCalls divides the calls of the latest reply into those that have a result, and the rest.
func (c *conversation) latestCalls() (answered, rest []llm.Call) {
	var results int
	for _, m := range slices.Backward(c.messages) {
		if m.Role == llm.Assistant {
			n := min(results, len(m.Calls))
			return m.Calls[:n], m.Calls[n:]
		}
		results += len(m.Results)
	}
	return nil, nil
}

// hasUnreadFailure reports whether a call of the latest reply has failed, which the model has yet to learn.
func (c *conversation) hasUnreadFailure() bool {
	return c.modelsTurn() && slices.ContainsFunc(c.messages[len(c.messages)-1].Results, func(r llm.Result) bool { return r.Failed })
}
