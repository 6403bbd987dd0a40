package session

import (
	"cmp"
	"context"

	"planroom/planmode"
)

// Transfer asks for what is left of a session's plan to go to a new session.
type Transfer struct {
	// From is the id of the session that has the plan.
	From string
	// Seen, if set, is that plan as the caller saw it.
	Seen *planmode.Expect
	// Key is as in [Draft]. Title is that of From, unless it is given.
	Key, Title string

	// Runner, with the id of its token, is where the plan goes.
	Runner  *planmode.Runner
	AgentID string
	// OwnerName and AgentGone are about From. See [planmode.Receive] and [planmode.BeginTransfer].
	OwnerName string
	AgentGone bool
}

// Transfer cancels a plan, starts a session with what is left of it, and returns that
// session. Repeating it finishes one that was cut short, and otherwise changes nothing.
// Of rivals, the first to create the session wins, and the others are told who that was.
func (s *Service) Transfer(ctx context.Context, caller Caller, t Transfer) (planmode.State, error) {
	begun, err := s.beginTransfer(ctx, caller, t)
	if err != nil {
		return planmode.State{}, err
	}
	// The plan is cancelled already, so a caller who hangs up must not leave it at that.
	ctx = context.WithoutCancel(ctx)
	from, id := begun.State, begun.Transfer
	if due := from.Transfer; due != nil && due.SessionID == id && !due.Done() {
		_, err := s.submit(ctx, id, &request{caller: caller, creates: true, commands: []planmode.Command{
			planmode.Create{
				SessionID: id, Title: cmp.Or(t.Title, from.Title), OwnerID: caller.UserID,
				AgentID: t.AgentID, Runner: t.Runner, TeamRole: from.TeamRole,
			},
			planmode.Receive{From: from, OwnerName: t.OwnerName},
		}})
		// Here "not found" means that a rival has created the session, and the caller may not see it.
		if err != nil && planmode.CodeOf(err) != planmode.CodeNotFound {
			return planmode.State{}, err
		}
	}
	return s.finishTransfer(ctx, caller, t, id)
}

func (s *Service) beginTransfer(ctx context.Context, caller Caller, t Transfer) (planmode.Outcome, error) {
	from, err := s.Owned(ctx, caller, t.From)
	if err := cmp.Or(err, checkKey(t.Key)); err != nil {
		return planmode.Outcome{}, err
	}
	begin := planmode.BeginTransfer{SessionID: newID(caller, ""), Title: t.Title, AgentGone: t.AgentGone}
	if t.Key != "" {
		begin.Key = newID(caller, t.Key)
	}
	if lost, err := s.TransferLost(ctx, from); err != nil {
		return planmode.Outcome{}, err
	} else if lost {
		begin.Replaces = from.Transfer.SessionID
	}
	if t.Seen != nil {
		return s.Do(ctx, caller, t.From, *t.Seen, begin)
	}
	return s.Do(ctx, caller, t.From, begin)
}

// TransferLost reports whether a session's plan went to one that has since been
// deleted, so that it can be handed over again. It authorises nobody.
func (s *Service) TransferLost(ctx context.Context, from planmode.State) (bool, error) {
	if !from.Transfer.Done() {
		return false, nil
	}
	to, err := s.State(ctx, from.Transfer.SessionID)
	return to.Seq == 0 || to.Deleted, err
}

// finishTransfer records where the plan has gone, which may be where a rival sent it.
func (s *Service) finishTransfer(ctx context.Context, caller Caller, t Transfer, id string) (planmode.State, error) {
	to, err := s.State(ctx, id)
	if err != nil {
		return planmode.State{}, err
	}
	if to.Origin == nil || to.Deleted {
		return planmode.State{}, planmode.Refuse(planmode.CodeWrongState,
			"The session that this request handed the plan to does not exist now. To hand it over again, send a new request.")
	}
	_, err = s.Do(ctx, caller, t.From, planmode.FinishTransfer{SessionID: id, Agent: to.Runner.Agent, By: to.Origin.By})
	switch {
	case err != nil && planmode.CodeOf(err) == "": // a refusal means that the old session is no longer the caller's to write to
		return planmode.State{}, err
	case to.OwnerID != caller.UserID || to.Runner.ID != t.Runner.ID:
		return planmode.State{}, planmode.Refuse(planmode.CodeWrongState,
			"%s has handed this plan to %s already, so your request changed nothing. This session links to that one.", to.Origin.By.Name, to.Runner.Agent)
	}
	return to, nil
}
