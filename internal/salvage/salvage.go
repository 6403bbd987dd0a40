// Package salvage makes a backup of what can be read of a damaged embedded store, and says what
// it lacks. It errs towards less access: a session or an account that may have lost a change is shut.
//
// All else is as the last change left it, so no revoked token works and no decided call waits
// again. Salvage cannot promise more than that:
//
//   - The file has no checksums. Bytes that were changed to anything but zeros may go unnoticed,
//     and so may an older copy put in the file's place.
//   - A session in doubt may have been deleted, or may show a step as pending that has run. A file
//     that is cut short can lose sessions and people without a trace.
//   - Someone who was disabled, and of whom no trace is left, gets a new account at their next
//     single sign-on.
//   - Nothing is saved if both of the file's first two pages are lost. If one is, and a release of
//     format 1 wrote the file last, every session is in doubt and everyone is disabled.
package salvage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"planroom/internal/account"
	"planroom/internal/backup"
	"planroom/internal/inbox"
	"planroom/internal/session"
	"planroom/internal/store/bolt"
)

// losses are the lines that say what a salvage could not save.
type losses []string

func (l *losses) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// Export writes to w a backup of what can be read of the store in dir, which it does not change.
// lost has a line for people about each thing that is missing or in doubt.
func Export(ctx context.Context, dir string, w io.Writer) (_ backup.Summary, lost []string, err error) {
	remains, err := bolt.Salvage(dir, session.Salvager{})
	if errors.Is(err, bolt.ErrInUse) {
		err = fmt.Errorf("the data folder %s is %w: stop that one first", dir, bolt.ErrInUse)
	}
	if err != nil {
		return backup.Summary{}, nil, err
	}
	defer func() { err = errors.Join(err, remains.Close()) }()

	var l losses
	owners, err := l.sealDoubtful(ctx, remains)
	if err = errors.Join(err, l.listSessions(ctx, remains), l.mendRecords(remains, owners)); err != nil {
		return backup.Summary{}, nil, err
	}
	summary, err := backup.Export(ctx, remains, w)
	if errors.Is(err, backup.ErrEmpty) {
		err = fmt.Errorf("nothing in %s can be saved; restore a backup", dir)
	}
	return summary, l, err
}

// sealDoubtful makes safe the sessions that may be out of date, and returns their owners.
func (l *losses) sealDoubtful(ctx context.Context, remains *bolt.Remains) (owners []string, err error) {
	for _, id := range slices.Sorted(slices.Values(remains.Doubtful)) {
		events, err := remains.Events(ctx, id, 0, math.MaxInt)
		if err != nil {
			return nil, err
		}
		seal, state, err := session.Seal(events)
		if err != nil {
			remains.Drop(id)
			continue
		}
		remains.Extend(seal)
		owners = append(owners, state.OwnerID)
		l.add("In doubt: session %s", titled(id, state.Title))
	}
	if len(owners) > 0 {
		l.add("A session in doubt may lack its last events, or have been deleted. Whatever waited or ran in it is cancelled, and only its owner has access.")
	}
	return owners, nil
}

func titled(id, title string) string {
	if title == "" {
		return id
	}
	return fmt.Sprintf("%s, %q", id, title)
}

func (l *losses) listSessions(ctx context.Context, remains *bolt.Remains) error {
	titles, ids := inbox.Titles(remains.Records), remains.LostSessions
	if remains.SessionsUncounted {
		saved, err := remains.SessionIDs(ctx)
		if err != nil {
			return err
		}
		unsaved := maps.Clone(titles)
		for _, id := range saved {
			delete(unsaved, id)
		}
		ids = slices.AppendSeq(ids, maps.Keys(unsaved))
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		l.add("Lost: session %s", titled(id, titles[id]))
	}
	if remains.SessionsUncounted {
		l.add("The index of sessions is damaged, so there may be lost sessions that cannot be named.")
	}
	return nil
}

func (l *losses) mendRecords(remains *bolt.Remains, owners []string) error {
	if !remains.RecordsUncounted && !remains.MayBeBehind {
		return nil
	}
	counts := map[string]int{}
	for _, key := range remains.LostRecords {
		counts[key.Kind]++
	}
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		kinds = append(kinds, fmt.Sprintf("%s (%d)", kind, counts[kind]))
	}
	if len(kinds) > 0 {
		l.add("Lost: records of these kinds: %s", strings.Join(kinds, ", "))
	}
	if remains.RecordsUncounted {
		l.add("There may be lost records that cannot be named. Lists are rebuilt, and a lost token, sign-in or link no longer works.")
	}
	if remains.MayBeBehind {
		l.add("The very last change may be missing, and the file does not show what it was. In case it shut someone out, everyone is disabled.")
	}

	disabled, newAdmin, err := account.Salvage{
		Records: remains.Records, Lost: remains.LostRecords, Owners: owners, Outdated: remains.Outdated, MayBeBehind: remains.MayBeBehind,
	}.Mend()
	for _, user := range disabled {
		l.add("Disabled: account %s", titled(user.ID, user.Label()))
	}
	if len(disabled) > 0 {
		l.add("A disabled account has no tokens or sign-ins. An administrator can enable it under People.")
	}
	if newAdmin {
		l.add("The next server makes a new administrator. Start it with --sign-in-link.")
	}
	return err
}
