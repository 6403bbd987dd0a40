package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"planroom/internal/retryafter"
	"planroom/internal/wire"
)

const (
	// patience is how long the server may take, beyond any wait asked of it.
	patience = 30 * time.Second
	// hold is the wait asked of a long poll: less than proxies commonly allow.
	hold = 25 * time.Second
	// maxReply is above the largest session, with every waiting call at its limit.
	maxReply = 64 << 20
)

// request is one use of the API.
type request struct {
	method, path string
	query        url.Values
	body         any
	generation   uint64
	// wait is how long the server may hold the request.
	wait time.Duration
	// outsideAPI leaves the API's prefix off the path.
	outsideAPI bool
}

// fetch repeats r until the server answers, and decodes the reply.
func fetch[T any](ctx context.Context, c *Client, r request) (T, error) {
	var reply T
	err := c.retryDuringOutage(ctx, func(ctx context.Context) error { return c.sendOnce(ctx, r, &reply) })
	return reply, err
}

// sendOnce sends r once. A reply without a body, or with status 202, leaves reply as it is.
func (c *Client) sendOnce(ctx context.Context, r request, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, r.wait+patience)
	defer cancel()
	req, err := c.build(ctx, r)
	if err != nil {
		return err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return c.unreachable(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	switch {
	case err != nil:
		return c.unreachable(err)
	case resp.StatusCode >= http.StatusMultipleChoices:
		return c.failure(r.method, resp, body)
	case reply == nil, resp.StatusCode == http.StatusAccepted, resp.StatusCode == http.StatusNoContent:
		return nil
	}
	if err := json.Unmarshal(body, reply); err != nil {
		return fmt.Errorf("%s does not answer as Planroom does; check the URL: %w", c.server, err)
	}
	return nil
}

func (c *Client) build(ctx context.Context, r request) (*http.Request, error) {
	var body bytes.Buffer
	if r.body != nil {
		if err := json.NewEncoder(&body).Encode(r.body); err != nil {
			return nil, fmt.Errorf("encode request: %w", err)
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, c.url(r), &body)
	if err != nil {
		return nil, fmt.Errorf("build request: %w", err)
	}
	req.Header = c.header()
	if r.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.generation != 0 {
		req.Header.Set(wire.GenerationHeader, decimal(r.generation))
	}
	return req, nil
}

func (c *Client) url(r request) string {
	if r.outsideAPI {
		return c.server + r.path
	}
	query := url.Values{}
	for name := range r.query {
		if value := r.query.Get(name); value != "" {
			query.Set(name, value)
		}
	}
	if r.wait > 0 {
		query.Set("wait", strconv.Itoa(int(r.wait.Seconds())))
	}
	if len(query) == 0 {
		return c.server + wire.Prefix + r.path
	}
	return c.server + wire.Prefix + r.path + "?" + query.Encode()
}

func (c *Client) header() http.Header {
	header := http.Header{}
	if c.token != "" {
		header.Set("Authorization", "Bearer "+c.token)
	}
	return header
}

// failure explains a reply that is not a success.
func (c *Client) failure(method string, resp *http.Response, body []byte) error {
	var reply wire.Error
	var err error = &reply.Error
	if json.Unmarshal(body, &reply) != nil || reply.Error.Code == "" {
		err = fmt.Errorf("%s answered %d %s", c.server, resp.StatusCode, http.StatusText(resp.StatusCode))
		if to := resp.Header.Get("Location"); to != "" {
			err = fmt.Errorf("%w, pointing to %q; give the server's final URL", err, to)
		}
	}
	if passing(method, resp.StatusCode) {
		return &Outage{cause: err, retryAfter: min(retryafter.Wait(resp.Header), maxRetryAfter)}
	}
	return err
}

func (c *Client) unreachable(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the route, which says nothing here
	}
	return &Outage{cause: fmt.Errorf("cannot reach %s: %w", c.server, err)}
}

func decimal(n uint64) string { return strconv.FormatUint(n, 10) }
