package sharing

import (
	"context"
	"errors"

	"planroom/internal/roster"
	"planroom/internal/session"
	"planroom/planmode"
)

// ShareRunner opens a runner to the team, or takes it back. Taking it back also
// cancels what others have under way on it, and can be repeated if that fails.
func (s *Service) ShareRunner(ctx context.Context, caller session.Caller, id string, shared bool) (roster.Runner, error) {
	runner, err := s.cfg.Runners.Share(ctx, caller, id, shared)
	if err != nil || shared {
		return runner, err
	}
	lines, err := s.cfg.Inbox.Work(ctx, id, pageSize)
	for _, line := range lines {
		err = errors.Join(err, s.doAsServer(ctx, line.ID, planmode.Evict{}))
	}
	return runner, err
}

// RevokeToken is [account.Accounts.RevokeToken]. For an agent token, [Service.ForgetEndedAgents]
// follows, for its owner, who need not be the one to revoke it. No runner or session depends
// on a browser or a personal token, so revoking one of those is spared that search.
func (s *Service) RevokeToken(ctx context.Context, byUserID, id string) error {
	ownerID, err := s.cfg.Accounts.AgentOwner(ctx, id)
	if err != nil {
		return err
	}
	if err := s.cfg.Accounts.RevokeToken(ctx, byUserID, id); err != nil || ownerID == "" {
		return err
	}
	return s.ForgetEndedAgents(ctx, ownerID)
}

// ForgetEndedAgents removes those of a person's runners whose token has ended, and ends
// the sessions' waits for such agents. They can never come back, and would otherwise stay on offer.
func (s *Service) ForgetEndedAgents(ctx context.Context, userID string) error {
	// The token is gone already, so a caller who hangs up must not leave this half done.
	ctx = context.WithoutCancel(ctx)
	runners, err := s.cfg.Runners.Own(ctx, userID)
	for _, runner := range runners {
		ended, check := s.cfg.Accounts.Ended(ctx, runner.AgentID)
		if ended {
			check = s.cfg.Runners.Forget(ctx, runner)
		}
		err = errors.Join(err, check)
	}
	return errors.Join(err, s.EndOrphans(ctx))
}
