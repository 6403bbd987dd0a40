package pages

import (
	"cmp"
	"net/http"

	"github.com/a-h/templ"

	"planroom/internal/plandiff"
	"planroom/internal/session"
	"planroom/planmode"
	"planroom/server/reply"
	"planroom/server/route"
	"planroom/views"
)

func (p *Pages) revisionRoutes() []route.Route {
	return []route.Route{
		{Pattern: "GET /sessions/{id}/revisions", Access: route.Page, Guests: true, Handler: page(p.revisionsPage)},
		{Pattern: "GET /sessions/{id}/changes", Access: route.Page, Guests: true, Handler: page(p.changesPage)},
		{Pattern: "POST /sessions/{id}/read", Access: route.Page, Guests: true, Handler: submit(p.readLive)},
		{Pattern: "POST /sessions/{id}/preview", Access: route.Page, Handler: page(p.preview)},
	}
}

// revisionsPerPage bounds what a page of the history reads.
const revisionsPerPage = 20

// revisionsPage lists the revisions around the one that the address names, and opens its text.
func (p *Pages) revisionsPage(r *http.Request) (templ.Component, error) {
	page, revisions, err := p.revisions(r)
	if err != nil {
		return nil, err
	}
	opened, openedErr := reply.Number(r, "revision")
	until, untilErr := reply.Number(r, "until")
	if err := cmp.Or(openedErr, untilErr); err != nil {
		return nil, err
	}
	v := views.RevisionList{Revisions: page, Opened: int(opened)}
	newest := cmp.Or(int(until), revisions.Latest)
	if v.Opened != 0 && (v.Opened > newest || v.Opened <= newest-revisionsPerPage) {
		newest = v.Opened
	}
	for n := newest; len(v.Facts) < revisionsPerPage && (n > 0 || n == newest); n-- {
		fact, err := revisions.Fact(r.Context(), n)
		if err != nil {
			return nil, err
		}
		if fact.Steps = nil; n != v.Opened {
			fact.Plan = ""
		}
		v.Facts = append(v.Facts, fact)
	}
	return views.RevisionsPage(v), nil
}

// revisions returns those of the plan that the address names, or else of the latest.
func (p *Pages) revisions(r *http.Request) (views.Revisions, session.Revisions, error) {
	page, pageErr := p.sessionPage(r)
	asked, numberErr := reply.Number(r, "plan")
	if err := cmp.Or(pageErr, numberErr); err != nil {
		return views.Revisions{}, session.Revisions{}, err
	}
	page.Frame.Title = "History · " + page.Frame.Title
	revisions, err := p.sessions.Revisions(r.Context(), page.State, int(asked))
	return views.Revisions{SessionPage: page, Plan: revisions.Plan, Latest: revisions.Latest}, revisions, err
}

func (p *Pages) changesPage(r *http.Request) (templ.Component, error) {
	page, revisions, err := p.revisions(r)
	if err != nil {
		return nil, err
	}
	v := views.Changes{Revisions: page, Source: r.URL.Query().Get("view") == "source"}
	if v.To, err = namedRevision(r, "to", revisions, revisions.Latest); err != nil {
		return nil, err
	}
	lastRead, err := p.lastRead(r, revisions, v.To.Revision)
	if err != nil {
		return nil, err
	}
	if v.From, err = namedRevision(r, "from", revisions, cmp.Or(lastRead, v.To.Revision-1, 1)); err != nil {
		return nil, err
	}
	v.LastRead, v.Steps = v.From.Revision == lastRead, plandiff.Steps(v.From.Steps, v.To.Steps)

	if !v.Source {
		if v.Text, err = plandiff.Rendered(v.From.Plan, v.To.Plan); err != nil {
			return nil, err
		}
		// Two texts that differ are never shown as the same.
		v.ReadsAlike = !v.Text.Differs() && v.From.Plan != v.To.Plan
	}
	if v.Source = v.Source || v.ReadsAlike; v.Source {
		v.Text, err = plandiff.Source(v.From.Plan, v.To.Plan)
	}
	p.noteRead(r, v.To.PlanNumber, v.To.Revision)
	return views.ChangesPage(v), err
}

// namedRevision returns the revision that a parameter of the address names, or else the usual one.
func namedRevision(r *http.Request, parameter string, revisions session.Revisions, usual int) (planmode.Fact, error) {
	asked, err := reply.Number(r, parameter)
	if err != nil {
		return planmode.Fact{}, err
	}
	return revisions.Fact(r.Context(), cmp.Or(int(asked), usual))
}
