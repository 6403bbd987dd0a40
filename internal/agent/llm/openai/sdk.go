package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"strings"

	sdk "github.com/sashabaranov/go-openai"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

func sdkConfig(cfg llm.Config) sdk.ClientConfig {
	config := sdk.DefaultConfig(cfg.Key)
	config.BaseURL = cmp.Or(strings.TrimRight(cfg.BaseURL, "/"), config.BaseURL)
	config.EmptyMessagesLimit = math.MaxUint // Keep-alives count as empty.
	return config
}

func sdkClient(cfg llm.Config, through sdk.HTTPDoer) *sdk.Client {
	config := sdkConfig(cfg)
	config.HTTPClient = through
	return sdk.NewClientWithConfig(config)
}

// nextEvent returns the data of a stream's next event, or nil at its end. The
// SDK reports [DONE] and a closed connection alike, so the end proves nothing.
func nextEvent(stream interface{ RecvRaw() ([]byte, error) }) ([]byte, error) {
	for {
		data, err := stream.RecvRaw()
		if reported, ok := errors.AsType[*sdk.APIError](err); ok {
			body, _ := json.Marshal(reported) // It came from JSON.
			return nil, exchange.InStream(body)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil, nil
		case err != nil || data == nil: // Both are nil after an error that the SDK could not parse.
			return nil, exchange.Broken(err)
		case len(data) > 0:
			return data, nil
		}
	}
}

// withBody replaces the body of the SDK's request. The SDK's own type has no
// room for what compatible endpoints want back, and refuses tools for some
// models' names, which a gateway may take.
type withBody struct {
	client *exchange.Client
	body   []byte
}

func (w withBody) Do(req *http.Request) (*http.Response, error) {
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(w.body)), nil }
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(w.body)), int64(len(w.body))
	return w.client.Do(req)
}
