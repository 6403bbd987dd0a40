package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Draft describes a new session.
type Draft struct {
	// Key, if set, makes the same caller's retry return the same session.
	Key      string
	Title    string
	Text     string
	PlanMode bool
	// Runner, with the id of its token, is where a session is started. Without
	// one, an agent that creates a session is its agent.
	Runner  *planmode.Runner
	AgentID string
	// Terminal names the agent, when a person drives it from its own terminal.
	Terminal string
	// Review makes the session a plain review of that subject.
	Review *planmode.Subject
}

// Audience is who a session is shared with from its first event.
type Audience struct {
	Members  []planmode.Member
	TeamRole planmode.Role
}

// Create starts a session that the caller's person owns. Its audience, mode and first
// message land with it.
func (s *Service) Create(ctx context.Context, caller Caller, draft Draft) (planmode.State, error) {
	if err := checkKey(draft.Key); err != nil {
		return planmode.State{}, err
	}
	if caller.IsGuest() {
		return planmode.State{}, planmode.Refuse(planmode.CodeForbidden, "A guest cannot start a session. Sign in first.")
	}
	if caller.Actor.Kind == planmode.Agent {
		draft.AgentID = caller.Actor.ID
		caller.Actor.Name = cmp.Or(planmode.TerminalName(draft.Terminal), caller.Actor.Name)
	}
	audience, err := s.audienceOf(ctx, caller.UserID)
	if err != nil {
		return planmode.State{}, err
	}
	id := newID(caller, draft.Key)
	commands := []planmode.Command{planmode.Create{
		SessionID: id, Title: draft.Title, OwnerID: caller.UserID, AgentID: draft.AgentID, Runner: draft.Runner,
		Terminal: draft.Terminal, Review: draft.Review, TeamRole: audience.TeamRole, Members: audience.Members,
	}}
	switch {
	case draft.Text != "":
		commands = append(commands, planmode.SendMessage{Text: draft.Text, PlanMode: draft.PlanMode})
	case draft.PlanMode:
		commands = append(commands, planmode.StartPlanning{})
	}
	outcome, err := s.submit(ctx, id, &request{caller: caller, commands: commands, creates: true})
	if err == nil && len(outcome.Events) == 0 && draft.Text != "" {
		err = s.checkRetry(ctx, outcome.State, draft)
	}
	return outcome.State, err
}

func (s *Service) audienceOf(ctx context.Context, userID string) (Audience, error) {
	if s.policy.Audience == nil {
		return Audience{}, nil
	}
	return s.policy.Audience(ctx, userID)
}

func checkKey(key string) error {
	if len(key) > planmode.MaxID {
		return planmode.Refuse(planmode.CodeInvalid, "id has %d bytes. Shorten it to %d or fewer.", len(key), planmode.MaxID)
	}
	return nil
}

// checkRetry refuses a used key with another message, which would be lost.
func (s *Service) checkRetry(ctx context.Context, state planmode.State, draft Draft) error {
	const opening = 3 // the creation, the mode and the message
	events, _, err := s.page(ctx, state, Page{Limit: opening}, false)
	if err != nil {
		return err
	}
	for _, e := range events {
		if message, _ := planmode.PayloadOf[planmode.Text](e); e.Name == planmode.EventUserMessage && message.Text == draft.Text {
			return nil
		}
	}
	return planmode.Refuse(planmode.CodeIDReused, "Another session was started under id %q. Give this one a new id.", draft.Key)
}

// newID derives the id from the key, so that a retry finds its session with no
// second write to remember the key by.
//
// Nothing remembers a key once its session is erased, so a repeat then starts an empty session
// under the same id.
func newID(caller Caller, key string) string {
	if key == "" {
		key = rand.Text()
	}
	hash := sha256.Sum256([]byte(caller.Actor.ID + "\x00" + key))
	return base32.NewEncoding(wire.IDAlphabet).EncodeToString(hash[:])[:wire.SessionIDLength]
}
