// Package routes gives tests the server's own route table, so that a test which
// must cover every route fails when one is added.
package routes

import (
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"testing"

	"planroom/internal/account"
	"planroom/internal/metrics"
	"planroom/internal/store/bolt"
	"planroom/internal/store/monitor"
	"planroom/server"
	"planroom/server/route"
)

// Checklist is the routes that a test has yet to cover. It is safe for concurrent use.
type Checklist struct {
	mux *http.ServeMux

	mu   sync.Mutex
	left map[string]route.Route
}

// New returns a checklist of every route. It builds a server to ask, which never listens.
func New(t testing.TB) *Checklist {
	t.Helper()
	db, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	cfg := server.Config{
		PublicURL: &url.URL{Scheme: "http", Host: "127.0.0.1"},
		Logger:    slog.New(slog.DiscardHandler),
		Metrics:   metrics.New("test"),
	}
	cfg.Store = monitor.New(db, cfg.Metrics, cfg.Logger)
	cfg.Accounts = account.New(cfg.Store)
	s, err := server.New(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	c := &Checklist{mux: http.NewServeMux(), left: map[string]route.Route{}}
	for _, rt := range s.Routes() {
		c.mux.Handle(rt.Pattern, rt.Handler)
		c.left[rt.Pattern] = rt
	}
	return c
}

// Tick marks the route that would answer a request, and reports whether there is one.
func (c *Checklist) Tick(method, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	_, pattern := c.mux.Handler(&http.Request{Method: method, URL: u})
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.left, pattern)
	return pattern != ""
}

// Left returns the routes that have no tick, in no order.
func (c *Checklist) Left() (left []route.Route) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, rt := range c.left {
		left = append(left, rt)
	}
	return left
}
