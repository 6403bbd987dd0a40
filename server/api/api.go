// Package api serves the JSON API for sessions and runners. It only translates:
// who may do what is decided by the packages that it calls.
package api

import (
	"net/http"
	"net/url"
	"slices"

	"planroom/internal/account"
	"planroom/internal/inbox"
	"planroom/internal/reviews"
	"planroom/internal/roster"
	"planroom/internal/session"
	"planroom/internal/sharing"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/server/route"
)

// API holds what the handlers need.
type API struct {
	Accounts  *account.Accounts
	Sessions  *session.Service
	Inbox     *inbox.Inbox
	Runners   *roster.Roster
	Sharing   *sharing.Service
	Reviews   *reviews.Service
	PublicURL *url.URL
}

// Routes returns the API's routes.
func (a *API) Routes() []route.Route {
	const sessions, runners = wire.Prefix + "/sessions", wire.Prefix + "/runners"
	return slices.Concat(a.sharingRoutes(), a.commentRoutes(), a.questionRoutes(), a.evidenceRoutes(), a.sourceRoutes(), a.stepRoutes(), a.reviewRoutes(), a.reviewerRoutes(), []route.Route{
		{Pattern: "POST " + sessions, Handler: serve(http.StatusCreated, a.createSession)},
		{Pattern: "GET " + sessions, Handler: ok(a.listSessions)},
		{Pattern: "GET " + sessions + "/{id}", Guests: true, Handler: ok(a.getSession)},
		{Pattern: "PATCH " + sessions + "/{id}", Handler: ok(sessionCommand[planmode.Rename](a))},
		{Pattern: "DELETE " + sessions + "/{id}", Handler: a.deleteSession},
		{Pattern: "POST " + sessions + "/{id}/archive", Handler: ok(sessionCommand[planmode.Archive](a))},
		{Pattern: "POST " + sessions + "/{id}/unarchive", Handler: ok(sessionCommand[planmode.Unarchive](a))},

		{Pattern: "POST " + sessions + "/{id}/messages", Handler: ok(sessionCommand[planmode.SendMessage](a))},
		{Pattern: "POST " + sessions + "/{id}/pause", Guests: true, Urgent: true, Handler: ok(sessionCommand[planmode.Pause](a))},
		{Pattern: "POST " + sessions + "/{id}/cancel", Guests: true, Urgent: true, Handler: ok(sessionCommand[planmode.Cancel](a))},
		{Pattern: "POST " + sessions + "/{id}/interrupt", Guests: true, Urgent: true, Handler: ok(sessionCommand[planmode.Interrupt](a))},
		{Pattern: "POST " + sessions + "/{id}/activity", Handler: ok(command[planmode.PostActivity](a, theHead))},
		{Pattern: "POST " + sessions + "/{id}/calls", Handler: ok(command[planmode.MakeCall](a, theCall))},
		{Pattern: "POST " + sessions + "/{id}/responses", Guests: true, Urgent: true, Handler: ok(command[planmode.Respond](a, theCall))},
		{Pattern: "GET " + sessions + "/{id}/calls/{call}", Guests: true, Held: true, Handler: ok(a.awaitCall)},
		{Pattern: "DELETE " + sessions + "/{id}/calls/{call}", Handler: ok(a.withdrawCall)},
		{Pattern: "POST " + sessions + "/{id}/external", Handler: ok(command[planmode.ReportExternal](a, theCall))},

		{Pattern: "GET " + sessions + "/{id}/transcript", Guests: true, Handler: ok(a.transcript)},
		{Pattern: "GET " + sessions + "/{id}/transcript/plan", Guests: true, Handler: ok(a.planFacts)},
		{Pattern: "GET /sessions/{id}/transcript/plan", Guests: true, Handler: ok(a.planFacts)},
		{Pattern: "GET " + sessions + "/{id}/record/{plan}", Guests: true, Handler: ok(a.planRecord)},
		{Pattern: "GET " + wire.Prefix + "/search", Handler: ok(a.search)},

		{Pattern: "GET " + wire.Prefix + "/inbox", Handler: ok(a.listWaiting)},

		{Pattern: "GET " + runners, Handler: ok(a.listRunners)},
		{Pattern: "POST " + runners, Handler: ok(a.register)},
		{Pattern: "PUT " + runners + "/{id}/leases/{lease}", Urgent: true, Handler: ok(a.renew)},
		{Pattern: "DELETE " + runners + "/{id}/leases/{lease}", Handler: ok(a.release)},
		{Pattern: "GET " + runners + "/{id}/work", Held: true, Handler: ok(a.awaitWork)},
		{Pattern: "POST " + sessions + "/{id}/claim", Handler: ok(a.claim)},
	})
}

// handler returns the body of a successful reply.
type handler func(r *http.Request, caller session.Caller) (any, error)

func ok(h handler) http.HandlerFunc { return serve(http.StatusOK, h) }

func serve(status int, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// brief is checked before the handler runs, so that a request which is refused for it has changed nothing.
		if brief := r.URL.Query().Get("brief"); brief != "" && brief != "true" && brief != "false" {
			reply.Error(w, r, planmode.Refuse(planmode.CodeInvalid, "brief must be true or false."))
			return
		}
		body, err := h(r, auth.Caller(r))
		if err != nil {
			reply.Error(w, r, err)
			return
		}
		reply.JSON(w, status, body)
	}
}

// command handles a route whose body is a command of the rules.
func command[C planmode.Command](a *API, result func(planmode.Outcome) any) handler {
	return func(r *http.Request, caller session.Caller) (any, error) {
		outcome, err := do[C](a, r, caller)
		return result(outcome), err
	}
}

// sessionCommand is [command] for a route that replies with the session.
func sessionCommand[C planmode.Command](a *API) handler {
	return func(r *http.Request, caller session.Caller) (any, error) {
		outcome, err := do[C](a, r, caller)
		if err != nil {
			return nil, err
		}
		return a.sessionOf(r, outcome.State)
	}
}

func do[C planmode.Command](a *API, r *http.Request, caller session.Caller) (planmode.Outcome, error) {
	var c C
	if err := reply.Decode(r, &c); err != nil {
		return planmode.Outcome{}, err
	}
	return a.Sessions.Do(r.Context(), caller, r.PathValue("id"), c)
}

func theCall(o planmode.Outcome) any { return o.Call }
func theHead(o planmode.Outcome) any { return wire.Posted{Seq: o.State.Seq} }
