package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"planroom/internal/agent/llm"
	"planroom/internal/retryafter"
)

// A fault is an API's account of an error, in any of the shapes in use.
type fault struct {
	Type    string
	Message string
	Code    any // a word, or an HTTP status
	Details struct {
		ErrorCode string `json:"error_code"`
	}
	Metadata struct{ Raw string } // a router's upstream error
}

// parseFault takes what it can from a body, which may be anything.
func parseFault(body []byte) fault {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0] // as Gemini has it
	}
	var outer struct {
		fault
		Error json.RawMessage
	}
	_ = json.Unmarshal(body, &outer)
	f := outer.fault
	if json.Unmarshal(outer.Error, &f.Message) != nil {
		_ = json.Unmarshal(outer.Error, &f)
	}
	return f
}

// says reports whether any part of the fault holds one of the lower-case phrases.
func (f fault) says(phrases ...string) bool {
	all := strings.ToLower(fmt.Sprintln(f.Type, f.Code, f.Details.ErrorCode, f.Message, f.Metadata.Raw))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(all, phrase) })
}

// badKey allows for Gemini, which answers a wrong key with 400.
func (f fault) badKey(status int) bool {
	return status == http.StatusUnauthorized || f.says("pass a valid api key")
}

// InStream judges the body of an error that came after the stream began.
func InStream(body []byte) error { return judge(http.StatusOK, nil, body) }

// impliedStatus is the status of a fault that came with 200.
func (f fault) impliedStatus() int {
	code, _ := f.Code.(float64)
	switch {
	case code >= 400 && code < 600:
		return int(code)
	case f.says("rate_limit"):
		return http.StatusTooManyRequests
	case f.says("authentication_error"):
		return http.StatusUnauthorized
	case f.says("invalid_", "permission_error"):
		return http.StatusBadRequest
	default:
		return http.StatusInternalServerError
	}
}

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
