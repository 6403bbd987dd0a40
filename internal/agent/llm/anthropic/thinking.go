package anthropic

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// raw is a reply that had thinking, block by block in the order it came.
//
// The API wants thinking back unaltered, and refuses it if the system prompt,
// the tools or an earlier message have changed since, as they do with the mode
// and when the conversation is summarised. So it goes back only while its seal,
// a digest of all that and of the message itself, still holds.
type raw struct {
	Seal   string  `json:"anthropic_seal"`
	Blocks []block `json:"blocks"`
}

// keep returns the Raw for a settled reply, or nil if it needs none.
func keep(reply llm.Reply, blocks []block, prefix string) json.RawMessage {
	thinks := func(b block) bool { return b.Type == typeThinking || b.Type == typeRedacted }
	if !reply.Stop.Finished() || !slices.ContainsFunc(blocks, thinks) {
		return nil
	}
	r := raw{Seal: seal(reply.Message, prefix)}
	calls := reply.Calls
	for _, b := range blocks {
		switch {
		case b.Type == typeCall:
			r.Blocks = append(r.Blocks, callBlock(calls[0]))
			calls = calls[1:]
		case thinks(b), b.Type == typeText && !exchange.Blank(b.Text):
			r.Blocks = append(r.Blocks, b)
		}
	}
	if !slices.ContainsFunc(r.Blocks, func(b block) bool { return !thinks(b) }) {
		return nil // Thinking alone is no message.
	}
	data, _ := json.Marshal(r) // Every input in it is valid JSON.
	return data
}

// kept returns the blocks that keep stored, if they may follow the prefix.
func kept(m llm.Message, prefix string) []block {
	var r raw
	if json.Unmarshal(m.Raw, &r) != nil || r.Seal != seal(m, prefix) {
		return nil
	}
	return r.Blocks
}

func seal(m llm.Message, prefix string) string { return digest(prefix, plainBlocks(m)) }

// digest hashes JSON, which is the same before and after a message is stored.
func digest(values ...any) string {
	data, _ := json.Marshal(values) // A schema that is not JSON fails the request anyway.
	return fmt.Sprintf("%.16x", sha256.Sum256(data))
}
