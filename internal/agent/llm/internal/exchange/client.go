package exchange

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"time"

	"planroom/internal/agent/llm"
)

const (
	maxStream    = 128 << 20
	maxErrorBody = 64 << 10
)

var (
	errSilent  = errors.New("the model's provider sent nothing")
	errEndless = errors.New("the model's reply is larger than 128 MiB")
)

// A Client carries one attempt's request. It judges failures itself, since an
// SDK drops the headers and bodies that tell them apart.
type Client struct {
	alive func()
	abort context.CancelCauseFunc
}

// watch makes an attempt, and ends it if the endpoint falls silent.
func watch(ctx context.Context, silence time.Duration, attempt Attempt) (llm.Reply, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	timer := time.AfterFunc(silence, func() {
		abort(&transient{error: fmt.Errorf("%w for %s", errSilent, silence)})
	})
	defer timer.Stop()
	reply, err := attempt(ctx, &Client{alive: func() { timer.Reset(silence) }, abort: abort})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return reply, err
}

// NewRequest is [http.NewRequestWithContext] with an error that does not quote the address, which may hold a password.
func NewRequest(ctx context.Context, method, address string, body io.Reader) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, errors.New("the model's base URL is malformed")
	}
	return req, nil
}

// Bearer is a header with the key, or an empty one for an endpoint that needs none.
func Bearer(key string) http.Header {
	if key == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + key}}
}

// Do sends the request. A response that is not a stream is an error.
func (c *Client) Do(req *http.Request) (*http.Response, error) {
	resp, err := openStream(req)
	if err != nil {
		c.abort(err)
		return nil, err
	}
	c.alive()
	resp.Body = &watched{ReadCloser: resp.Body, client: c}
	return resp, nil
}

func send(req *http.Request) (*http.Response, error) {
	// A redirect would take the key and the conversation to another address.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, unreachable(req.URL.Host, err)
	}
	return resp, nil
}

// openStream returns a response only if it is a stream, and judges any other.
func openStream(req *http.Request) (*http.Response, error) {
	resp, err := send(req)
	if err != nil {
		return nil, err
	}
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if resp.StatusCode == http.StatusOK && kind != "text/html" && kind != "application/json" {
		return resp, nil
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody)) // The status says enough without it.
	if resp.StatusCode == http.StatusOK && parseFault(body).Message == "" {
		return nil, fmt.Errorf("%s answered with %s, not a stream: check the base URL", req.URL.Host, kind)
	}
	return nil, judge(resp.StatusCode, resp.Header, body)
}

// unreachable is transient, unless the cause is a certificate or a scheme, which no wait mends.
func unreachable(host string, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // Its URL may hold a secret.
	}
	err = fmt.Errorf("cannot reach the model at %s: %w", host, err)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		return err
	}
	return &transient{error: err}
}

// watched is a stream whose every byte, a keep-alive too, is a sign of life.
type watched struct {
	io.ReadCloser
	client *Client
	size   int
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	w.client.alive()
	if w.size += n; w.size > maxStream {
		w.client.abort(errEndless)
		return 0, errEndless
	}
	return n, err
}
