// Package reviews gives each run of "planroom review" the session that it is to use: one that
// an earlier run left open, or else a new one. All that identifies a review is kept here,
// so a run on a new machine finds it too.
//
// The command is a series of short processes, with nothing on disk. Each one's session is
// found in a list by token, file and title.
//
// The log has the sum of the submitted text, and a verdict_collected event that names one
// process. So a verdict is given once, and only for its own text: see [planmode.PlainReview].
// A process prints feedback and then collects it, so that none is lost. It collects an
// approval and then prints it, so that none is given twice.
//
// A hold in the store names the process that waits, and authorises nothing. A rival knocks on
// the bus, which ends the holder's long poll, and takes over unless the holder renews (hold.go).
package reviews

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"planroom/internal/inbox"
	"planroom/internal/session"
	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
)

// mostCandidates is how many open reviews of one file and title are looked at, the latest first.
const mostCandidates = 20

// Store is what a [Service] needs of the database.
type Store interface {
	store.Records
	store.Bus
}

// Service opens reviews, and knows which process waits on each. It is safe for concurrent use.
type Service struct {
	sessions *session.Service
	inbox    *inbox.Inbox
	holds    holds
}

// New returns a service on db.
func New(db Store, sessions *session.Service, lists *inbox.Inbox) *Service {
	return &Service{sessions: sessions, inbox: lists, holds: newHolds(db)}
}

// Opened is a review that a process now holds.
type Opened struct {
	State planmode.State
	// PassedOver means that the review is new only because a process waits on the one that it would have continued.
	PassedOver bool
}

// Open continues a review or begins one, and has the caller's process hold it.
func (s *Service) Open(ctx context.Context, caller session.Caller, r wire.OpenReview) (Opened, error) {
	next := planmode.ContinueReview{Subject: r.Subject, PlanSHA256: r.PlanSHA256}
	if err := cmp.Or(checkProcess(caller, r.Process), next.Check()); err != nil {
		return Opened{}, err
	}
	switch {
	case r.SessionID != "" && r.New:
		return Opened{}, planmode.Refuse(planmode.CodeInvalid, "A review is either new or that of a session. Give new or session_id, not both.")
	case r.SessionID != "":
		state, err := s.resume(ctx, caller, r.SessionID, r.Process, next)
		return Opened{State: state}, err
	}
	candidates, err := s.candidates(ctx, caller, r)
	if err != nil {
		return Opened{}, err
	}
	var opened Opened
	for _, id := range candidates {
		if r.New {
			// Otherwise a later run could collect an approval there, after a rejection in the new review.
			_, err = s.sessions.Do(ctx, caller, id, planmode.DetachReview{})
		} else if opened.State, err = s.resume(ctx, caller, id, r.Process, next); err == nil {
			return Opened{State: opened.State}, nil
		}
		switch code := planmode.CodeOf(err); {
		case errors.Is(err, errHeld):
			opened.PassedOver = true
		case err != nil && code != planmode.CodeWrongState && code != planmode.CodeNotFound: // which mean that it has ended since it was listed
			return Opened{}, err
		}
	}
	opened.State, err = s.sessions.Create(ctx, caller, session.Draft{Key: r.Process, Title: r.Title, PlanMode: true, Review: &r.Subject})
	if err != nil {
		return Opened{}, err
	}
	return opened, s.holds.take(ctx, opened.State.ID, r.Process)
}

// candidates returns the ids of the open reviews of r's subject. Runs that overlapped
// leave several, and then one that has this very text comes first.
func (s *Service) candidates(ctx context.Context, caller session.Caller, r wire.OpenReview) ([]string, error) {
	lines, err := s.inbox.Reviews(ctx, caller.Actor.ID, r.Subject, mostCandidates)
	if err != nil {
		return nil, err
	}
	var same, others []string
	for _, line := range lines {
		state, err := s.sessions.State(ctx, line.ID)
		if err != nil {
			return nil, err
		}
		if state.Plain.DueFor(r.PlanSHA256) {
			same = append(same, line.ID)
		} else {
			others = append(others, line.ID)
		}
	}
	return slices.Concat(same, others), nil
}

// resume takes the hold first, so that it changes no review under a process that waits on it.
func (s *Service) resume(ctx context.Context, caller session.Caller, id, process string, next planmode.ContinueReview) (planmode.State, error) {
	if _, err := s.sessions.Get(ctx, caller, id); err != nil {
		return planmode.State{}, err
	}
	if err := s.holds.take(ctx, id, process); err != nil {
		return planmode.State{}, err
	}
	outcome, err := s.sessions.Do(ctx, caller, id, next)
	if err != nil {
		_ = s.holds.release(context.WithoutCancel(ctx), id, process) // otherwise the next process finds it silent
	}
	return outcome.State, err
}

func checkProcess(caller session.Caller, process string) error {
	switch {
	case caller.Actor.Kind != planmode.Agent:
		return planmode.Refuse(planmode.CodeForbidden, "Only an agent can open or hold a review. Use an agent token.")
	case process == "" || len(process) > planmode.MaxID:
		return planmode.Refuse(planmode.CodeInvalid, "process must be an id of 1 to %d bytes, which no other process has.", planmode.MaxID)
	}
	return nil
}
