package reviews

import (
	"context"
	"errors"
	"time"

	"planroom/internal/session"
	"planroom/internal/store"
	"planroom/planmode"
)

const (
	// silence is how long a holder may leave knocks unanswered before it loses its hold. It is
	// longer than a client pauses between attempts, so that a holder outlasts a server's restart.
	silence = 5 * time.Second
	// silenceOnceDropped is that time for a holder whose request was cut off, as when it was killed.
	silenceOnceDropped = time.Second
	// knockEvery makes up for a bus that loses messages.
	knockEvery = 100 * time.Millisecond

	// forgetAfter is how long a hold that nobody renews or releases stays in the store.
	forgetAfter = time.Hour
	sweepBatch  = 1000
	byRenewal   = "renewed"
)

var errHeld = planmode.Refuse(planmode.CodeWrongState, "Another process is waiting on this review. Let it finish, or stop it.")

// hold says which process waits on a review. It does not run out by the clock: a process
// that wants it knocks, which ends the holder's long poll, and a holder that is alive renews it at once.
//
// A hold only keeps processes out of each other's way. That a verdict is collected
// once, and for its own text, rests on the log.
type hold struct {
	SessionID string    `json:"session_id"`
	Process   string    `json:"process"`
	RenewedAt time.Time `json:"renewed_at"`
	Dropped   bool      `json:"dropped,omitempty"`
}

// sameRenewal reports whether nobody has taken or renewed the hold since it was other.
func (h hold) sameRenewal(other hold) bool {
	return h.Process == other.Process && h.RenewedAt.Equal(other.RenewedAt)
}

func (h hold) patience() time.Duration {
	if h.Dropped {
		return silenceOnceDropped
	}
	return silence
}

type holds struct {
	bus   store.Bus
	table store.Table[hold]
}

func newHolds(db Store) holds {
	return holds{bus: db, table: store.Table[hold]{Records: db, Kind: "hold", Lists: func(h hold) map[string]string {
		return map[string]string{byRenewal: store.TimeKey(h.RenewedAt)}
	}}}
}

func knockTopic(sessionID string) string { return "knock/" + sessionID }

// take gives a process the hold, or returns errHeld if another answers for it.
func (hs holds) take(ctx context.Context, id, process string) error {
	var rival hold
	for began := time.Now(); ; {
		now, err := hs.table.Update(ctx, id, func(h *hold, found bool) error {
			switch {
			case !found, h.Process == process, h.sameRenewal(rival) && time.Since(began) > h.patience():
				*h = hold{SessionID: id, Process: process, RenewedAt: time.Now()}
			case rival.Process != "" && !h.sameRenewal(rival):
				return errHeld
			}
			return nil
		})
		if err != nil || now.Process == process {
			return err
		}
		rival = now
		hs.bus.Publish(knockTopic(id), nil)
		select {
		case <-time.After(knockEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// renew answers a knock. It also takes a hold that has become free.
func (hs holds) renew(ctx context.Context, id, process string) error {
	_, err := hs.table.Update(ctx, id, func(h *hold, found bool) error {
		if found && h.Process != process {
			return errHeld
		}
		*h = hold{SessionID: id, Process: process, RenewedAt: time.Now()}
		return nil
	})
	return err
}

// awaitKnock returns when the process should renew its hold. If ctx ends first, it marks the hold as dropped.
func (hs holds) awaitKnock(ctx context.Context, id, process string, wait time.Duration) error {
	knocked, stop := store.Wake(hs.bus, knockTopic(id))
	defer stop()
	lasting := context.WithoutCancel(ctx)
	mine, err := hs.table.Get(lasting, id)
	switch {
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return err
	case mine.Process != process:
		return nil
	}
	select {
	case <-knocked:
	case <-time.After(wait):
	case <-ctx.Done():
		_, err = hs.table.Update(lasting, id, func(h *hold, found bool) error {
			if !found {
				return store.ErrDiscard
			}
			h.Dropped = h.Dropped || h.sameRenewal(mine)
			return nil
		})
	}
	return err
}

func (hs holds) release(ctx context.Context, id, process string) error {
	return hs.discard(ctx, id, func(h hold) bool { return h.Process == process })
}

func (hs holds) discard(ctx context.Context, id string, match func(hold) bool) error {
	_, err := hs.table.Update(ctx, id, func(h *hold, found bool) error {
		if !found || match(*h) {
			return store.ErrDiscard
		}
		return nil
	})
	return err
}

// Renew shows that a process still waits on a review. It is refused if another has taken over.
func (s *Service) Renew(ctx context.Context, caller session.Caller, id, process string) error {
	if err := s.admit(ctx, caller, id, process); err != nil {
		return err
	}
	return s.holds.renew(ctx, id, process)
}

// AwaitKnock returns when another process asks for the review, or after wait. Either way, [Service.Renew] is due at once.
func (s *Service) AwaitKnock(ctx context.Context, caller session.Caller, id, process string, wait time.Duration) error {
	if err := s.admit(ctx, caller, id, process); err != nil {
		return err
	}
	return s.holds.awaitKnock(ctx, id, process, wait)
}

// Release ends a process's hold, and leaves any other's alone.
func (s *Service) Release(ctx context.Context, caller session.Caller, id, process string) error {
	if err := s.admit(ctx, caller, id, process); err != nil {
		return err
	}
	return s.holds.release(ctx, id, process)
}

// admit outlasts ctx, because a long poll whose context ends must still be answered.
func (s *Service) admit(ctx context.Context, caller session.Caller, id, process string) error {
	if _, err := s.sessions.Get(context.WithoutCancel(ctx), caller, id); err != nil {
		return err
	}
	return checkProcess(caller, process)
}

// Sweep removes the holds of processes that ended without releasing them.
func (s *Service) Sweep(ctx context.Context) error {
	oldest, _, err := s.holds.table.List(ctx, store.Query{List: byRenewal, Limit: sweepBatch})
	for _, h := range oldest {
		if time.Since(h.RenewedAt) < forgetAfter {
			break
		}
		if err := s.holds.discard(ctx, h.SessionID, h.sameRenewal); err != nil {
			return err
		}
	}
	return err
}
