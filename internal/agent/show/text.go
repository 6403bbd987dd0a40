// Package show fits what an agent says and does to what a session or a terminal takes.
package show

import (
	"encoding/json"
	"unicode/utf8"

	"planroom/planmode"
)

// These bound the bytes that people see. Each still fits in a request once it is escaped as JSON.
const (
	// MaxReply is for a message.
	MaxReply = planmode.MaxMessage - 100
	// MaxOutput is for the output of a tool.
	MaxOutput = 32 << 10

	// maxField is for each text in a tool's input, and maxInput for all of it.
	maxField = 4 << 10
	maxInput = 64 << 10
)

// Input returns as much of a tool's input as people see, which may be none.
func Input(input json.RawMessage) json.RawMessage {
	if input = Tidy(input, maxField); len(input) > maxInput {
		return nil
	}
	return input
}

// Prefix returns up to limit bytes of text, without splitting a character.
func Prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for end := limit; end > max(0, limit-utf8.UTFMax); end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:limit]
}

// Clip is Prefix, with a mark where text was cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Prefix(text, limit) + "\n[the rest is left out]"
}

// Abridge returns at most limit characters of text, the last of them a mark if it was cut.
func Abridge(text string, limit int) string {
	var count, cut int
	for i := range text {
		if count++; count == limit {
			cut = i
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// Tidy returns a call's input as JSON that the server accepts, with its fields
// in order and each text clipped to limit.
func Tidy(input json.RawMessage, limit int) json.RawMessage {
	var fields map[string]any
	if json.Unmarshal(input, &fields) != nil {
		fields = map[string]any{"text": string(input)}
	}
	return Fields(fields, Clip, limit)
}

// Fields encodes fields that were decoded from JSON, after cutting each text among them to limit.
func Fields(fields map[string]any, cut func(text string, limit int) string, limit int) json.RawMessage {
	for name, value := range fields {
		if text, ok := value.(string); ok {
			fields[name] = cut(text, limit)
		}
	}
	encoded, _ := json.Marshal(fields)
	return encoded
}
