package anthropic

import (
	"slices"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// maxTokens bounds a reply. The API requires a bound.
const maxTokens = 32000

// A request is the body of POST /v1/messages.
type request struct {
	Model     string   `json:"model"`
	MaxTokens int      `json:"max_tokens"`
	Stream    bool     `json:"stream"`
	Thinking  object   `json:"thinking,omitempty"`
	System    []object `json:"system,omitempty"`
	Tools     []object `json:"tools,omitempty"`
	Messages  []turn   `json:"messages"`
}

// A turn is neighbouring messages of one role.
type turn struct {
	Role    llm.Role `json:"role"`
	Content []object `json:"content"`
}

type object = map[string]any

// encode builds a request, and returns the digest that its reply is bound to.
func encode(model string, req llm.Request, with extras) (request, string) {
	params := request{Model: model, MaxTokens: maxTokens, Stream: true}
	if with.updates {
		params.Thinking = showUpdates()
	}
	if !exchange.Blank(req.System) {
		params.System = []object{textContent(req.System)}
		markForCache(params.System)
	}
	for _, tool := range req.Tools {
		params.Tools = append(params.Tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Schema})
	}
	var turns []turn
	prefix := digest(req.System, req.Tools)
	for _, m := range req.Messages {
		blocks := kept(m, prefix)
		if blocks == nil || !with.thinking {
			blocks = plainBlocks(m)
		}
		if len(blocks) == 0 {
			continue
		}
		prefix = digest(prefix, m.Role, blocks)
		if n := len(turns); n == 0 || turns[n-1].Role != m.Role {
			turns = append(turns, turn{Role: m.Role})
		}
		last := &turns[len(turns)-1]
		for _, b := range blocks {
			last.Content = append(last.Content, b.content())
		}
	}
	cacheConversation(turns)
	params.Messages = turns
	return params, prefix
}

// cacheConversation asks to cache up to each of the last two user messages. The
// earlier mark is where the previous request wrote: the API looks back only 20
// blocks from a mark, and one turn can hold more.
func cacheConversation(turns []turn) {
	marks := 0
	for _, t := range slices.Backward(turns) {
		if t.Role == llm.User && marks < 2 {
			markForCache(t.Content)
			marks++
		}
	}
}

// markForCache asks to cache the request up to the end of the content.
func markForCache(content []object) {
	content[len(content)-1]["cache_control"] = object{"type": "ephemeral"}
}
