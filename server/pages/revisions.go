package pages

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"planroom/internal/plandiff"
	"planroom/planmode"
	"planroom/server/auth"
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

func (p *Pages) revisionsPage(r *http.Request) (templ.Component, error) {
	v, err := p.revisions(r)
	return views.RevisionsPage(v), err
}

// revisions returns those of the plan that the address names, or else of the latest.
func (p *Pages) revisions(r *http.Request) (views.Revisions, error) {
	state, frame, err := p.open(r)
	if err != nil {
		return views.Revisions{}, err
	}
	if state.Plan == nil {
		return views.Revisions{}, planmode.Refuse(planmode.CodeNotFound, "This session has no plan yet.")
	}
	asked, numberErr := reply.Number(r, "plan")
	facts, err := p.sessions.Facts(r.Context(), auth.Caller(r), state.ID)
	if err := cmp.Or(numberErr, err); err != nil {
		return views.Revisions{}, err
	}
	plan := cmp.Or(int(asked), state.Plan.Number)
	if facts = slices.DeleteFunc(facts, func(f planmode.Fact) bool { return f.PlanNumber != plan }); len(facts) == 0 {
		return views.Revisions{}, planmode.Refuse(planmode.CodeNotFound, "This session has no plan %d.", plan)
	}
	return views.Revisions{Frame: frame, State: state, Facts: facts}, nil
}

func (p *Pages) changesPage(r *http.Request) (templ.Component, error) {
	revisions, err := p.revisions(r)
	if err != nil {
		return nil, err
	}
	v, facts := views.Changes{Revisions: revisions, Source: r.URL.Query().Get("view") == "source"}, revisions.Facts
	if v.To, err = namedRevision(r, "to", facts, facts[len(facts)-1].Revision); err != nil {
		return nil, err
	}
	lastRead, err := p.lastRead(r, facts, v.To)
	if err != nil {
		return nil, err
	}
	if v.From, err = namedRevision(r, "from", facts, cmp.Or(lastRead, v.To.Revision-1, 1)); err != nil {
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
func namedRevision(r *http.Request, parameter string, facts []planmode.Fact, usual int) (planmode.Fact, error) {
	asked, err := reply.Number(r, parameter)
	if err != nil {
		return planmode.Fact{}, err
	}
	revision := cmp.Or(int(asked), usual)
	i := slices.IndexFunc(facts, func(f planmode.Fact) bool { return f.Revision == revision })
	if i < 0 {
		return planmode.Fact{}, planmode.Refuse(planmode.CodeNotFound, "This plan has no revision %d. Its latest is %d.", revision, facts[len(facts)-1].Revision)
	}
	return facts[i], nil
}
