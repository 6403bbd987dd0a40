package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/sashabaranov/go-openai"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/internal/exchange"
)

// streamChat gets a reply through Chat Completions.
func (p *provider) streamChat(ctx context.Context, req llm.Request, onText func(string), q quirks) (llm.Reply, error) {
	body, err := json.Marshal(encodeChat(p.cfg.Model, req, q))
	if err != nil {
		return llm.Reply{}, err
	}
	return exchange.Run(ctx, p.cfg, req, func(ctx context.Context, client *exchange.Client) (llm.Reply, error) {
		stream, err := sdkClient(p.cfg, withBody{client, body}).CreateChatCompletionStream(ctx, sdk.ChatCompletionRequest{Model: p.cfg.Model})
		if errors.Is(err, sdk.ErrChatCompletionInvalidModel) {
			return llm.Reply{}, fmt.Errorf("%s is not a chat model", p.cfg.Model)
		}
		if err != nil {
			return llm.Reply{}, err
		}
		defer stream.Close() //nolint:errcheck // The reply is whole or has already failed.
		r := chatReader{prose: exchange.Prose{OnText: onText}}
		if err := r.read(stream); err != nil {
			return llm.Reply{}, err
		}
		return unlessOutOfRoom(r.reply(p.cfg.Model, req.Messages))
	})
}
