package inbox

import (
	"context"
	"encoding/base64"
	"slices"

	"planroom/internal/store"
	"planroom/planmode"
)

// MostSearched is how many lines one [Inbox.Find] looks at.
const MostSearched = 1000

// searchBatch is how many lines it reads at a time, if the first few were not enough.
const searchBatch = 200

// Shelf is one of a person's lists.
type Shelf int

// A session is on either Unarchived or Archived, and may be on others too.
// Waiting has the longest-waiting first, and the rest have the latest first.
const (
	Unarchived Shelf = iota
	Archived
	Waiting
	Running
	Failed
)

func (s Shelf) list(userID string) string {
	switch s {
	case Archived:
		return archivedList(userID)
	case Waiting:
		return waitingList(userID)
	case Running:
		return runningList(userID)
	case Failed:
		return failedList(userID)
	default:
		return userList(userID)
	}
}

// Search asks for up to Limit lines of a shelf.
type Search struct {
	Shelf Shelf
	// Keep picks the lines that are wanted. Without it, all are.
	Keep func(Line) bool
	// Cursor is the Next of an earlier search of the same shelf.
	Cursor string
	Limit  int
}

// Found is the answer to a [Search].
type Found struct {
	Lines []Line
	// Next is the cursor to go on from, unless the shelf has no more to give.
	Next string
	// GaveUp means that MostSearched lines were looked at, and those from Next on may or may not match.
	GaveUp bool
}

// Find searches one of a person's shelves. Its cost does not grow with the shelf.
func (in *Inbox) Find(ctx context.Context, userID string, s Search) (found Found, err error) {
	// One line beyond the limit shows that there is a next page.
	q := store.Query{Reverse: s.Shelf != Waiting, Limit: s.Limit + 1}
	if q.After, err = placeOf(s.Cursor); err != nil {
		return Found{}, err
	}
	if err := in.drain(ctx); err != nil {
		return Found{}, err
	}
	for left := MostSearched; left > 0; q.Limit = min(left, searchBatch) {
		lines, next, err := in.merged(ctx, q, s.Shelf.list(userID), s.Shelf.list(team))
		if err != nil {
			return Found{}, err
		}
		for _, line := range lines {
			// A line that changes between two reads can come up twice.
			if !s.wants(line, userID) || slices.ContainsFunc(found.Lines, func(l Line) bool { return l.ID == line.ID }) {
				continue
			}
			if len(found.Lines) == s.Limit {
				found.Next = cursorOf(s.Shelf.place(found.Lines[s.Limit-1]))
				return found, nil
			}
			found.Lines = append(found.Lines, line)
		}
		if next == "" {
			return found, nil
		}
		q.After, left = next, left-q.Limit
	}
	found.Next, found.GaveUp = cursorOf(q.After), true
	return found, nil
}

func (s Search) wants(l Line, userID string) bool {
	// The team's waiting list also holds what this person is barred from answering.
	return (s.Shelf != Waiting || l.WaitsFor(userID)) && (s.Keep == nil || s.Keep(l))
}

// place returns where a line stands on the shelf, for [store.Query.After].
func (s Shelf) place(l Line) string {
	at := l.UpdatedAt
	if s == Waiting {
		at = l.WaitingSince
	}
	return store.TimeKey(at) + "\x00" + l.ID
}

func cursorOf(place string) string { return base64.RawURLEncoding.EncodeToString([]byte(place)) }

func placeOf(cursor string) (string, error) {
	place, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil {
		return "", planmode.Refuse(planmode.CodeInvalid, "cursor must be the next_cursor of an earlier page.")
	}
	return string(place), nil
}
