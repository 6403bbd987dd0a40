// Package llm is what the model agent knows of a language model: a
// conversation in a form that belongs to no provider, the ways in which a
// request fails, and when to try it again. Its subpackages speak the wire
// formats.
package llm

import (
	"context"
	"encoding/json"
	"time"
)

// A Provider gets replies from one model. It is safe for concurrent use.
type Provider interface {
	// Stream returns the model's whole reply or an error, never a part of a
	// reply. It passes the text to onText, which may be nil, as it arrives,
	// and retries what is worth retrying. An error is the context's, or a
	// sentence for people that does not hold the key.
	Stream(ctx context.Context, req Request, onText func(string)) (Reply, error)
}

// A Check asks an endpoint whether it takes the key and has the model, and
// spends no tokens. If the endpoint does not say, the result is false with no
// error. An error never holds the key: it is [ErrBadKey], [ErrUnknownModel], or
// the reason why the endpoint could not be asked.
type Check func(ctx context.Context, cfg Config) (found bool, err error)

// Config says which model to use, and how to reach it. A provider uses
// nothing else: no key, URL or profile from the environment.
type Config struct {
	Model   string
	Key     string // may be empty for an endpoint that needs none
	BaseURL string // empty for the provider's own
	API     API    // for OpenAI; if empty, the model's name decides

	// Warn, if set, is told once of each thing that the provider gives up in order to be served.
	Warn func(string)

	Attempts int           // how often a request is tried; 8 if zero
	Backoff  time.Duration // the first wait between attempts; 1 s if zero
	Silence  time.Duration // how long the endpoint may send nothing; 5 min if zero
}

// API is one of OpenAI's two wire formats, named as in --model-api.
type API string

// The formats.
const (
	Chat      API = "chat"
	Responses API = "responses"
)

// A Request asks for the next message of a conversation.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool

	// OnRetry, if set, is told that an attempt failed and that another follows
	// after the wait. All text streamed so far is void.
	OnRetry func(cause error, wait time.Duration)
}

// A Tool is something that the model may call.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// Role says whose a message is.
type Role string

// The two sides of a conversation. Results are the user's.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Message is one turn. Each of an assistant's calls needs a result before
// any further text; a message's results go before its text. Its JSON is stored.
type Message struct {
	Role    Role     `json:"role"`
	Text    string   `json:"text,omitempty"`
	Calls   []Call   `json:"calls,omitempty"`
	Results []Result `json:"results,omitempty"`

	// Raw is what the provider wants back with this reply, such as signed
	// reasoning. Another provider ignores it.
	Raw json.RawMessage `json:"raw,omitempty"`
}

// A Call is the model's use of a tool.
type Call struct {
	// ID is unique in the conversation, and acceptable to every provider.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Input is always valid JSON: an object, or else a string that holds the
	// text which the model sent in place of one.
	Input json.RawMessage `json:"input"`
}

// A Result answers a Call.
type Result struct {
	CallID string `json:"call_id"`
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

// A Reply is an assistant's message, with how it ended and what it cost.
type Reply struct {
	Message
	Stop  Stop
	Usage Usage
}

// Stop says why a reply ended. Only a reply that stops for Tools has calls.
type Stop string

// The reasons for which a reply ends.
const (
	Done    Stop = "done"
	Tools   Stop = "tools"
	Cut     Stop = "cut" // at the token limit
	Refused Stop = "refused"
)

// Finished reports whether the model said all that it meant to.
func (s Stop) Finished() bool { return s == Done || s == Tools }

// Notice is what to tell people of a reply that was not finished, or else empty.
func (s Stop) Notice() string {
	switch s {
	case Cut:
		return "The model's reply was cut off at its token limit."
	case Refused:
		return "The model declined to answer."
	default:
		return ""
	}
}

// Usage counts a request's tokens. The counts do not overlap: the prompt's
// size is Input + CacheRead + CacheWrite.
type Usage struct {
	Input      int
	Output     int
	CacheRead  int
	CacheWrite int
}
