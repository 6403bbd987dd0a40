package openai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// A chunk is an event of the stream, with the fields that the SDK's type lacks.
type chunk struct {
	Choices []struct {
		Delta        delta
		FinishReason string `json:"finish_reason"`
		Usage        *usage // Kimi's place for it
	}
	Usage *usage
	Error any
}

type delta struct {
	Content   string
	Refusal   string
	ToolCalls []callDelta `json:"tool_calls"`
	reasoning
}

type callDelta struct {
	Index int
	toolCall
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Cached     int `json:"cached_tokens"` // Kimi's place for it
	Details    struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
}

// A draft is a call that is still arriving.
type draft struct {
	callDelta
	arguments strings.Builder
}

// A chatReader gathers a reply from its chunks.
type chatReader struct {
	prose    exchange.Prose
	thoughts thoughts
	drafts   []*draft
	refused  bool
	finish   string
	usage    usage
}

// read succeeds only if the stream gave a reason for finishing.
func (r *chatReader) read(stream *sdk.ChatCompletionStream) error {
	for {
		data, err := nextEvent(stream)
		switch {
		case err != nil:
			return err
		case data == nil && r.finish == "":
			return exchange.Broken(nil)
		case data == nil:
			return nil
		}
		if err := r.take(data); err != nil {
			return err
		}
	}
}

func (r *chatReader) take(data []byte) error {
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return exchange.Broken(err)
	}
	for _, choice := range c.Choices {
		r.add(choice.Delta)
		r.finish = cmp.Or(choice.FinishReason, r.finish)
		c.Usage = cmp.Or(c.Usage, choice.Usage)
	}
	if c.Usage != nil {
		r.usage = *c.Usage
	}
	if c.Error != nil || slices.Contains([]string{"error", "abort", "insufficient_system_resource"}, r.finish) {
		return exchange.InStream(data)
	}
	return nil
}

func (r *chatReader) add(d delta) {
	r.refused = r.refused || d.Refusal != ""
	r.prose.Add(0, d.Content+d.Refusal) // A chat reply has one part.
	r.thoughts.add(d.reasoning)
	for _, part := range d.ToolCalls {
		call := r.draftFor(part)
		call.ID = cmp.Or(call.ID, part.ID)
		call.Function.Name = cmp.Or(call.Function.Name, part.Function.Name)
		call.arguments.WriteString(part.Function.Arguments)
		if part.Extra != nil {
			call.Extra = part.Extra
		}
	}
}

// draftFor finds the call that a part belongs to. Some servers give every
// call index 0, so a named part with another ID begins a new one.
func (r *chatReader) draftFor(part callDelta) *draft {
	for _, d := range slices.Backward(r.drafts) {
		if d.Index == part.Index && (part.Function.Name == "" || part.ID == "" || d.ID == "" || part.ID == d.ID) {
			return d
		}
	}
	d := &draft{callDelta: part}
	r.drafts = append(r.drafts, d)
	return d
}

func (r *chatReader) reply(model string, history []llm.Message) llm.Reply {
	reply := llm.Reply{
		Message: llm.Message{Text: r.prose.String()},
		Usage:   newUsage(r.usage.Prompt, r.usage.Completion, cmp.Or(r.usage.Details.Cached, r.usage.Cached), r.usage.Details.Written),
	}
	switch {
	case r.refused || r.finish == string(sdk.FinishReasonContentFilter):
		reply.Stop = llm.Refused
	case r.finish == string(sdk.FinishReasonLength), r.finish == "model_length": // The second is Mistral's.
		reply.Stop = llm.Cut
	}
	for _, d := range r.drafts {
		reply.Calls = append(reply.Calls, newCall(d.ID, d.Function.Name, d.arguments.String()))
	}
	reply = exchange.Settle(reply, history)

	kept := chatRaw{Model: model, Calls: map[string]rawCall{}}
	if reply.Stop.Finished() { // Reasoning that was cut off may fill the whole context.
		kept.reasoning = r.thoughts.whole()
	}
	for i, call := range reply.Calls {
		if d := r.drafts[i]; d.ID != call.ID || d.Extra != nil {
			kept.Calls[call.ID] = rawCall{ID: d.ID, Extra: d.Extra}
		}
	}
	reply.Raw, _ = json.Marshal(kept) // All of it came from JSON.
	return reply
}
