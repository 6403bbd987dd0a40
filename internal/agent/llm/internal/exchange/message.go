package exchange

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"planroom/internal/agent/llm"
)

// Blank reports whether text is too empty for an API to accept.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// ResultText is a result's text, which is never blank.
func ResultText(r llm.Result) string {
	if Blank(r.Text) {
		return "(no output)"
	}
	return r.Text
}

// Input makes a Call's input of the text that a model sent.
func Input(text string) json.RawMessage {
	if Blank(text) {
		return json.RawMessage("{}")
	}
	if isObject(text) {
		return json.RawMessage(text)
	}
	quoted, _ := json.Marshal(text) // A string always encodes.
	return quoted
}

// Arguments is a call's input as an API accepts it back: always an object.
func Arguments(c llm.Call) json.RawMessage {
	if isObject(string(c.Input)) {
		return c.Input
	}
	return json.RawMessage("{}")
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

// Settle makes a reply keep the promises of package llm. Calls decide between
// Done and Tools, since servers mislabel both. A reply that ended badly loses
// its calls, the last of which may be only a beginning. An ID that is missing,
// repeated or unfit for some provider is replaced.
func Settle(reply llm.Reply, history []llm.Message) llm.Reply {
	reply.Role = llm.Assistant
	switch {
	case reply.Stop == llm.Cut || reply.Stop == llm.Refused:
		reply.Calls = nil
	case len(reply.Calls) > 0:
		reply.Stop = llm.Tools
	default:
		reply.Stop = llm.Done
	}
	used := map[string]bool{}
	for _, m := range history {
		for _, call := range m.Calls {
			used[call.ID] = true
		}
	}
	for i := range reply.Calls {
		call := &reply.Calls[i]
		if used[call.ID] || !portable(call.ID) {
			call.ID = "call_" + rand.Text()
		}
		used[call.ID] = true
	}
	return reply
}

// portable reports whether an ID has Anthropic's alphabet and OpenAI's length.
func portable(id string) bool {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return id != "" && len(id) <= 40 && strings.Trim(id, alphabet) == ""
}
