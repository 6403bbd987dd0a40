package anthropic

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// An event is one of the stream's. Which fields it has depends on its type.
type event struct {
	Type    string
	Message struct{ Usage any }
	Usage   any
	Index   int
	Block   struct {
		Type, ID, Name                  string
		Text, Thinking, Data, Signature string
		Input                           json.RawMessage
	} `json:"content_block"`
	Delta struct {
		Text, Thinking, Signature string
		PartialJSON               string `json:"partial_json"`
		StopReason                string `json:"stop_reason"`
	}
}

// An errorEvent is how the SDK reports an event of type error. Its own type for it is internal.
type errorEvent interface {
	error
	RawJSON() string
}

// A draft is a block that is still arriving.
type draft struct {
	block
	body strings.Builder // its text, thinking or input
}

// A reader gathers a reply from its events.
type reader struct {
	prose exchange.Prose
	// updates says that the text of thinking is for people to read.
	updates bool
	drafts  []*draft
	stop    string
	// ended says that the message has stopped, and for a reason.
	ended bool
	usage llm.Usage
}

// read returns a reply and its blocks once the stream has properly ended.
func read(resp *http.Response, onText func(string), updates bool) (llm.Reply, []block, error) {
	r := reader{prose: exchange.Prose{OnText: onText}, updates: updates}
	stream := ssestream.NewStream[json.RawMessage](ssestream.NewDecoder(resp), nil)
	for data := range stream.All() {
		if err := r.take(data); err != nil {
			return llm.Reply{}, nil, exchange.Broken(err)
		}
		if r.ended {
			return r.finish()
		}
	}
	if reported, ok := errors.AsType[errorEvent](stream.Err()); ok {
		return llm.Reply{}, nil, exchange.InStream([]byte(reported.RawJSON()))
	}
	return llm.Reply{}, nil, exchange.Broken(stream.Err())
}

// take ignores the events and deltas that it does not know, as the API asks. A
// field of the wrong shape is an error in the events that it does know, where
// it could leave out a part of a call.
func (r *reader) take(data json.RawMessage) error {
	var e event
	misshapen := json.Unmarshal(data, &e) // It reads the other fields all the same.
	switch e.Type {
	case "message_start":
		r.count(e.Message.Usage)
	case "message_delta":
		r.count(e.Usage)
		r.stop = cmp.Or(e.Delta.StopReason, r.stop)
	case "message_stop":
		r.ended = r.stop != ""
	case "content_block_start":
		b := e.Block
		d := &draft{block: block{Type: b.Type, ID: b.ID, Name: b.Name, Signature: b.Signature}}
		if b.Type == typeCall {
			d.Input = b.Input
		}
		r.drafts = append(r.drafts, d)
		r.write(len(r.drafts)-1, b.Text+b.Thinking+b.Data)
	case "content_block_delta":
		if e.Index < 0 || e.Index >= len(r.drafts) {
			return errors.New("a block went on that had not begun")
		}
		r.drafts[e.Index].Signature += e.Delta.Signature
		r.write(e.Index, e.Delta.Text+e.Delta.Thinking+e.Delta.PartialJSON)
	default:
		return nil
	}
	return misshapen
}

func (r *reader) write(index int, text string) {
	d := r.drafts[index]
	d.body.WriteString(text)
	switch {
	case d.Type == typeText:
		r.prose.Add(-1, text) // Neighbouring blocks of text may share a sentence.
	case d.Type == typeThinking && r.updates:
		r.prose.Add(index, text)
	}
}

// count takes running totals, of which an event may give only some. A gateway may
// write one as 12.0 or "12", and one that cannot be read is no reason to lose a reply.
func (r *reader) count(usage any) {
	totals, _ := usage.(map[string]any)
	for name, total := range map[string]*int{
		"input_tokens":                &r.usage.Input,
		"output_tokens":               &r.usage.Output,
		"cache_read_input_tokens":     &r.usage.CacheRead,
		"cache_creation_input_tokens": &r.usage.CacheWrite,
	} {
		if n, _ := strconv.ParseFloat(fmt.Sprint(totals[name]), 64); n > 0 {
			*total = int(min(n, math.MaxInt32))
		}
	}
}

func (r *reader) finish() (llm.Reply, []block, error) {
	reply := llm.Reply{Message: llm.Message{Text: r.prose.String()}, Usage: r.usage}
	switch r.stop {
	case "model_context_window_exceeded":
		return llm.Reply{}, nil, llm.ErrContextFull
	case "max_tokens":
		reply.Stop = llm.Cut
	case "refusal":
		reply.Stop = llm.Refused
	}
	var blocks []block
	for _, d := range r.drafts {
		d.Text = d.body.String()
		if d.Type == typeCall {
			reply.Calls = append(reply.Calls, llm.Call{ID: d.ID, Name: d.Name, Input: exchange.Input(cmp.Or(d.Text, string(d.Input)))})
		}
		blocks = append(blocks, d.block)
	}
	return reply, blocks, nil
}
