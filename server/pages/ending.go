package pages

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"planroom/internal/session"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/views"
)

// outcome returns the diff of the session's plan, if that has ended. Like sessionView, it reads as the server.
func (p *Pages) outcome(ctx context.Context, view views.Session) (*planmode.Diff, error) {
	if !view.Ended() {
		return nil, nil
	}
	diff, _, err := p.sessions.Diff(ctx, session.Caller{Actor: planmode.Server()}, view.State.ID, session.DiffQuery{Plan: view.State.Plan.Number})
	return &diff, err
}

// changesOutcome reports whether an event may end a plan or change its diff. For no other is the diff read.
func changesOutcome(e planmode.Event) bool {
	return e.Name == planmode.EventPlanProgress || e.Name == planmode.EventEvidenceReported || e.Name == planmode.EventStepUndone
}

// pullRequestPage is apart from the session's, since it reads the plan's whole log.
func (p *Pages) pullRequestPage(r *http.Request) (templ.Component, error) {
	query, err := reply.DiffQuery(r)
	if err != nil {
		return nil, err
	}
	state, frame, err := p.open(r)
	if err != nil {
		return nil, err
	}
	told, err := p.records().PlanOrLatest(r.Context(), auth.Caller(r), state.ID, query.Plan)
	if err != nil {
		return nil, err
	}
	frame.Title = "Pull-request text · " + frame.Title
	record := views.Record{Record: told}
	text, err := record.PullRequest(p.server)
	return views.PullRequestPage(frame, record, text), err
}
