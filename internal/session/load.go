package session

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
)

// replayPage is how many events a replay reads at a time.
const replayPage = 1000

// errRewound means that the log lost its tail between two reads.
var errRewound = fmt.Errorf("%w: the log changed while it was being read", store.ErrUnavailable)

// loaded is a session's state at the head of its log.
type loaded struct {
	head  store.Position
	state planmode.State
	// snapshotAt is the seq of the stored snapshot, and snapshotSize its length.
	snapshotAt   uint64
	snapshotSize int
}

// load returns a session and the history that is needed, as of one instant. A
// session that does not exist is empty.
func (s *Service) load(ctx context.Context, id string, needs planmode.Needs) (loaded, planmode.History, error) {
	if !wire.IsSessionID(id) {
		return loaded{}, planmode.NewHistory(), nil
	}
	known, _ := s.cache.Get(id)
	view, err := s.db.View(ctx, id, known.head, entryKeys(needs))
	if err != nil {
		return loaded{}, planmode.History{}, err
	}
	past, err := decodeEntries(view.Entries)
	if err != nil || view.Head == known.head {
		return known, past, err
	}

	now := known
	if !s.canCatchUp(ctx, id, known, view.Head) {
		state := decodeSnapshot(view.Snapshot)
		now = loaded{state: state, snapshotAt: state.Seq}
		if state.Seq > 0 {
			now.snapshotSize = len(view.Snapshot)
		}
	}
	now.head = view.Head
	if now.state, err = s.replay(ctx, id, now.state, view.Head); err != nil {
		return loaded{}, past, fmt.Errorf("session %s: %w", id, err)
	}
	s.cache.Add(id, now)
	return now, past, nil
}

// canCatchUp reports whether a few events lead from what this replica knows to head, which
// another has written, and whether replaying them beats decoding the snapshot.
func (s *Service) canCatchUp(ctx context.Context, id string, known loaded, head store.Position) bool {
	if known.snapshotSize <= smallSnapshot || head.Seq <= known.head.Seq || head.Seq-known.snapshotAt >= snapshotEvery {
		return false
	}
	// The log may have lost its tail since, and grown another.
	epoch, err := s.Epoch(ctx, id, known.head.Seq)
	return err == nil && epoch == known.head.Epoch
}

// replay brings a state up to head.
func (s *Service) replay(ctx context.Context, id string, state planmode.State, head store.Position) (planmode.State, error) {
	if state.Seq > head.Seq {
		return state, errors.New("the snapshot is ahead of the log")
	}
	for state.Seq < head.Seq {
		events, err := s.db.Events(ctx, id, state.Seq, int(min(head.Seq-state.Seq, replayPage)))
		if err != nil {
			return state, err
		}
		if len(events) == 0 {
			return state, errRewound
		}
		stored := planmode.NewHistory() // what the events add is in the store already
		for _, encoded := range events {
			if encoded.Seq == head.Seq && encoded.Position != head {
				return state, errRewound
			}
			e, err := decode[planmode.Event](encoded.Data)
			if err != nil {
				return state, err
			}
			if state, err = state.Apply(e, stored); err != nil {
				return state, err
			}
		}
	}
	return state, nil
}
