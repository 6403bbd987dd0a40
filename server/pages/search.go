package pages

import (
	"net/http"

	"github.com/a-h/templ"

	"planroom/internal/history"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/views"
)

// searchLength is how many results a page shows.
const searchLength = 20

func (p *Pages) search(r *http.Request) (templ.Component, error) {
	frame, err := p.frame(r, "Search", "")
	if err != nil {
		return nil, err
	}
	address := r.URL.Query()
	q := history.QueryOf(address, searchLength)
	q.Cursor = address.Get("after")
	// Refreshing the sidebar must not run the search again.
	frame.Refresh = "/settings"

	view := views.Search{Frame: frame, Text: q.Text, Status: q.Status, Person: q.Person, Continued: q.Cursor != ""}
	view.Found, err = p.records().Search(r.Context(), auth.Caller(r), q)
	if planmode.CodeOf(err) == planmode.CodeInvalid {
		view.Problem, err = reply.Refusal(r, err).Message, nil
	}
	if view.NextCursor != "" {
		address.Set("after", view.NextCursor)
		view.More = "/search?" + address.Encode()
	}
	return views.SearchPage(view), err
}
