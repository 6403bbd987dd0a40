// Package pages serves what a browser shows, and takes its forms.
//
// Every form works without scripts: it is posted, and answered with a redirect.
// Scripts post the same forms, and ask for JSON instead.
package pages

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"planroom/internal/account"
	"planroom/internal/bookmark"
	"planroom/internal/inbox"
	"planroom/internal/listen"
	"planroom/internal/roster"
	"planroom/internal/session"
	"planroom/internal/sharing"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/server/route"
	"planroom/static"
	"planroom/views"
)

// Config is what New needs.
type Config struct {
	Sessions *session.Service
	Sharing  *sharing.Service
	Inbox    *inbox.Inbox
	Runners  *roster.Roster
	Accounts *account.Accounts
	// Bookmarks holds which revisions each person has read.
	Bookmarks *bookmark.Bookmarks
	// SignInURL returns the address of the sign-in link with a secret.
	SignInURL func(secret string) string
	// PublicURL is the address that pages tell people to give the command line.
	PublicURL *url.URL
}

// Pages is safe for concurrent use.
type Pages struct {
	sessions *session.Service
	sharing  *sharing.Service
	inbox    *inbox.Inbox
	runners  *roster.Roster
	server   string
	onlyHere bool // no other device can open the server's links

	bookmarks *bookmark.Bookmarks
	accounts  *account.Accounts
	signInURL func(secret string) string
}

// New returns the pages.
func New(cfg Config) *Pages {
	return &Pages{
		sessions: cfg.Sessions, sharing: cfg.Sharing, inbox: cfg.Inbox, runners: cfg.Runners, server: cfg.PublicURL.String(),
		onlyHere: listen.OnlyHere(cfg.PublicURL.Hostname()),

		bookmarks: cfg.Bookmarks, accounts: cfg.Accounts, signInURL: cfg.SignInURL,
	}
}

// Routes returns the pages, their forms and the static files.
func (p *Pages) Routes() []route.Route {
	return slices.Concat(p.settingsRoutes(), p.peopleRoutes(), p.revisionRoutes(), p.diffRoutes(), p.stepRoutes(), p.mentionRoutes(), p.reviewerRoutes(), []route.Route{
		{Pattern: static.Pattern, Access: route.Open, Handler: static.Serve},

		{Pattern: "GET /{$}", Access: route.Page, Handler: page(p.home)},
		{Pattern: "GET " + workPath, Access: route.Page, Handler: page(p.workList)},
		{Pattern: "GET /new", Access: route.Page, Handler: page(p.startPage)},
		{Pattern: "GET /inbox", Access: route.Page, Handler: page(p.inboxPage)},
		{Pattern: "GET /sessions/{id}", Access: route.Page, Guests: true, Handler: page(p.session)},
		{Pattern: "GET /sessions/{id}/history", Access: route.Page, Guests: true, Handler: page(p.history)},
		{Pattern: "GET /sessions/{id}/surroundings", Access: route.Page, Guests: true, Handler: page(p.surroundings)},
		{Pattern: "GET /sessions/{id}/source", Access: route.Page, Guests: true, Handler: page(p.sourcePage)},
		{Pattern: "GET /sessions/{id}/manage", Access: route.Page, Handler: page(p.ownersPage(views.ManagePage))},
		{Pattern: "GET /sessions/{id}/delete", Access: route.Page, Handler: page(p.ownersPage(views.DeletePage))},
		{Pattern: "GET /sessions/{id}/transfer", Access: route.Page, Handler: page(p.transferPage)},
		{Pattern: "GET /search", Access: route.Page, Handler: page(p.search)},
		{Pattern: "GET /sessions/{id}/record/{plan}", Access: route.Page, Guests: true, Handler: page(p.recordPage)},
		{Pattern: "GET /sessions/{id}/pull-request", Access: route.Page, Guests: true, Handler: page(p.pullRequestPage)},
		{Pattern: "GET /sessions/{id}/record/{plan}/download", Access: route.Page, Guests: true, Handler: p.downloadRecord},

		{Pattern: "POST /sessions", Access: route.Page, Handler: submit(p.start)},
		{Pattern: "POST /example", Access: route.Page, Handler: submit(p.startExample)},
		{Pattern: "POST /sessions/{id}/message", Access: route.Page, Handler: submit(p.command(message))},
		{Pattern: "POST /sessions/{id}/rewrite", Access: route.Page, Handler: submit(p.command(rewrite))},
		{Pattern: "POST /sessions/{id}/respond", Access: route.Page, Guests: true, Urgent: true, Handler: submit(p.command(respond))},
		{Pattern: "POST /sessions/{id}/comment", Access: route.Page, Guests: true, Handler: submit(p.command(comment))},
		{Pattern: "POST /sessions/{id}/thread", Access: route.Page, Guests: true, Handler: submit(p.command(thread))},
		{Pattern: "POST /sessions/{id}/ask", Access: route.Page, Guests: true, Handler: submit(p.command(ask))},
		{Pattern: "POST /sessions/{id}/pause", Access: route.Page, Guests: true, Urgent: true, Handler: submit(p.command(pause))},
		{Pattern: "POST /sessions/{id}/disallow", Access: route.Page, Guests: true, Urgent: true, Handler: submit(p.command(disallow))},
		{Pattern: "POST /sessions/{id}/cancel", Access: route.Page, Guests: true, Urgent: true, Handler: submit(p.command(cancel))},
		{Pattern: "POST /sessions/{id}/rename", Access: route.Page, Handler: submit(p.command(renameSession))},
		{Pattern: "POST /sessions/{id}/archive", Access: route.Page, Handler: submit(p.command(archive))},
		{Pattern: "POST /sessions/{id}/unarchive", Access: route.Page, Handler: submit(p.command(unarchive))},
		{Pattern: "POST /sessions/{id}/transfer", Access: route.Page, Handler: submit(p.transfer)},
		{Pattern: "POST /sessions/{id}/delete", Access: route.Page, Handler: submit(p.deleteSession)},
	})
}

// page serves the component that build returns, or the reason why there is none.
func page(build func(*http.Request) (templ.Component, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		component, err := build(r)
		if err != nil && reply.Scripted(r) {
			reply.Error(w, r, err)
			return
		}
		if err != nil {
			refuse(w, r, err, views.Problem{Title: "This page cannot be shown", Back: "/"})
			return
		}
		render(w, r, http.StatusOK, component)
	}
}

func refuse(w http.ResponseWriter, r *http.Request, err error, problem views.Problem) {
	refusal := reply.Refusal(r, err)
	if reply.Outage(w, r, refusal) {
		return
	}
	// A posted form gets the problem page even if the session is closed to its sender, because that page gives back what was typed.
	if user := auth.Identity(r).User; session.IsClosed(err) && r.Method != http.MethodPost && user.ID != "" {
		render(w, r, http.StatusNotFound, views.ClosedSession(user.Label(), user.Email))
		return
	}
	problem.Message = refusal.Message
	render(w, r, reply.Status(refusal.Code), views.ProblemPage(problem))
}

// render buffers the page, since half a plan must not pass for a whole one.
func render(w http.ResponseWriter, r *http.Request, status int, component templ.Component) {
	var body bytes.Buffer
	if err := component.Render(r.Context(), &body); err != nil {
		http.Error(w, reply.Refusal(r, err).Message, http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // the client has gone
}
