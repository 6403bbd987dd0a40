// Package client speaks Planroom's public API as an agent.
//
// A request is repeated until it is answered or its context ends, so callers
// ride out restarts and outages without knowing. That is safe because every
// write either carries an id or changes nothing the second time. What the
// server refuses comes back as a [*planmode.Refusal].
package client

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Client reaches one server with one token. It is safe for concurrent use.
type Client struct {
	// OnLink, if set before the first request, is told why when the server stops
	// answering, and is given nil when it answers again.
	OnLink func(error)
	// Patience, if set before the first request, is how long each is repeated.
	Patience time.Duration

	server string
	token  string
	http   *http.Client
	down   atomic.Bool
}

// New returns a client of the server at the given URL. The token may be empty,
// for logging in.
func New(server, token string) (*Client, error) {
	server, err := ServerURL(server)
	if err != nil {
		return nil, err
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, errors.New("the token holds a line break or a control character; copy it again")
	}
	return &Client{server: server, token: token, http: &http.Client{
		// A token goes to its own server and nowhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Server returns the server's URL, as [ServerURL] spells it.
func (c *Client) Server() string { return c.server }

// ServerURL checks a server's URL, and returns it in the one spelling by which
// two can be compared.
func ServerURL(raw string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		if at := strings.LastIndexByte(raw, '@'); at >= 0 {
			raw = "…" + raw[at:] // without what may be a password
		}
		return "", fmt.Errorf("%q is not a server's URL; write it like https://planroom.example.com", raw)
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("a server's URL takes no user, query or fragment; give only its address")
	}
	usual := ":80"
	if u.Scheme == "https" {
		usual = ":443"
	}
	host := strings.TrimSuffix(strings.ToLower(u.Host), usual)
	return u.Scheme + "://" + host + strings.TrimRight(u.EscapedPath(), "/"), nil
}

// NewID returns an id for a call or a retry key, which no other has.
func NewID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()) }

// noteLink notes whether the server answered, and reports a change.
func (c *Client) noteLink(err error) {
	if down := err != nil; c.down.Swap(down) != down && c.OnLink != nil {
		c.OnLink(err)
	}
}

// IsUnfit reports whether the server refused a request for what it holds, which is
// invalid or too large. Sending the same again would be refused again.
func IsUnfit(err error) bool {
	code := planmode.CodeOf(err)
	return code == planmode.CodeInvalid || code == wire.CodeTooLarge
}
