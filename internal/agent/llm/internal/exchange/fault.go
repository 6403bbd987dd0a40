package exchange

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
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
