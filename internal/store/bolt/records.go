package bolt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.etcd.io/bbolt"

	"planroom/internal/store"
	"planroom/internal/store/internal/field"
)

// Get implements [store.Records].
func (s *Store) Get(ctx context.Context, kind, id string) (record store.Record, err error) {
	err = s.read(ctx, func(tx *bbolt.Tx) (err error) {
		record, err = s.loadRecord(tx, kind, id)
		return err
	})
	return record, err
}

// Put implements [store.Records].
func (s *Store) Put(ctx context.Context, r store.Record) (string, error) {
	if err := r.Check(); err != nil {
		return "", err
	}
	next := r
	err := s.submit(ctx, &write{frees: store.HasReserve(ctx), apply: func(tx *bbolt.Tx) error {
		old, err := s.loadRecord(tx, r.Kind, r.ID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if old.Version != r.Version {
			return store.ErrConflict
		}
		// With one counter for all, a record made again gets no version it had before.
		records := top(tx, recordsBucket)
		version, err := records.NextSequence()
		if err != nil {
			return err
		}
		next.Version = strconv.FormatUint(version, 10)
		if err := set(records, recordKey(r.Kind, r.ID), encodeRecord(next)); err != nil {
			return err
		}
		return relist(tx, old, next)
	}})
	if err != nil {
		return "", err
	}
	return next.Version, nil
}

// Delete implements [store.Records].
func (s *Store) Delete(ctx context.Context, kind, id, version string) error {
	return s.writeWithReserve(ctx, func(tx *bbolt.Tx) error {
		old, err := s.loadRecord(tx, kind, id)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if err != nil || old.Version != version {
			return store.ErrConflict
		}
		if err := unset(top(tx, recordsBucket), recordKey(kind, id)); err != nil {
			return err
		}
		return relist(tx, old, store.Record{})
	})
}

func encodeRecord(r store.Record) []byte {
	data := field.Append(field.Append(nil, r.Version), r.Value)
	for _, list := range slices.Sorted(maps.Keys(r.Lists)) {
		data = field.Append(field.Append(data, list), r.Lists[list])
	}
	return data
}

func (s *Store) loadRecord(tx *bbolt.Tx, kind, id string) (store.Record, error) {
	key := recordKey(kind, id)
	data, err := s.text.find(top(tx, recordsBucket), key)
	if data == nil {
		return store.Record{}, cmp.Or(err, store.ErrNotFound)
	}
	return decodeRecord(key, data, s.text)
}

func decodeRecord(key, data []byte, text textRule) (store.Record, error) {
	kind, id, named := strings.Cut(string(key), "\x00")
	version, value, data, ok := field.CutPair(data)
	if _, err := strconv.ParseUint(string(version), 10, 64); err != nil || !named || !ok {
		return store.Record{}, errUnreadable
	}
	r := store.Record{Kind: kind, ID: id, Version: string(version), Value: bytes.Clone(value), Lists: map[string]string{}}
	for len(data) > 0 {
		var list, place []byte
		if list, place, data, ok = field.CutPair(data); !ok || bool(text) && len(list) == 0 {
			return store.Record{}, errUnreadable
		}
		r.Lists[string(list)] = string(place)
	}
	if r.Check() != nil || text.check(key[:1]) != nil || text.check(value) != nil {
		return store.Record{}, errUnreadable
	}
	return r, nil
}
