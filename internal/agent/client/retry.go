package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"planroom/internal/wire"
	"planroom/planmode"
)

// maxRetryAfter keeps a mistaken header from parking an agent for good.
const maxRetryAfter = 5 * time.Minute

// Outage is a failure that may pass: the server was not reached, or asked to be
// tried later. Only the methods that say they try once return it.
type Outage struct {
	cause      error
	retryAfter time.Duration
	// handover is a replica's goodbye, which is no news unless no other answers.
	handover bool
}

func (o *Outage) Error() string { return o.cause.Error() }

// IsOutage reports whether err is an [Outage].
func IsOutage(err error) bool {
	var outage *Outage
	return errors.As(err, &outage)
}

// IsUnready reports whether err is an [Outage] that the server itself declared, so that it is known to be running.
func IsUnready(err error) bool {
	outage, ok := errors.AsType[*Outage](err)
	return ok && planmode.CodeOf(outage.cause) == wire.CodeUnavailable
}

// passing reports whether a status says to try again later.
func passing(method string, status int) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	case http.StatusInternalServerError:
		// A fault must not end a wait or a lease. A write's own body may be its cause.
		return method == http.MethodGet || method == http.MethodPut
	}
	return false
}

// retryDuringOutage repeats attempt for as long as it ends in an [Outage].
func (c *Client) retryDuringOutage(ctx context.Context, attempt func(context.Context) error) error {
	if c.Patience > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, c.Patience, fmt.Errorf("%s does not answer", c.server))
		defer stop()
	}
	pauses := newPauses()
	for {
		err := attempt(ctx)
		outage, down := errors.AsType[*Outage](err)
		if !down {
			c.noteLink(nil)
			return err
		}
		if err := c.pause(ctx, outage, pauses); err != nil {
			return err
		}
	}
}

func newPauses() *backoff.ExponentialBackOff {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 100*time.Millisecond, 2*time.Second
	return pauses
}

// pause waits out an outage, and returns the context's cause if that ends first.
func (c *Client) pause(ctx context.Context, outage *Outage, pauses backoff.BackOff) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !outage.handover {
		c.noteLink(outage)
	}
	select {
	case <-time.After(max(pauses.NextBackOff(), outage.retryAfter)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
