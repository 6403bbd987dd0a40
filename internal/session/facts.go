package session

import (
	"context"
	"sort"

	"planroom/planmode"
)

// Facts returns the fact of each revision, oldest first.
func (s *Service) Facts(ctx context.Context, caller Caller, id string) ([]planmode.Fact, error) {
	if _, err := s.Get(ctx, caller, id); err != nil {
		return nil, err
	}
	stored, err := s.db.Facts(ctx, id)
	if err != nil {
		return nil, err
	}
	facts := make([]planmode.Fact, len(stored))
	for i, data := range stored {
		if facts[i], err = decode[planmode.Fact](data); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

// Revisions reads the facts of one plan, one at a time, since all of them may not fit in memory.
type Revisions struct {
	// Plan is the plan's number, and Latest that of its last revision.
	Plan, Latest int

	service *Service
	session string
	// before counts the facts of earlier plans.
	before int
}

// Revisions returns those of one of a session's plans, and of the latest for zero.
// It authorises nobody: whoever has the state may read them.
func (s *Service) Revisions(ctx context.Context, state planmode.State, plan int) (Revisions, error) {
	switch {
	case state.Plan == nil:
		return Revisions{}, planmode.Refuse(planmode.CodeNotFound, "This session has no plan yet.")
	case plan < 0 || plan > state.Plan.Number:
		return Revisions{}, planmode.Refuse(planmode.CodeNotFound, "This session has no plan %d.", plan)
	case plan == 0 || plan == state.Plan.Number:
		return Revisions{state.Plan.Number, state.Plan.Revision, s, state.ID, state.Revisions - state.Plan.Revision}, nil
	}
	// Facts are in order of their plans, and the first revision of the next plan follows this one's last.
	var err error
	end := sort.Search(state.Revisions, func(i int) bool {
		var fact planmode.Fact
		if err == nil {
			fact, err = s.fact(ctx, state.ID, i+1)
		}
		return fact.PlanNumber > plan
	})
	if err != nil {
		return Revisions{}, err
	}
	last, err := s.fact(ctx, state.ID, end)
	return Revisions{plan, last.Revision, s, state.ID, end - last.Revision}, err
}

// Fact returns that of a revision.
func (r Revisions) Fact(ctx context.Context, revision int) (planmode.Fact, error) {
	if revision < 1 || revision > r.Latest {
		return planmode.Fact{}, planmode.Refuse(planmode.CodeNotFound, "This plan has no revision %d. Its latest is %d.", revision, r.Latest)
	}
	return r.service.fact(ctx, r.session, r.before+revision)
}

func (s *Service) fact(ctx context.Context, id string, number int) (planmode.Fact, error) {
	data, err := s.db.Fact(ctx, id, number)
	if err != nil {
		return planmode.Fact{}, err
	}
	if data == nil {
		return planmode.Fact{}, errRewound
	}
	return decode[planmode.Fact](data)
}
