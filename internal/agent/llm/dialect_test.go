package llm_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/anthropic"
	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/agent/llm/openai"
)

// replay answers every request with the same lines, and passes on its body.
// A line of JSON is sent as an event's data.
func replay(t *testing.T, lines ...string) (llm.Config, <-chan string) {
	bodies := make(chan string, 8)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		w.Header().Set("Content-Type", "text/event-stream")
		for _, line := range lines {
			if strings.HasPrefix(line, "{") {
				line = "data: " + line
			}
			fmt.Fprint(w, line, "\r\n\r\n")
		}
	}))
	t.Cleanup(web.Close)
	return llm.Config{Model: "m", BaseURL: web.URL, Attempts: 1}, bodies
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func TestWhatCompatibleEndpointsWantBack(t *testing.T) {
	t.Parallel()
	const call = `"tool_calls":[{"index":0,"id":"functions.grep:0","function":{"name":"grep","arguments":"{}"}}]`
	for name, c := range map[string]struct{ stream, back []string }{
		"signed details in pieces, after keep-alives": {[]string{
			strings.Repeat(": PROCESSING\n\n", 400),
			delta(`"reasoning":"a","reasoning_details":[{"type":"reasoning.text","text":"a","signature":"","index":0,"format":"f"}]`),
			delta(`"reasoning":"b","reasoning_details":[{"type":"reasoning.text","text":"b","index":0}]`),
			delta(`"reasoning_details":[{"type":"reasoning.text","signature":"s","index":0},{"type":"reasoning.encrypted","data":"x"},{"type":"reasoning.encrypted","data":"y"}]`),
			delta(call),
		}, []string{`[{"format":"f","index":0,"signature":"s","text":"ab","type":"reasoning.text"},{"data":"x","type":"reasoning.encrypted"},{"data":"y",`}},
		"empty reasoning and the endpoint's own id": {
			[]string{delta(`"reasoning_content":""`), delta(call)},
			[]string{`"reasoning_content":""`, `"id":"functions.grep:0"`, `"tool_call_id":"functions.grep:0"`},
		},
		"whole calls at one index": {[]string{
			delta(`"content":null,"reasoning":"hm","tool_calls":[{"id":"a","function":{"name":"grep","arguments":"{\"n\":1}"},"extra_content":{"google":{"thought_signature":"s"}}}]`),
			delta(`"tool_calls":[{"id":"b","function":{"name":"grep","arguments":"{\"n\":2}"}}]`),
		}, []string{`"reasoning":"hm"`, `{\"n\":1}`, `{\"n\":2}`, `"tool_call_id":"b"`, `"extra_content":{"google":{"thought_signature":"s"}}`}},
	} {
		t.Run(name, func(t *testing.T) {
			end := `{"choices":[{"delta":{},"finish_reason":"stop","usage":{"prompt_tokens":10,"completion_tokens":2,"cached_tokens":7}}]}`
			cfg, bodies := replay(t, append(c.stream, end, "data: [DONE]")...)
			p, req := openai.New(cfg), hello()
			same(t, advance(t, p, &req).Usage, llm.Usage{Input: 3, Output: 2, CacheRead: 7})
			advance(t, p, &req)
			<-bodies
			holds(t, <-bodies, c.back...)
		})
	}
}

func TestARefusalInWordsIsARefusal(t *testing.T) {
	t.Parallel()
	cfg, _ := replay(t, delta(`"refusal":"No."`), `{"choices":[{"finish_reason":"stop"}]}`)
	reply := advance(t, openai.New(cfg), new(hello()))
	same(t, reply.Stop, llm.Refused)
	same(t, reply.Text, "No.")
}

func TestAStreamThatGoesWrongIsNoReply(t *testing.T) {
	t.Parallel()
	for want, last := range map[string]string{
		"before its end":   "data: [DONE]",
		"end of JSON":      `{"choices":[{"del`,
		"Upstream went":    `{"id":"1","error":{"code":502,"message":"Upstream went"},"choices":[{"finish_reason":"error"}]}`,
		"out of credit":    `{"error":{"code":"insufficient_quota","message":"Pay"}}`,
		"failing: HTTP 50": `{"choices":[{"finish_reason":"abort"}]}`,
	} {
		cfg, _ := replay(t, delta(`"content":"Half"`), last)
		holds(t, failure(t, llmtest.OpenAI, cfg).Error(), want)
	}
}

// named is an event of Anthropic's, which gives its type twice.
func named(kind, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}", kind, fields)
}

func stopFor(reason string) string {
	return named("message_delta", `,"delta":{"stop_reason":"`+reason+`"}`)
}

func TestAnthropicStreamsAtTheirEdges(t *testing.T) {
	t.Parallel()
	end := named("message_stop", "")

	cfg, _ := replay(t, stopFor("model_context_window_exceeded"), end)
	if err := failure(t, llmtest.Anthropic, cfg); !errors.Is(err, llm.ErrContextFull) {
		t.Errorf("got %v", err)
	}
	cfg, _ = replay(t, stopFor("end_turn"), named("error", `,"error":{"type":"authentication_error","message":"Revoked"}`), end)
	if err := failure(t, llmtest.Anthropic, cfg); !errors.Is(err, llm.ErrBadKey) {
		t.Errorf("got %v", err)
	}
	for _, lines := range [][]string{{stopFor("end_turn")}, {end}, {named("content_block_delta", `,"index":3`)}} {
		cfg, _ = replay(t, lines...)
		holds(t, failure(t, llmtest.Anthropic, cfg).Error(), "broke off")
	}

	cfg, bodies := replay(t, named("novelty", ""),
		named("content_block_start", `,"index":0,"content_block":{"type":"thinking","thinking":"","signature":""}`),
		named("content_block_delta", `,"index":0,"delta":{"type":"signature_delta","signature":"s"}`),
		named("content_block_start", `,"index":1,"content_block":{"type":"tool_use","id":"a","name":"grep","input":{"n":1}}`),
		stopFor("tool_use"), end)
	p, req := anthropic.New(cfg), hello()
	advance(t, p, &req)
	advance(t, p, &req)
	<-bodies
	holds(t, <-bodies, `"thinking":""`, `"signature":"s"`, `"input":{"n":1}`)
}

func TestOnlyAnUnknownAnthropicEventMayHaveAnyShape(t *testing.T) {
	t.Parallel()
	call := named("content_block_start", `,"index":0,"content_block":{"type":"tool_use","id":"a","name":"grep","input":{}}`)
	streamWith := func(kind string) llm.Config {
		odd := named(kind, `,"index":0,"delta":{"type":"input_json_delta","partial_json":{"pattern":"a"}}`)
		cfg, _ := replay(t, call, odd, stopFor("tool_use"), named("message_stop", ""))
		return cfg
	}
	same(t, advance(t, anthropic.New(streamWith("novelty")), new(hello())).Stop, llm.Tools)
	holds(t, failure(t, llmtest.Anthropic, streamWith("content_block_delta")).Error(), "broke off", "partial_json")
}

func TestAnOddCountOfTokensCostsNoAnthropicReply(t *testing.T) {
	t.Parallel()
	for count, want := range map[string]int{`12.0`: 12, `"12"`: 12, `2000000`: 2000000, `null`: 0, `{"total":12}`: 0, `"many"`: 0} {
		cfg, _ := replay(t,
			named("message_start", `,"message":{"usage":{"input_tokens":`+count+`,"cache_read_input_tokens":3}}`),
			named("content_block_start", `,"index":0,"content_block":{"type":"text","text":"Hello"}`),
			named("message_delta", `,"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":`+count+`}`),
			named("message_stop", ""))
		same(t, advance(t, anthropic.New(cfg), new(hello())).Usage, llm.Usage{Input: want, Output: want, CacheRead: 3})
	}
}

func TestAnthropicsCheckAndRepliesReachAGatewayAlike(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 3)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- strings.Join([]string{r.URL.String(), r.Header.Get("Authorization"), r.Header.Get("Anthropic-Version"), r.Header.Get("Content-Type")}, " ")
		fmt.Fprint(w, `{"id":"m"}`)
	}))
	defer gateway.Close()
	cfg := llm.Config{Model: "m", Key: "k", BaseURL: gateway.URL + "/claude/?from=console", Attempts: 1}
	if found, err := anthropic.Check(t.Context(), cfg); !found {
		t.Fatalf("not found: %v", err)
	}
	same(t, <-asked, "/claude/v1/models/m Bearer k 2026-10-21 ")
	holds(t, failure(t, llmtest.Anthropic, cfg).Error(), "broke off")
	same(t, <-asked, "/claude/v1/messages Bearer k 2026-10-21 application/json")
}
