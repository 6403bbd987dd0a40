package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// apiVersion fixes the shape of requests and replies, which Anthropic only adds to within a version.
const apiVersion = "2026-10-21"

// address puts a route after the base URL's path, and leaves out any query.
func address(cfg llm.Config, route string) string {
	base, _, _ := strings.Cut(cmp.Or(cfg.BaseURL, "https://api.anthropic.com"), "?")
	return strings.TrimRight(base, "/") + route
}

// header is what every request has, so that a key which passes [Check] is good for replies too.
func header(cfg llm.Config) http.Header {
	h := exchange.Bearer(cfg.Key)
	h.Set("Accept", "application/json")
	h.Set("Anthropic-Version", apiVersion)
	return h
}

// Check is an [llm.Check].
func Check(ctx context.Context, cfg llm.Config) (bool, error) {
	return exchange.Lookup(ctx, cfg, exchange.Catalogue{URL: address(cfg, "/v1/models"), Header: header(cfg)})
}
