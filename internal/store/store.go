// Package store says what Planroom needs of a database. The back ends are in
// its sub-packages, and storetest holds the suite that each must pass.
//
// A store knows bytes, not plans. It has three parts: the [Log] of each
// session, [Records] for everything else, and a [Bus] for hints. Its
// [Inventory] finds all that the first two hold.
//
// # Stored format
//
// Every store holds its [FormatVersion], and one that is newer is refused. A change
// to the layout or the encoding needs a new version, a migration, and a fixture beside
// those of the earlier versions. So does anything that an older release would misread.
//
// Opening a store changes nothing, so an export leaves it as it was. The migration is
// [Store.Upgrade], which a server and an import call before they write. From format 1
// to 2 it only stamps the version.
package store

import (
	"context"
	"errors"
)

// FormatVersion is written into every store. It covers the back end's layout
// and the encoding of events, entries and records, but not of snapshots, which
// can be thrown away. A store with a higher version is refused.
//
// Format 2 has the layout of format 1, except that the embedded store gives each value
// over 8 KiB pages of its own. Its sessions may hold what a release of format 1 would
// overlook, such as a check that an approval requires, or an undo that waits.
const FormatVersion = 2

var (
	// ErrNotFound means that there is no such record.
	ErrNotFound = errors.New("not found")
	// ErrConflict means that somebody else wrote first. Nothing was written.
	ErrConflict = errors.New("changed by someone else")
	// ErrUnavailable wraps every failure to reach or write the database. After
	// it, a write may or may not have happened.
	ErrUnavailable = errors.New("the store is unavailable")
	// ErrFull comes with ErrUnavailable when a write found no room. A full store
	// can still be read, and takes removals, appends marked [Append.Frees] and puts made [WithReserve].
	ErrFull = errors.New("it is full")
	// ErrDamaged means that the store does not hold what was written to it. Waiting will not help.
	ErrDamaged = errors.New("the data file is damaged")
	// ErrNewerFormat means that a later release wrote the store.
	ErrNewerFormat = errors.New("written by a newer Planroom")
)

// Store is a whole back end. It is safe for concurrent use.
type Store interface {
	Log
	Records
	Inventory
	Bus
	// Torn has a value ready whenever some sessions or records may have gone back
	// to an earlier moment than others, as after the failover of one shard. The
	// outbox then no longer says which lists are out of date. It is for one reader.
	Torn() <-chan struct{}
	// Upgrade marks a store of an older format as being of [FormatVersion], so that
	// older releases refuse it. Opening does not, so that reading a store leaves it
	// as it was. Call it before writing.
	Upgrade(ctx context.Context) error
	// Ping reports whether the database can be reached. It fails with [ErrFull] if it can, but is full.
	Ping(ctx context.Context) error
	Close() error
}
