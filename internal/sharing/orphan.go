package sharing

import (
	"context"
	"errors"

	"planroom/internal/session"
	"planroom/planmode"
)

// EndOrphans ends what sessions expect of agents whose tokens have ended. It follows the
// revocation of an agent token, and also runs by itself, in case a replica died between the two.
// A token or a session that cannot be read does not hold up the others.
func (s *Service) EndOrphans(ctx context.Context) error {
	gone := map[string]bool{}
	var failures error
	for line, err := range s.cfg.Inbox.CountingOnAgents(ctx) {
		if err != nil {
			return errors.Join(failures, err)
		}
		if _, known := gone[line.AgentID]; !known {
			gone[line.AgentID], err = s.cfg.Accounts.Ended(ctx, line.AgentID)
			failures = errors.Join(failures, err)
		}
		if gone[line.AgentID] {
			failures = errors.Join(failures, s.doAsServer(ctx, line.ID, planmode.Orphan{}))
		}
	}
	return failures
}

// doAsServer takes a session that has been deleted since it was listed as dealt with.
func (s *Service) doAsServer(ctx context.Context, sessionID string, c planmode.Command) error {
	_, err := s.cfg.Sessions.Do(ctx, session.Caller{Actor: planmode.Server()}, sessionID, c)
	if planmode.CodeOf(err) == planmode.CodeNotFound {
		return nil
	}
	return err
}
