package history

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"planroom/internal/session"
	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	// searchBudget is the work after which a search takes up no further plan.
	searchBudget = 32 << 20
	// sessionCost is charged for each session, so that the budget covers 512 at most.
	sessionCost = searchBudget / 512
	listPage    = 64
)

// search is one request.
type search struct {
	Service
	caller session.Caller
	query  Query
	terms  []string
	person string
	names  map[string]string

	at    position
	spent int
	hits  []wire.Hit
}

// Search returns the matching plans that the caller may see, from the most
// recently active session backwards.
//
// It reads titles and plans, but not messages or comments. Part of a word matches. A later page can
// miss a session that has become active since the first.
func (s Service) Search(ctx context.Context, caller session.Caller, q Query) (wire.Found, error) {
	if err := q.check(); err != nil {
		return wire.Found{}, err
	}
	at, err := positionOf(q.Cursor)
	if err != nil {
		return wire.Found{}, err
	}
	r := search{
		Service: s, caller: caller, query: q, terms: q.terms(), person: fold(q.Person),
		names: map[string]string{}, at: at, hits: []wire.Hit{},
	}
	more, err := r.run(ctx)
	found := wire.Found{Results: r.hits}
	if more {
		found.NextCursor, found.Incomplete = r.at.cursor(), len(r.hits) < q.Limit
	}
	return found, err
}

func (r *search) done() bool { return len(r.hits) >= r.query.Limit || r.spent >= searchBudget }

// run searches from the cursor on, and reports whether it stopped with sessions or plans still unread.
func (r *search) run(ctx context.Context) (bool, error) {
	if r.at.plansLeft > 0 {
		if err := r.visit(ctx); err != nil || r.at.plansLeft > 0 {
			return true, err
		}
	}
	for {
		places, more, err := r.Lists.Every(ctx, r.caller.Actor, r.at.place, listPage)
		if err != nil {
			return false, err
		}
		for _, place := range places {
			if r.done() {
				return true, nil
			}
			r.at = position{place, math.MaxInt}
			if err := r.visit(ctx); err != nil || r.at.plansLeft > 0 {
				return true, err
			}
		}
		if !more {
			return false, nil
		}
	}
}

// visit looks at what is left of the present session. It takes at least one plan, so a search always moves on.
func (r *search) visit(ctx context.Context) error {
	r.spent += sessionCost
	// A list only suggests. The session says who may see it.
	state, plans, err := r.open(ctx, r.caller, r.at.place.Session())
	if planmode.CodeOf(err) == planmode.CodeNotFound {
		r.at.plansLeft = 0
		return nil
	}
	if err != nil {
		return err
	}
	r.at.plansLeft = min(r.at.plansLeft, len(plans))
	if len(plans) == 0 {
		return r.consider(ctx, state, nil)
	}
	for r.at.plansLeft > 0 {
		r.at.plansLeft--
		if err := r.consider(ctx, state, plans[r.at.plansLeft]); err != nil || r.done() {
			return err
		}
	}
	return nil
}

// consider adds a plan if it matches. With no revisions, it stands for the session.
func (r *search) consider(ctx context.Context, state planmode.State, revisions []planmode.Fact) error {
	for _, fact := range revisions {
		r.spent += eventCost + 2*len(fact.Plan) // its steps repeat its text
	}
	fact, ok := r.latestMatch(state.Title, revisions)
	if !ok || r.query.Status == archived && !state.Archived {
		return nil
	}
	if ok, err := r.involves(ctx, state, revisions); err != nil || !ok {
		return err
	}
	status, err := r.standing(ctx, state, revisions)
	if err != nil || !r.wants(status) {
		return err
	}
	hit := wire.Hit{SessionID: state.ID, Title: state.Title, Archived: state.Archived, At: state.CreatedAt, Status: status}
	if revisions != nil {
		hit.Plan, hit.Revision, hit.At, hit.Snippet = fact.PlanNumber, fact.Revision, fact.CreatedAt, snippet(fact.Plan, r.terms)
		hit.Earlier = fact.PlanNumber != state.Plan.Number || fact.Revision != state.Plan.Revision
		if fact.PlanNumber == state.Plan.Number {
			hit.Stage = state.Stage()
		}
	}
	hit.Owner, err = r.name(ctx, state.OwnerID)
	r.hits = append(r.hits, hit)
	return err
}

// wants lets a plan through whose end is unknown, if the search is for one way of ending.
func (r *search) wants(status wire.Standing) bool {
	switch want := r.query.Status; want {
	case "", archived, string(status):
		return true
	default:
		return status == wire.StandingUnknown && (want == string(planmode.PlanCompleted) || want == string(planmode.PlanCancelled))
	}
}

// latestMatch returns the last revision that has the terms which the title lacks.
func (r *search) latestMatch(title string, revisions []planmode.Fact) (planmode.Fact, bool) {
	missing := lacking(title, r.terms)
	for _, fact := range slices.Backward(revisions) {
		if len(lacking(fact.Plan, missing)) == 0 {
			return fact, true
		}
	}
	return planmode.Fact{}, len(missing) == 0
}

// lacking returns the terms that a text has neither as it is written nor, for a phrase, as it reads.
func lacking(text string, terms []string) []string {
	if len(terms) == 0 {
		return nil
	}
	terms = notIn(text, terms)
	if slices.ContainsFunc(terms, isPhrase) {
		terms = notIn(spaced(text), terms)
	}
	if slices.ContainsFunc(terms, isPhrase) {
		terms = notIn(spaced(unmarked(text)), terms)
	}
	return terms
}

func isPhrase(term string) bool { return strings.Contains(term, " ") }

// involves reports whether the person owns the session, or wrote or decided a
// revision. They are found by the name that they had then, and by today's.
func (r *search) involves(ctx context.Context, state planmode.State, revisions []planmode.Fact) (bool, error) {
	if r.person == "" {
		return true, nil
	}
	actors := []planmode.Actor{{ID: state.OwnerID, Kind: planmode.Person}}
	for _, fact := range revisions {
		actors = append(actors, fact.Author, fact.Writer(), fact.Review.By)
	}
	for _, actor := range actors {
		if actor.ID == r.query.Person || strings.Contains(fold(actor.Name), r.person) {
			return true, nil
		}
		if actor.Kind != planmode.Person || actor.Link != "" {
			continue
		}
		if name, err := r.name(ctx, actor.ID); err != nil || strings.Contains(fold(name), r.person) {
			return true, err
		}
	}
	return false, nil
}

func (r *search) name(ctx context.Context, userID string) (string, error) {
	if name, ok := r.names[userID]; ok {
		return name, nil
	}
	user, err := r.People.User(ctx, userID)
	if err != nil && !errors.Is(err, store.ErrNotFound) && planmode.CodeOf(err) != planmode.CodeNotFound {
		return "", err
	}
	r.names[userID] = user.Label()
	return user.Label(), nil
}

// standing reads the log only for an earlier plan, whose end nothing else holds.
func (r *search) standing(ctx context.Context, state planmode.State, revisions []planmode.Fact) (wire.Standing, error) {
	switch {
	case revisions == nil:
		return wire.NoPlan, nil
	case revisions[0].PlanNumber == state.Plan.Number:
		return standing(state.Plan), nil
	}
	story, err := r.readStory(ctx, state, revisions)
	r.spent += sessionCost + story.cost
	return story.Status, err
}
