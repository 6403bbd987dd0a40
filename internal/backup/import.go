package backup

import (
	"context"
	"errors"
	"fmt"
	"io"

	"planroom/internal/store"
)

// The mark is a record that a store holds from before an import's first write
// until after its last. Its names are part of the stored format.
const (
	markKind = "import"
	markID   = "unfinished"
)

var (
	// ErrNotEmpty means that an import would mix with what a store holds.
	ErrNotEmpty = errors.New("the store is not empty: import into a new folder or an unused Redis prefix, before any server starts on it")
	// ErrUnfinished means that a store holds only part of a backup.
	ErrUnfinished = errors.New(`an import into this store has not finished: wait for it, or run "planroom import" again`)
)

// CheckWhole returns [ErrUnfinished] for a store that must not be served.
func CheckWhole(ctx context.Context, db Source) error {
	switch _, err := db.Get(ctx, markKind, markID); {
	case err == nil:
		return ErrUnfinished
	case errors.Is(err, store.ErrNotFound):
		return nil
	default:
		return err
	}
}

// Import fills an empty store from a backup, or starts over in one whose import
// did not finish. It reads the file twice, and calls open only once it has
// found the file sound. It closes the store.
//
// Only one import should run on a store at a time, since a second starts over and fails the first.
// A backup of format 1 is accepted, and leaves the store in the present format.
func Import(ctx context.Context, file io.ReadSeeker, open func() (store.Store, error)) (_ Summary, err error) {
	if _, err := Verify(file); err != nil {
		return Summary{}, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return Summary{}, err
	}
	db, err := open()
	if err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	version, err := claim(ctx, db)
	if err != nil {
		return Summary{}, err
	}
	w := newWriter(ctx, db)
	summary, err := read(file, w)
	if err = w.wait(err); err == nil {
		// This fails if another import has started over meanwhile.
		err = db.Delete(ctx, markKind, markID, version)
	}
	if err != nil {
		return Summary{}, fmt.Errorf("the import did not finish, so run it again: %w", err)
	}
	return summary, nil
}

// claim leaves db holding nothing but the mark, whose version it returns.
func claim(ctx context.Context, db store.Store) (version string, err error) {
	mark, err := db.Get(ctx, markKind, markID)
	if errors.Is(err, store.ErrNotFound) {
		err = checkEmpty(ctx, db)
	}
	if err == nil {
		// No sooner, or an import that is refused would shut out the older servers that use the store.
		err = db.Upgrade(ctx)
	}
	if err != nil {
		return "", err
	}
	version, err = db.Put(ctx, store.Record{Kind: markKind, ID: markID, Version: mark.Version, Value: []byte("{}")})
	if err != nil || mark.Version == "" {
		return version, err
	}
	return version, erase(ctx, db)
}

func checkEmpty(ctx context.Context, db store.Inventory) error {
	ids, err := db.SessionIDs(ctx)
	if err != nil {
		return err
	}
	keys, err := db.RecordKeys(ctx)
	if err == nil && len(ids)+len(keys) > 0 {
		return ErrNotEmpty
	}
	return err
}

// erase removes what an earlier import wrote, which no server has added to.
func erase(ctx context.Context, db store.Store) error {
	ids, err := db.SessionIDs(ctx)
	if err != nil {
		return err
	}
	for _, id := range ids {
		head, err := db.Head(ctx, id)
		if err == nil {
			err = db.Remove(ctx, id, head)
		}
		if err != nil {
			return err
		}
	}
	keys, err := db.RecordKeys(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if key.Kind == markKind {
			continue
		}
		r, err := db.Get(ctx, key.Kind, key.ID)
		if err == nil {
			err = db.Delete(ctx, r.Kind, r.ID, r.Version)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}
