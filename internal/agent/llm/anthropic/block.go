package anthropic

import (
	"encoding/json"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// A block is a part of a message. Its JSON is stored, in llm.Message.Raw.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"` // or thinking, redacted data, or a result
	Signature string          `json:"signature,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	Failed    bool            `json:"failed,omitempty"`
}

const (
	typeText     = "text"
	typeThinking = "thinking"
	typeRedacted = "redacted_thinking"
	typeCall     = "tool_use"
	typeResult   = "tool_result"
)

func plainBlocks(m llm.Message) (blocks []block) {
	for _, r := range m.Results {
		blocks = append(blocks, block{Type: typeResult, ID: r.CallID, Text: exchange.ResultText(r), Failed: r.Failed})
	}
	if !exchange.Blank(m.Text) {
		blocks = append(blocks, block{Type: typeText, Text: m.Text})
	}
	for _, call := range m.Calls {
		blocks = append(blocks, callBlock(call))
	}
	return blocks
}

func callBlock(call llm.Call) block {
	return block{Type: typeCall, ID: call.ID, Name: call.Name, Input: exchange.Arguments(call)}
}

// content is the block as a request has it. Thinking needs its fields even if they are empty.
func (b block) content() object {
	switch b.Type {
	case typeThinking:
		return object{"type": b.Type, "thinking": b.Text, "signature": b.Signature}
	case typeRedacted:
		return object{"type": b.Type, "data": b.Text}
	case typeCall:
		return object{"type": b.Type, "id": b.ID, "name": b.Name, "input": b.Input}
	case typeResult:
		return object{"type": b.Type, "tool_use_id": b.ID, "content": []object{textContent(b.Text)}, "is_error": b.Failed}
	default:
		return textContent(b.Text)
	}
}

func textContent(text string) object { return object{"type": typeText, "text": text} }
