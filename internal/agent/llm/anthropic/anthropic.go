// Package anthropic gets replies through Anthropic's Messages API.
//
// Of Anthropic's SDK it imports only the reader of streams. The SDK's root
// package has a type for everything in every API, and would add a third to
// the time of a first build.
package anthropic

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

type provider struct {
	cfg llm.Config
	// updates says whether to ask for progress updates.
	updates atomic.Bool
}

// New returns the provider for a model. Its BaseURL has no /v1.
func New(cfg llm.Config) llm.Provider {
	p := &provider{cfg: cfg}
	p.updates.Store(writesUpdates(cfg.Model))
	return p
}

// Stream asks again without any of the [extras] that the endpoint refuses.
func (p *provider) Stream(ctx context.Context, req llm.Request, onText func(string)) (llm.Reply, error) {
	with := extras{thinking: true, updates: p.updates.Load()}
	for {
		reply, err := p.stream(ctx, req, onText, with)
		switch {
		case err == nil:
			p.updates.CompareAndSwap(true, with.updates)
			return reply, nil
		case with.thinking && strings.Contains(strings.ToLower(err.Error()), "invalid `signature`"):
			with.thinking = false // What was signed for another account can only be left out.
		case with.updates && refusesUpdates(err):
			with.updates = false
		default:
			return llm.Reply{}, err
		}
	}
}

// extras are the parts of a request that it can do without, if they are refused.
type extras struct{ thinking, updates bool }

func (p *provider) stream(ctx context.Context, req llm.Request, onText func(string), with extras) (llm.Reply, error) {
	params, prefix := encode(p.cfg.Model, req, with)
	body, err := json.Marshal(params)
	if err != nil {
		return llm.Reply{}, err
	}
	return exchange.Run(ctx, p.cfg, req, func(ctx context.Context, client *exchange.Client) (llm.Reply, error) {
		post, err := exchange.NewRequest(ctx, http.MethodPost, address(p.cfg, "/v1/messages"), bytes.NewReader(body))
		if err != nil {
			return llm.Reply{}, err
		}
		post.Header = header(p.cfg)
		post.Header.Set("Content-Type", "application/json")
		if with.updates {
			post.Header.Set("Anthropic-Beta", updatesBeta)
		}
		resp, err := client.Do(post)
		if err != nil {
			return llm.Reply{}, err
		}
		defer resp.Body.Close()
		reply, blocks, err := read(resp, onText, with.updates)
		if err != nil {
			return llm.Reply{}, err
		}
		reply = exchange.Settle(reply, req.Messages)
		reply.Raw = keep(reply, blocks, prefix)
		return reply, nil
	})
}
