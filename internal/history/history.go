// Package history looks back: it tells the story of one plan, and searches the
// plans of many sessions.
//
// It only reads. It keeps no index, so a decision pays nothing for it, and a
// session of any age is found. In return each request has a bound on its work.
package history

import (
	"context"
	"slices"

	"planroom/internal/account"
	"planroom/internal/inbox"
	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Sessions is where records come from. Only Events authorises nobody.
type Sessions interface {
	Get(ctx context.Context, caller session.Caller, id string) (planmode.State, error)
	Facts(ctx context.Context, caller session.Caller, id string) ([]planmode.Fact, error)
	Diff(ctx context.Context, caller session.Caller, id string, q session.DiffQuery) (planmode.Diff, session.DiffQuery, error)
	Events(ctx context.Context, id string, page session.Page) ([]planmode.Event, bool, error)
}

// Lists suggest which sessions to search.
type Lists interface {
	Every(ctx context.Context, of planmode.Actor, after inbox.Place, limit int) ([]inbox.Place, bool, error)
}

// People have names.
type People interface {
	User(ctx context.Context, id string) (account.User, error)
}

// Service is safe for concurrent use.
type Service struct {
	Sessions Sessions
	Lists    Lists
	People   People
}

// Plan returns the record of one of a session's plans, which are numbered from 1.
func (s Service) Plan(ctx context.Context, caller session.Caller, id string, number int) (wire.Record, error) {
	state, plans, err := s.open(ctx, caller, id)
	if err != nil {
		return wire.Record{}, err
	}
	if number < 1 || number > len(plans) {
		return wire.Record{}, planmode.Refuse(planmode.CodeNotFound, "This session has no such plan. Its plans are numbered from 1, and it has %d.", len(plans))
	}
	story, err := s.readStory(ctx, state, plans[number-1])
	if err == nil {
		err = s.gather(ctx, caller, state, story)
	}
	return story.finish(), err
}

// PlanOrLatest is [Service.Plan], where zero picks the latest plan.
func (s Service) PlanOrLatest(ctx context.Context, caller session.Caller, id string, number int) (wire.Record, error) {
	state, err := s.Sessions.Get(ctx, caller, id)
	if err != nil {
		return wire.Record{}, err
	}
	if number == 0 && state.Plan != nil {
		number = state.Plan.Number
	}
	return s.Plan(ctx, caller, id, number)
}

// open returns a session that the caller may see, and the revisions of each of its plans.
func (s Service) open(ctx context.Context, caller session.Caller, id string) (planmode.State, [][]planmode.Fact, error) {
	state, err := s.Sessions.Get(ctx, caller, id)
	if err != nil || state.Plan == nil {
		return state, nil, err
	}
	facts, err := s.Sessions.Facts(ctx, caller, id)
	var plans [][]planmode.Fact
	// A revision that came after the state was read is left for the next request.
	for _, fact := range facts[:min(len(facts), state.Revisions)] {
		if fact.PlanNumber > len(plans) {
			plans = append(plans, nil)
		}
		plans[len(plans)-1] = append(plans[len(plans)-1], fact)
	}
	return state, plans, err
}

// readStory reads a plan's own stretch of the log.
func (s Service) readStory(ctx context.Context, state planmode.State, revisions []planmode.Fact) (*story, error) {
	story := newStory(revisions)
	err := s.feedPlan(ctx, state, story)
	story.SessionID, story.Title, story.Plans = state.ID, state.Title, state.Plan.Number
	if state.Runner != nil {
		story.RunnerKind = state.Runner.Kind
	}
	if story.Plan == state.Plan.Number {
		story.Stage = state.Stage()
	}
	if state.Plain != nil { // no step runs, so nobody chose how
		for i := range story.Timeline {
			story.Timeline[i].Execution = ""
		}
	}
	switch {
	case !story.Partial:
	case story.Plan == state.Plan.Number:
		story.Status, story.steps = standing(state.Plan), slices.Clone(state.Plan.Steps)
		if state.Plan.Unfinished() { // it may have been reopened, past what was read
			story.resume()
		}
	default:
		story.Status = wire.StandingUnknown
	}
	return story, err
}

func standing(plan *planmode.Plan) wire.Standing {
	if plan.External {
		return wire.DecidedOutside
	}
	return wire.Standing(plan.Status)
}
