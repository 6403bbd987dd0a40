package pages

import (
	"cmp"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/views"
)

func (p *Pages) sourcePage(r *http.Request) (templ.Component, error) {
	state, frame, err := p.open(r)
	query, queryErr := reply.SourceQuery(r)
	first, last, linesErr := linesOf(r.URL.Query().Get("lines"))
	if err := cmp.Or(err, queryErr, linesErr); err != nil {
		return nil, err
	}
	source, err := p.sessions.Source(r.Context(), auth.Caller(r), state.ID, query)
	frame.Title = path.Base(source.Path) + " · " + frame.Title
	return views.SourcePage(views.Source{
		Frame: frame, State: state, Plan: source.Plan, Revision: source.Revision,
		Path: source.Path, Text: source.Text, Files: source.Files, First: first, Last: last,
	}), err
}

// linesOf reads "88" or "64-118". No text gives zeros.
func linesOf(text string) (first, last int, err error) {
	if text == "" {
		return 0, 0, nil
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, fromErr := strconv.Atoi(from)
	last, toErr := strconv.Atoi(to)
	if cmp.Or(fromErr, toErr) != nil || first < 1 || last < first {
		return 0, 0, planmode.Refuse(planmode.CodeInvalid, "lines must be a line's number, such as 88, or a range, such as 64-118.")
	}
	return first, last, nil
}
