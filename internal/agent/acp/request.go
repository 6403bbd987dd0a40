package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	// patience bounds every request but a prompt. A program that takes longer is ended.
	patience = 2 * time.Minute
	// authRequired is the protocol's error code for a missing login.
	authRequired = -32000
)

// requestPromptly sends a request that should be answered promptly.
func requestPromptly[T any](ctx context.Context, c *child, method string, params any) (T, error) {
	late := troublef("%s did not answer %s within %v. Check that --acp starts it in its ACP mode.", c.dialect.name, method, patience)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, late)
	defer cancel()
	return request[T](ctx, c, method, params)
}

// request sends a request, and explains its failure.
func request[T any](ctx context.Context, c *child, method string, params any) (T, error) {
	// Only the end of the process frees a write that it does not read.
	defer context.AfterFunc(ctx, func() { c.end(context.Cause(ctx)) })()
	result, err := sdk.SendRequest[T](c.conn, ctx, method, params)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case c.life.Err() != nil:
		return result, context.Cause(c.life)
	}
	return result, c.explain(err)
}

func (c *child) explain(err error) error {
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	said := refusal.Message
	var data struct{ Details, Error string }
	if json.Unmarshal(refusal.Data, &data) == nil && data.Details+data.Error != "" {
		said += ": " + cmp.Or(data.Details, data.Error)
	}
	if refusal.Code != authRequired {
		return c.reported(said)
	}
	how := "Sign in to it"
	if c.dialect.login != "" {
		how = fmt.Sprintf("Run %q and sign in", c.dialect.login)
	}
	return troublef("%s needs a login. %s on the runner's machine, then send another message. It said: %.500s",
		c.dialect.name, how, redact(said, os.Environ()))
}

func (c *child) reported(said string) error {
	return troublef("%s reported an error: %.1000s", c.dialect.name, redact(strings.TrimSpace(said), os.Environ()))
}
