package api

import (
	"io"
	"net/http"
	"strconv"

	"planroom/internal/history"
	"planroom/internal/session"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/views"
)

const (
	usualHits = 20
	mostHits  = 100
)

func (a *API) records() history.Service {
	return history.Service{Sessions: a.Sessions, Lists: a.Inbox, People: a.Accounts}
}

func (a *API) search(r *http.Request, caller session.Caller) (any, error) {
	limit, err := reply.Limit(r, usualHits, mostHits)
	if err != nil {
		return nil, err
	}
	return a.records().Search(r.Context(), caller, history.QueryOf(r.URL.Query(), limit))
}

func (a *API) planRecord(r *http.Request, caller session.Caller) (any, error) {
	number, _ := strconv.Atoi(r.PathValue("plan")) // what is not a number names no plan
	return a.records().Plan(r.Context(), caller, r.PathValue("id"), number)
}

func (a *API) pullRequest(r *http.Request) (views.PullRequest, error) {
	query, err := reply.DiffQuery(r)
	if err != nil {
		return views.PullRequest{}, err
	}
	told, err := a.records().PlanOrLatest(r.Context(), auth.Caller(r), r.PathValue("id"), query.Plan)
	if err != nil {
		return views.PullRequest{}, err
	}
	return views.Record{Record: told}.PullRequest(a.PublicURL.String())
}

func (a *API) downloadPullRequest(w http.ResponseWriter, r *http.Request) {
	text, err := a.pullRequest(r)
	if err != nil {
		reply.Error(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="pull-request.md"`)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, text.Body) // a reader who has gone cannot be told
}
