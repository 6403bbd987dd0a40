// Package session is the only path that changes a session: it authorises a
// command, has the rules decide it, appends the events and announces them.
//
// It trusts nothing that it remembers. Each use checks the head of the log, and
// each append names the head that it follows, so any number of replicas may
// serve one session.
//
// # One append
//
// A session is a log, and a change is one atomic [store.Append]. Of two rival
// decisions, one finds that the head has moved. It is then decided again, against
// the winner's events, and the rules refuse it (commit.go). Each append has an id,
// which makes a retry harmless and is the epoch of its events. It writes:
//
//   - The events. A revision's event holds its parsed steps and its warnings, so
//     that a better parser cannot rewrite history.
//   - Perhaps a snapshot of the state, which gives a cold read a fixed cost and can
//     be thrown away.
//   - The [planmode.History]: calls, retry keys, diffs, attached files and each
//     revision's fact. These are kept apart so that the state does not grow with the
//     log. Facts are read by number, so comparing two revisions loads no others.
//   - An outbox entry, from which lists, deadlines and notifications catch up. None
//     of those ever authorises. An agent's routine activity changes no list, so it
//     writes no entry.
//
// Only once the append is stored is it announced, as a [store.Hint] on the bus. That
// reaches the hub of each replica that has watchers, this one's included (announce.go).
//
// # What reads and writes cost
//
// While a snapshot is 16 KiB or less, one goes with every change that is not routine.
// Routine activity, and any change to a larger state, waits for 64 events or 64 KiB of
// them, and also until those events are as large as the last snapshot. A new revision
// always brings one. So on average a write costs about twice its size, and a cold read
// at most about two snapshots (snapshot.go). A replica that has fallen a little behind
// replays the events that it missed, instead of reading a large snapshot (load.go).
//
// A tool's input over 2 KiB stays in the log, and the state has only an excerpt for
// lists. [Service.WithInputs] reads it back for an API reply that is not brief, and for
// a page that does not have it yet.
//
// # Diffs
//
// Events and the state carry only a diff's counts. The diff itself cannot be rebuilt
// from the log, so it is written in the same append as its event. Nor can the files that
// a plan names, which are sent just before the plan and stored once for each content.
//
// The server joins an attempt's hunks to its step's and its plan's. It never has whole
// files to compare, so a change made outside any step enters a patch only as context.
package session
