package exchange

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"planroom/internal/agent/llm"
)

func TestFailuresAreJudgedByTheirWords(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   error
		retry  bool
	}{
		{400, `{"error":{"message":"Your request exceeded model token limit : 8192"}}`, llm.ErrContextFull, false},
		{400, `{"object":"error","message":"This model's maximum context length is 4096 tokens","code":400}`, llm.ErrContextFull, false},
		{400, `{"error":{"message":"Provider returned error","metadata":{"raw":"prompt is too long"}}}`, llm.ErrContextFull, false},
		{429, `{"error":{"message":"Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 42389.","code":"rate_limit_exceeded"}}`, llm.ErrContextFull, false},
		{429, `{"error":{"message":"Rate limit reached for gpt-4o on tokens per min (TPM)","code":"rate_limit_exceeded"}}`, nil, true},
		{400, `[{"error":{"code":400,"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]`, llm.ErrContextFull, false},
		{400, `{"error":{"message":"the prompt is longer than the context length currently available to the model"}}`, llm.ErrContextFull, false},
		{400, `{"error":"The model is loaded with context length of only 4096 tokens"}`, llm.ErrContextFull, false},
		{400, `[{"error":{"code":400,"message":"API key not valid. Please pass a valid API key.","details":[{}]}}]`, llm.ErrBadKey, false},
		{400, `[]`, nil, false},
		{200, `{"code":"invalid_prompt"}`, nil, false},
		{413, `<html>`, llm.ErrContextFull, false},
		{404, `{"error":"model 'x' not found"}`, llm.ErrUnknownModel, false},
		{429, `{"error":{"type":"exceeded_current_quota_error"}}`, llm.ErrQuota, false},
		{400, `{"error":{"message":"You have reached your specified API usage limits."}}`, llm.ErrQuota, false},
		{402, ``, llm.ErrQuota, false},
		{403, `{"error":{"message":"Region not supported"}}`, nil, false},
		{200, `{"error":{"type":"invalid_request_error"}}`, nil, false},
		{200, `{"error":{"code":429}}`, nil, true},
		{429, `{"error":{"type":"engine_overloaded_error"}}`, nil, true},
		{408, ``, nil, true},
		{502, `<html>`, nil, true},
	} {
		err := judge(c.status, nil, []byte(c.body))
		if _, retry := errors.AsType[*transient](err); retry != c.retry || c.want != nil && !errors.Is(err, c.want) {
			t.Errorf("%d %s: got %q, retry %t", c.status, c.body, err, retry)
		}
	}
}

// slow is an endless stream that gives a buffer a minute.
type slow struct{}

func (slow) Read(p []byte) (int, error) {
	<-time.After(time.Minute)
	return len(p), nil
}

func TestALiveStreamEndsAtItsSizeAndNotByTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := Run(t.Context(), llm.Config{}, llm.Request{}, func(_ context.Context, client *Client) (llm.Reply, error) {
			_, err := io.CopyN(io.Discard, &watched{ReadCloser: io.NopCloser(slow{}), client: client}, 2*maxStream)
			return llm.Reply{}, Broken(err)
		})
		if !errors.Is(err, errEndless) {
			t.Errorf("got %v", err)
		}
	})
}
