package history

import (
	"context"
	"time"

	"planroom/internal/session"
	"planroom/planmode"
)

// Work is counted in bytes read, with a charge for each thing that holds them.
const (
	eventCost = 512
	// storyBudget is how much of a log one record may read.
	storyBudget = 64 << 20
	eventPage   = 256
)

func costOf(e planmode.Event) int { return eventCost + len(e.Payload) }

// feedPlan gives a story the events from its plan's proposal to its end, or to the next plan if it could be reopened.
func (s Service) feedPlan(ctx context.Context, state planmode.State, story *story) error {
	after, err := s.seek(ctx, state, story.Revisions[0].CreatedAt)
	if err != nil {
		return err
	}
	over := func() bool { return story.over }
	if err := s.feed(ctx, state, story, after, over); err != nil || story.begun() || after == 0 {
		return err
	}
	// The plan's proposal was not found. seek goes by the events' times, which are out of order
	// if replicas' clocks disagree, so read again from the start of the log.
	story.over = false
	return s.feed(ctx, state, story, 0, over)
}

// seek bisects the log for the seq of the last event before a time.
func (s Service) seek(ctx context.Context, state planmode.State, at time.Time) (uint64, error) {
	low, high := uint64(0), state.Seq
	for low < high {
		middle := low + (high-low)/2
		events, _, err := s.Sessions.Events(ctx, state.ID, session.Page{After: middle, Limit: 1})
		if err != nil {
			return 0, err
		}
		if len(events) > 0 && events[0].At.Before(at) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, nil
}

// feed gives a story the events that follow after, a page at a time, until it has enough.
func (s Service) feed(ctx context.Context, state planmode.State, story *story, after uint64, enough func() bool) error {
	for after < state.Seq && !enough() {
		if story.cost >= storyBudget {
			story.Partial = true
			break
		}
		events, _, err := s.Sessions.Events(ctx, state.ID, session.Page{After: after, Limit: int(min(eventPage, state.Seq-after))})
		if err != nil {
			return err
		}
		if len(events) == 0 { // the session was erased meanwhile
			story.Partial = true
			break
		}
		for _, e := range events {
			after, story.cost = e.Seq, story.cost+costOf(e)
			if err := story.hear(e); err != nil {
				return err
			}
		}
	}
	return nil
}
