package api

import (
	"io"
	"net/http"

	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/server/route"
)

// sourceRoutes take in the files that a plan names, and give them back to reviewers.
func (a *API) sourceRoutes() []route.Route {
	const source = wire.Prefix + "/sessions/{id}/source"
	return []route.Route{
		{Pattern: "POST " + source, Handler: ok(command[planmode.AttachFiles](a, theHead))},
		{Pattern: "GET " + source, Guests: true, Handler: a.readSource},
	}
}

// readSource sends every file as plain text, so that no browser runs one as a page or a script.
func (a *API) readSource(w http.ResponseWriter, r *http.Request) {
	var source session.Source
	query, err := reply.SourceQuery(r)
	if err == nil {
		source, err = a.Sessions.Source(r.Context(), auth.Caller(r), r.PathValue("id"), query)
	}
	if err != nil {
		reply.Error(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, source.Text) // a reader who has gone cannot be told
}
