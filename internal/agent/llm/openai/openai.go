// Package openai gets replies from OpenAI or any compatible endpoint, through
// Chat Completions or the Responses API.
package openai

import (
	"context"
	"sync/atomic"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

type provider struct {
	cfg llm.Config
	// known holds the quirks with which a request has succeeded.
	known atomic.Uint32
}

// New returns the provider for a model. Its BaseURL usually ends in /v1.
func New(cfg llm.Config) llm.Provider { return &provider{cfg: cfg} }

// Check is an [llm.Check].
func Check(ctx context.Context, cfg llm.Config) (bool, error) {
	return exchange.Lookup(ctx, cfg, exchange.Catalogue{URL: sdkConfig(cfg).BaseURL + "/models", Header: exchange.Bearer(cfg.Key)})
}

// Stream asks again whenever a refusal shows a new quirk, of which there are few.
func (p *provider) Stream(ctx context.Context, req llm.Request, onText func(string)) (llm.Reply, error) {
	for q := quirks(p.known.Load()); ; {
		api, stream := chooseAPI(p.cfg, q), p.streamChat
		if api == llm.Responses {
			stream = p.streamResponses
		}
		reply, err := stream(ctx, req, onText, q)
		if err == nil {
			learnt := q &^ quirks(p.known.Or(uint32(q&^foreignReasoning)))
			if learnt.has(toolsWithoutReasoning) && p.cfg.Warn != nil {
				p.cfg.Warn(reasoningOff(p.cfg))
			}
			return reply, nil
		}
		more := q | diagnose(p.cfg, api, q, err)
		if more == q {
			return llm.Reply{}, err
		}
		q = more
	}
}
