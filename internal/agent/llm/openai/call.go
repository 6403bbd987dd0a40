package openai

import (
	"cmp"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// resultText marks a failure in words, since neither API has a flag for it.
func resultText(result llm.Result) string {
	if result.Failed {
		return "Error: " + exchange.ResultText(result)
	}
	return exchange.ResultText(result)
}

// newCall names a call that has no name, since no API takes one back.
func newCall(id, name, arguments string) llm.Call {
	return llm.Call{ID: id, Name: cmp.Or(name, "unnamed"), Input: exchange.Input(arguments)}
}
