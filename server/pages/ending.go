package pages

import (
	"context"

	"planroom/internal/session"
	"planroom/planmode"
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
