package backup

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"planroom/internal/store"
)

// eventsPage is how many events are read at a time.
const eventsPage = 1000

// ErrEmpty means that a store holds nothing to export.
var ErrEmpty = errors.New("the store is empty, so there is nothing to export: check where it is")

// Source is what an export reads of a store.
type Source interface {
	store.Inventory
	Head(ctx context.Context, session string) (store.Position, error)
	Events(ctx context.Context, session string, after uint64, limit int) ([]store.Event, error)
	Get(ctx context.Context, kind, id string) (store.Record, error)
}

// Export writes a backup of db, which may be in use. Each session is as it was
// at one instant. After an error, what was written is not a backup.
//
// Sessions are not all copied at the same instant, and one that begins meanwhile may be missing.
func Export(ctx context.Context, db Source, w io.Writer) (Summary, error) {
	if err := CheckWhole(ctx, db); err != nil {
		return Summary{}, err
	}
	buffer, sum := bufio.NewWriter(w), sha256.New()
	e := exporter{db: db, out: json.NewEncoder(io.MultiWriter(buffer, sum))}
	if err := e.out.Encode(header{Version, store.FormatVersion, time.Now().UTC().Truncate(time.Second)}); err != nil {
		return Summary{}, err
	}
	// Records go last, so that the people and tokens that a session names are there.
	if err := e.sessions(ctx); err != nil {
		return Summary{}, err
	}
	if err := e.records(ctx); err != nil {
		return Summary{}, err
	}
	// No server has run on such a store, so it cannot be the one that was meant.
	if e.Summary == (Summary{}) {
		return Summary{}, ErrEmpty
	}
	if err := e.out.Encode(line{End: &endLine{hex.EncodeToString(sum.Sum(nil))}}); err != nil {
		return Summary{}, err
	}
	return e.Summary, buffer.Flush()
}

type exporter struct {
	Summary
	db  Source
	out *json.Encoder
}

func (e *exporter) sessions(ctx context.Context) error {
	ids, err := e.db.SessionIDs(ctx)
	if err != nil {
		return err
	}
	slices.Sort(ids)
	for _, id := range ids {
		if err := e.session(ctx, id); err != nil {
			return fmt.Errorf("session %s: %w", id, err)
		}
	}
	return nil
}

func (e *exporter) session(ctx context.Context, id string) error {
	c, err := e.db.Contents(ctx, id)
	if err != nil || c.Head.Seq == 0 {
		return err
	}
	if err := e.out.Encode(line{Session: &sessionLine{blob(id), c.Head.Seq, blob(c.Snapshot)}}); err != nil {
		return err
	}
	reached, err := e.events(ctx, id, c.Head.Seq)
	if err != nil {
		return err
	}
	if reached != c.Head {
		return e.withdraw(ctx, id)
	}
	for _, entry := range pairs(c.Entries) {
		if err := e.out.Encode(line{Entry: &entry}); err != nil {
			return err
		}
	}
	for _, number := range slices.Sorted(maps.Keys(c.Facts)) {
		if err := e.out.Encode(line{Fact: &factLine{number, blob(c.Facts[number])}}); err != nil {
			return err
		}
	}
	e.Sessions, e.Events = e.Sessions+1, e.Events+int(c.Head.Seq)
	return nil
}

// events writes a log up to a seq, or as far as it goes.
func (e *exporter) events(ctx context.Context, id string, through uint64) (reached store.Position, err error) {
	for reached.Seq < through {
		events, err := e.db.Events(ctx, id, reached.Seq, int(min(through-reached.Seq, eventsPage)))
		if err != nil || len(events) == 0 {
			return reached, err
		}
		for _, event := range events {
			if err := e.out.Encode(line{Event: &eventLine{blob(event.Epoch), blob(event.Data)}}); err != nil {
				return reached, err
			}
			reached = event.Position
		}
	}
	return reached, nil
}

// withdraw deals with a log that is no longer the one whose contents were read.
// Only a session that has ceased to exist may be left out.
func (e *exporter) withdraw(ctx context.Context, id string) error {
	head, err := e.db.Head(ctx, id)
	if err != nil {
		return err
	}
	if head.Seq > 0 {
		return errors.New("its log was reset while it was being read; export again")
	}
	return e.out.Encode(line{Gone: &struct{}{}})
}

func (e *exporter) records(ctx context.Context) error {
	keys, err := e.db.RecordKeys(ctx)
	if err != nil {
		return err
	}
	slices.SortFunc(keys, func(a, b store.RecordKey) int { return strings.Compare(a.Kind+"\x00"+a.ID, b.Kind+"\x00"+b.ID) })
	for _, key := range keys {
		r, err := e.db.Get(ctx, key.Kind, key.ID)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		if err := e.out.Encode(line{Record: &recordLine{blob(r.Kind), blob(r.ID), blob(r.Value), pairs(r.Lists)}}); err != nil {
			return err
		}
		e.Records++
	}
	return nil
}

func pairs[V string | []byte](m map[string]V) (list []pair) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		list = append(list, pair{blob(key), blob(m[key])})
	}
	return list
}
