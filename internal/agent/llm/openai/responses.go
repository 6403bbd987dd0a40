package openai

import (
	"context"
	"encoding/json"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// streamResponses gets a reply through the Responses API. The provider stores
// nothing: each request holds the whole conversation, with the reasoning that
// came encrypted with earlier replies.
func (p *provider) streamResponses(ctx context.Context, req llm.Request, onText func(string), q quirks) (llm.Reply, error) {
	params := encodeResponses(p.cfg.Model, req, q)
	return exchange.Run(ctx, p.cfg, req, func(ctx context.Context, client *exchange.Client) (llm.Reply, error) {
		stream, err := sdkClient(p.cfg, client).CreateResponseStream(ctx, params)
		if err != nil {
			return llm.Reply{}, err
		}
		defer stream.Close() //nolint:errcheck // The reply is whole or has already failed.
		whole, err := readResponse(stream, onText)
		if err != nil {
			return llm.Reply{}, err
		}
		reply := exchange.Settle(whole.reply(), req.Messages)
		kept := responsesRaw{Model: p.cfg.Model, Afresh: q.has(foreignReasoning)}
		if reply.Stop.Finished() {
			kept.Items = whole.outline()
		}
		reply.Raw, _ = json.Marshal(kept) // All of it came from JSON.
		return unlessOutOfRoom(reply)
	})
}

// responsesRaw is what a reply needs with it when it goes back to the same
// model. Its JSON is stored, in llm.Message.Raw.
type responsesRaw struct {
	Model string `json:"responses_model"`
	// Items are the reply in the order it came. A call has only its type, and
	// stands for the next of the message's Calls.
	Items []item `json:"items,omitempty"`
	// Afresh says that the reasoning of earlier replies was refused.
	Afresh bool `json:"afresh,omitempty"`
}

// An item is a part of a request's input.
type item struct {
	Type string `json:"type"`
	// ID is kept for reasoning alone, and sent only where it is required, since
	// other endpoints look it up among what was stored.
	ID string `json:"id,omitempty"`

	Role    string `json:"role,omitempty"`
	Content string `json:"content,omitempty"`
	Phase   string `json:"phase,omitempty"` // tells a remark from a final answer

	Encrypted string          `json:"encrypted_content,omitempty"`
	Summary   json.RawMessage `json:"summary,omitempty"`

	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Output    string `json:"output,omitempty"`
}

const (
	typeMessage   = "message"
	typeReasoning = "reasoning"
	typeCall      = "function_call"
	typeResult    = "function_call_output"
)
