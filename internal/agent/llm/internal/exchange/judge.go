package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"planroom/internal/agent/llm"
	"planroom/internal/retryafter"
)

// InStream judges the body of an error that came after the stream began.
func InStream(body []byte) error { return judge(http.StatusOK, nil, body) }

// judge says what a failure means. Statuses alone do not: 429 is also how an
// empty account is reported, and only words tell a full context from other 400s.
func judge(status int, header http.Header, body []byte) error {
	f := parseFault(body)
	if status == http.StatusOK {
		status = f.impliedStatus()
	}
	words := strings.TrimSpace(f.Message + " " + f.Metadata.Raw)
	explain := func(kind error) error { return fmt.Errorf("%w: %s", kind, cmp.Or(words, fmt.Sprint("HTTP ", status))) }
	retry := func(what string) error { return &transient{explain(errors.New(what)), retryafter.Wait(header)} }
	switch {
	case f.badKey(status):
		return explain(llm.ErrBadKey)
	case status == http.StatusPaymentRequired, f.says(
		"insufficient_quota", "exceeded_current_quota", "spend_limit", "usage_limit", "credit_balance",
		"credit balance", "reached your specified", "reached your usage limit"):
		return explain(llm.ErrQuota)
	case status == http.StatusTooManyRequests && f.says("request too large"): // for the limit of a whole minute, so no wait helps
		return explain(llm.ErrContextFull)
	case status == http.StatusTooManyRequests:
		return retry("the model's provider is limiting requests")
	case status == http.StatusRequestEntityTooLarge, f.says(
		"context_length_exceeded", "prompt is too long", "maximum context length", "exceed context limit",
		"exceeds the context", "available context size", "maximum model length", "model token limit", "token length too long",
		"exceeds the maximum number of tokens", "longer than the context length", "context length of only"):
		return explain(llm.ErrContextFull)
	case status == http.StatusNotFound, f.says("model_not_found", "not a valid model"):
		return explain(llm.ErrUnknownModel)
	case status < http.StatusBadRequest:
		return explain(errors.New("the model's base URL redirects or gives no reply; use the API's own address"))
	case header.Get("X-Should-Retry") != "false" && (status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict):
		return retry("the model's provider is overloaded or failing")
	default:
		return explain(errors.New("the model's provider refused the request"))
	}
}
