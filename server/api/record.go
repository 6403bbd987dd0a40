package api

import (
	"net/http"
	"strconv"

	"planroom/internal/history"
	"planroom/internal/session"
	"planroom/server/reply"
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
