// Package inbox keeps the lists: a person's sessions, what waits for them, each
// runner's work, and the deadlines.
//
// The lists follow the store's outbox, and can always be made again from the
// logs, but for which comments a person has seen. They are never used to authorise.
//
// Each session has one [Line], which has a version. Lines of an older version are rewritten
// at start and then hourly, by [Inbox.Tidy].
//
// No event marks a runner going offline. Instead the roster lists the runners whose lease has
// begun or ended, until their sessions' lines say so: see [Leases].
//
// What a person has not seen is a record here, one for each session, because reading
// changes no log: see [Unread].
package inbox

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"planroom/internal/store"
	"planroom/planmode"
)

// lineKind is part of the stored format.
const lineKind = "session"

// Store is what an [Inbox] needs of the database.
type Store interface {
	store.Records
	store.Inventory
	store.Bus
	Events(ctx context.Context, session string, after uint64, limit int) ([]store.Event, error)
	Outbox(ctx context.Context, limit int) ([]store.OutboxEntry, error)
	Settle(ctx context.Context, entries []store.OutboxEntry) error
	// Torn is as in [store.Store].
	Torn() <-chan struct{}
}

// Sessions is where the lists come from.
type Sessions interface {
	State(ctx context.Context, id string) (planmode.State, error)
	Expire(ctx context.Context, id string) error
	Erase(ctx context.Context, id string) error
	Prune(ctx context.Context, id string, before time.Time) (bool, error)
}

// Inbox reads and maintains the lists. It is safe for concurrent use.
type Inbox struct {
	db       Store
	sessions Sessions
	log      *slog.Logger
	lines    store.Table[Line]
	unread   store.Table[unread]
	follow   func(context.Context, planmode.State) error
	leases   Leases
	kicked   chan struct{}
	draining chan struct{} // a lock that a context can give up on
}

// New returns an inbox, which keeps up by itself once [Inbox.Run] is called.
func New(db Store, sessions Sessions, log *slog.Logger) *Inbox {
	return &Inbox{
		db: db, sessions: sessions, log: log,
		lines:  store.Table[Line]{Records: db, Kind: lineKind, Lists: Line.lists},
		unread: store.Table[unread]{Records: db, Kind: "unread", Lists: unread.lists},
		kicked: make(chan struct{}, 1), draining: make(chan struct{}, 1),
	}
}

// Sessions returns a page of the sessions that a person may see, the latest
// first, and the cursor of the next page if there is one.
func (in *Inbox) Sessions(ctx context.Context, userID, cursor string, limit int) ([]Line, string, error) {
	return in.latest(ctx, cursor, limit, userList(userID), userList(team))
}

// AgentSessions is [Inbox.Sessions] for an agent token, archived ones included.
func (in *Inbox) AgentSessions(ctx context.Context, agentID, cursor string, limit int) ([]Line, string, error) {
	return in.latest(ctx, cursor, limit, agentList(agentID))
}

// Archived is [Inbox.Sessions] for those that it leaves out.
func (in *Inbox) Archived(ctx context.Context, userID, cursor string, limit int) ([]Line, string, error) {
	return in.latest(ctx, cursor, limit, archivedList(userID), archivedList(team))
}

// CountArchived returns how many of a person's sessions are archived.
func (in *Inbox) CountArchived(ctx context.Context, userID string) (int, error) {
	return in.count(ctx, archivedList, userID)
}

// Waiting returns the sessions that wait for a person, the longest-waiting
// first, and how many there are in all.
func (in *Inbox) Waiting(ctx context.Context, userID string, limit int) ([]Line, int, error) {
	if err := in.drain(ctx); err != nil {
		return nil, 0, err
	}
	barred, err := in.lines.Count(ctx, barredList(userID))
	if err != nil {
		return nil, 0, err
	}
	lines, more, err := in.merged(ctx, store.Query{Limit: limit + barred}, waitingList(userID), waitingList(team))
	lines = slices.DeleteFunc(lines, func(l Line) bool { return !l.WaitsFor(userID) })
	total := len(lines)
	if more != "" {
		all, countErr := in.count(ctx, waitingList, userID)
		total, err = max(total, all-barred), cmp.Or(err, countErr)
	}
	return lines[:min(len(lines), limit)], total, err
}

// Work returns a runner's sessions that need it, the latest first.
func (in *Inbox) Work(ctx context.Context, runnerID string, limit int) ([]Line, error) {
	return in.list(ctx, store.Query{List: workList(runnerID), Reverse: true, Limit: limit})
}

// WatchUser signals when a person's lists may have changed. It can miss a change.
func (in *Inbox) WatchUser(userID string) (changed <-chan struct{}, stop func()) {
	return store.Wake(in.db, userList(userID), userList(team))
}

// WatchWork signals when a runner's work may have changed. It can miss a change.
func (in *Inbox) WatchWork(runnerID string) (changed <-chan struct{}, stop func()) {
	return store.Wake(in.db, workList(runnerID))
}

func (in *Inbox) latest(ctx context.Context, cursor string, limit int, lists ...string) ([]Line, string, error) {
	after, err := placeOf(cursor)
	if err != nil {
		return nil, "", err
	}
	if err := in.drain(ctx); err != nil {
		return nil, "", err
	}
	lines, next, err := in.merged(ctx, store.Query{After: after, Reverse: true, Limit: limit}, lists...)
	return lines, cursorOf(next), err
}

// list catches up first, so that callers see their own changes.
func (in *Inbox) list(ctx context.Context, q store.Query) ([]Line, error) {
	if err := in.drain(ctx); err != nil {
		return nil, err
	}
	lines, _, err := in.lines.List(ctx, q)
	return lines, err
}
