package session

import (
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"planroom/internal/drift"
	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
)

// cachedSessions is how many states stay in memory.
const cachedSessions = 1024

// Store is what a [Service] needs of the database.
type Store interface {
	store.Log
	store.Bus
}

// Service reads and changes sessions. It is safe for concurrent use.
type Service struct {
	db        Store
	cache     *lru.Cache[string, loaded]
	inputs    *lru.Cache[inputKey, planmode.Event]
	namer     planmode.Namer
	observers []func(Commit)
	policy    Policy

	mu      sync.Mutex
	queues  map[string][]*request // a session is here for as long as its writer runs
	writers sync.WaitGroup
}

// New returns a service on db.
func New(db Store) *Service {
	cache, _ := lru.New[string, loaded](cachedSessions) // fails only for a size below one
	inputs, _ := lru.New[inputKey, planmode.Event](cachedInputs)
	return &Service{db: db, cache: cache, inputs: inputs, namer: drift.NewNamer(), queues: map[string][]*request{}}
}

// Policy is what the server decides for all of its sessions.
type Policy struct {
	// Audience says who a person's new session is shared with. Without it, nobody.
	Audience func(ctx context.Context, userID string) (Audience, error)
	// Shared reports whether a runner is still open to others than its owner.
	// Without it none is.
	Shared func(ctx context.Context, runnerID string) (bool, error)
	// Ended reports whether an agent's token has ended. Without it none has.
	Ended func(ctx context.Context, agentID string) (bool, error)
	// Team returns the people whom a comment can mention. Without it there are none.
	Team func(ctx context.Context) ([]planmode.Teammate, error)
	// Erased is told of a session that a full store had to erase with no last event, and so with no entry in the outbox.
	Erased func(ctx context.Context, id string)
}

// SetPolicy must be called, if at all, before the service is used.
func (s *Service) SetPolicy(p Policy) { s.policy = p }

// Wait returns once the appends in flight have ended.
func (s *Service) Wait() { s.writers.Wait() }

// Do carries out commands, all or none, and returns once they are stored. If
// ctx ends first they may still be.
func (s *Service) Do(ctx context.Context, caller Caller, id string, commands ...planmode.Command) (planmode.Outcome, error) {
	if !wire.IsSessionID(id) {
		return planmode.Outcome{}, noSuchSession()
	}
	return s.submit(ctx, id, &request{caller: caller, commands: commands})
}

// Expire closes the calls of a session whose deadline has come.
func (s *Service) Expire(ctx context.Context, id string) error {
	_, err := s.Do(ctx, Caller{Actor: planmode.Server()}, id, planmode.Expire{})
	return err
}
