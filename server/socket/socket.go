// Package socket serves the WebSockets: a session's and the inbox's, each kind through a hub.
//
// A session's hub learns of each append from a hint on the store's bus. The hint carries
// the events if they total 4 KiB or less, and otherwise the hub reads them. Live events are
// rendered and framed once for each view: agents, API clients, and the pages of each role
// (render.go).
//
// Sockets of one credential on one session share one check of their access (session.go),
// and a person's inbox sockets share one reader of their lists (feed.go).
package socket

import (
	"context"
	"log/slog"
	"net/url"
	"strings"
	"sync"

	"planroom/hub"
	"planroom/internal/inbox"
	"planroom/internal/presence"
	"planroom/internal/roster"
	"planroom/internal/session"
	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/route"
)

// Regions renders the frames that bring a role's page up to date with a batch.
type Regions func(ctx context.Context, sessionID string, role planmode.Role, batch []planmode.Event) ([][]byte, error)

// Config holds what the sockets need.
type Config struct {
	Log       store.Log
	Sessions  *session.Service
	Inbox     *inbox.Inbox
	Runners   *roster.Roster
	Presence  *presence.Tracker
	Auth      *auth.Auth
	Regions   Regions
	PublicURL *url.URL
	Logger    *slog.Logger
}

// Sockets holds the open sockets.
type Sockets struct {
	cfg     Config
	hub     *hub.Hub
	inboxes *hub.Hub // its topics are people
	feeds   *feeds
}

// New returns sockets that hear of every commit. The caller must close them.
func New(cfg Config) *Sockets {
	s, origins := &Sockets{cfg: cfg}, []string{originPattern(cfg.PublicURL)}
	s.hub = hub.New(hub.Config{
		Source: source{cfg.Log}, Render: s.render, Follow: s.follow,
		OriginPatterns: origins, Logger: cfg.Logger,
	})
	s.inboxes = hub.New(hub.Config{Source: noLog{}, OriginPatterns: origins, Logger: cfg.Logger})
	s.feeds = &feeds{inbox: cfg.Inbox, runners: cfg.Runners, signal: s.inboxes.Signal, byUser: map[string]*feed{}}
	return s
}

// Routes returns the sockets' routes.
func (s *Sockets) Routes() []route.Route {
	return []route.Route{
		{Pattern: "GET " + wire.Prefix + "/sessions/{id}/ws", Guests: true, Held: true, Handler: s.watchSession},
		{Pattern: "POST " + wire.Prefix + "/sessions/{id}/presence", Guests: true, Handler: s.look},
		{Pattern: "GET " + wire.Prefix + "/inbox/ws", Held: true, Handler: s.watchInbox},
		{Pattern: "GET " + wire.Prefix + "/ws", Held: true, Handler: s.probe},
	}
}

// Count returns the number of open sockets.
func (s *Sockets) Count() int { return s.hub.Sockets() + s.inboxes.Sockets() }

// Close tells every client to reconnect. No request may still be on its way in.
func (s *Sockets) Close() {
	var closing sync.WaitGroup
	closing.Go(s.hub.Close)
	closing.Go(s.inboxes.Close)
	closing.Wait()
	s.feeds.running.Wait()
}

// originPattern admits the public origin, which a proxy may not pass on as Host.
// The brackets of an IPv6 address would otherwise be read as a pattern.
func originPattern(u *url.URL) string {
	return u.Scheme + "://" + strings.ReplaceAll(u.Host, "[", `\[`)
}
