package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"planroom/internal/agent/llm"
)

// responses is OpenAI's Responses API, without reasoning. A script names a tool
// in a namespace as "namespace.tool", and calls a custom tool, which takes free
// text, with an input that is not JSON.
type responses struct{}

type responsesTool struct {
	Type, Name string
	Tools      []responsesTool
}

type responsesItem struct {
	Type, Role       string
	Name, Namespace  string
	Arguments, Input string
	CallID           string `json:"call_id"`
	Content, Output  content
}

func (d responses) parse(_ *http.Request, body []byte) (conversation, error) {
	var req struct {
		Model, Instructions string
		Stream              bool
		Tools               []responsesTool
		Input               []responsesItem
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return conversation{}, err
	}
	c := conversation{Request: Request{Model: req.Model, System: req.Instructions, Stream: req.Stream}}
	for _, tool := range req.Tools {
		c.Tools = append(c.Tools, cmp.Or(tool.Name, tool.Type))
		for _, member := range tool.Tools {
			c.Tools = append(c.Tools, tool.Name+"."+member.Name)
		}
	}
	for i, item := range req.Input {
		if err := d.read(&c, item); err != nil {
			return c, fmt.Errorf("input.%d: %w", i, err)
		}
	}
	return c, nil
}

func (responses) read(c *conversation, item responsesItem) error {
	switch item.Type {
	case "", "message":
		if item.Role == "system" || item.Role == "developer" {
			c.System = join(c.System, item.Content.text())
			return nil
		}
		return c.add(llm.Message{Role: llm.Role(item.Role), Text: item.Content.text()})
	case "function_call", "custom_tool_call":
		call := llm.Call{ID: item.CallID, Name: strings.TrimPrefix(item.Namespace+"."+item.Name, "."), Input: json.RawMessage(item.Arguments)}
		if item.Type == "custom_tool_call" {
			call.Input = encode(item.Input)
		}
		return c.add(llm.Message{Role: llm.Assistant, Calls: []llm.Call{call}})
	case "additional_tools": // Codex's newer models get their tools this way. Tests meet one only in a side call for a title.
		return nil
	case "function_call_output", "custom_tool_call_output":
		return c.add(llm.Message{Role: llm.User, Results: []llm.Result{{CallID: item.CallID, Text: item.Output.text()}}})
	}
	return fmt.Errorf("unknown type %q", item.Type)
}

func (responses) checkThought(turn, thought, bool) error { return nil }

func (responses) errorBody(r Reply) object { return openai{}.errorBody(r) }

func (d responses) whole(a answer) object {
	input := a.Usage.Input + a.Usage.CacheRead
	return object{
		"id": fmt.Sprintf("resp_%04d", a.id), "object": "response", "status": "completed", "model": a.model, "output": d.output(a),
		"usage": object{
			"input_tokens": input, "input_tokens_details": object{"cached_tokens": a.Usage.CacheRead},
			"output_tokens": a.Usage.Output, "total_tokens": input + a.Usage.Output,
		},
	}
}

// output is the reply's message, if it has text, and then its calls.
func (d responses) output(a answer) []object {
	items := []object{}
	if a.Text != "" {
		items = append(items, d.message(a, object{"type": "output_text", "text": a.Text}))
	}
	for _, call := range a.Calls {
		item := object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": string(call.Input)}
		if !json.Valid(call.Input) {
			item = object{"type": "custom_tool_call", "call_id": call.ID, "name": call.Name, "input": string(call.Input)}
		}
		if namespace, name, found := strings.Cut(call.Name, "."); found {
			item["namespace"], item["name"] = namespace, name
		}
		items = append(items, item)
	}
	return items
}

func (responses) message(a answer, parts ...object) object {
	return object{"type": "message", "id": fmt.Sprintf("msg_%04d", a.id), "role": "assistant", "content": append([]object{}, parts...)}
}

// events streams the text. Calls come whole.
func (d responses) events(a answer) (body, end []object) {
	whole := d.whole(a)
	body = append(body, object{"type": "response.created", "response": object{"id": whole["id"], "status": "in_progress"}})
	if a.Text != "" {
		begun := d.message(a)
		body = append(body, object{"type": "response.output_item.added", "output_index": 0, "item": begun})
		for _, part := range pieces(a.Text) {
			body = append(body, object{"type": "response.output_text.delta", "item_id": begun["id"], "output_index": 0, "content_index": 0, "delta": part})
		}
	}
	for i, item := range d.output(a) {
		body = append(body, object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	return body, []object{{"type": "response.completed", "response": whole}}
}

func (responses) frame(w io.Writer, event object) {
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", cmp.Or(event["type"], any("error")), encode(event))
}
