// Package exchange is what the providers share: one watched HTTP request,
// judging how it failed, trying again, and tidying what goes each way.
package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"
	"unicode"

	"planroom/internal/agent/llm"
)

const (
	defaultAttempts = 8
	defaultBackoff  = time.Second
	defaultSilence  = 5 * time.Minute // A local model may read a long prompt for minutes.

	maxBackoff    = 30 * time.Second
	maxRetryAfter = 2 * time.Minute
	maxSilences   = 2
)

// An Attempt asks for a reply once, through the client.
type Attempt func(ctx context.Context, client *Client) (llm.Reply, error)

// Run makes attempts until one gives a reply or another would be no use.
func Run(ctx context.Context, cfg llm.Config, req llm.Request, attempt Attempt) (llm.Reply, error) {
	if err := checkConfig(cfg); err != nil {
		return llm.Reply{}, err
	}
	backoff := cmp.Or(cfg.Backoff, defaultBackoff)
	silences := 0
	for n := 1; ; n++ {
		reply, err := watch(ctx, cmp.Or(cfg.Silence, defaultSilence), attempt)
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return llm.Reply{}, ctx.Err()
		}
		if errors.Is(err, errSilent) {
			silences++
		}
		var passing *transient
		switch {
		case !errors.As(err, &passing):
		case passing.after > maxRetryAfter:
			err = fmt.Errorf("%w (try again in %s)", err, passing.after.Round(time.Second))
		case n >= cmp.Or(cfg.Attempts, defaultAttempts) || silences == maxSilences:
			err = fmt.Errorf("%w (tried %d times)", err, n)
		default:
			// Jitter keeps sessions that failed together from returning together.
			wait := max(passing.after, backoff-rand.N(backoff/4+1))
			backoff = min(2*backoff, maxBackoff)
			if req.OnRetry != nil {
				req.OnRetry(forPeople(err, cfg.Key), wait)
			}
			select {
			case <-time.After(wait):
				continue
			case <-ctx.Done():
				return llm.Reply{}, ctx.Err()
			}
		}
		return llm.Reply{}, forPeople(err, cfg.Key)
	}
}

// checkConfig refuses what cannot be sent, which would look like a network failure.
func checkConfig(cfg llm.Config) error {
	if strings.ContainsFunc(cfg.Key, unicode.IsControl) {
		return errors.New("the API key holds a line break or another control character")
	}
	if cfg.BaseURL == "" {
		return nil
	}
	if u, err := url.Parse(cfg.BaseURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("the model's base URL must begin with http:// or https:// and a host")
	}
	return nil
}

// A transient failure may pass, though not before the time given.
type transient struct {
	error
	after time.Duration
}

func (t *transient) Unwrap() error { return t.error }

// Broken reports a stream that ended early or made no sense, which is retried.
// The cause may be nil.
func Broken(cause error) error {
	if cause == nil {
		return &transient{error: errors.New("the model's reply broke off before its end")}
	}
	return &transient{error: fmt.Errorf("the model's reply broke off: %w", cause)}
}
