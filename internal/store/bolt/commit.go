package bolt

import (
	"context"
	"errors"
	"slices"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"planroom/internal/store"
)

// maxGroup bounds the writes in a transaction, and so the wait of the first.
const maxGroup = 1024

// write is a change on its way to the file.
type write struct {
	// apply may run more than once. It may return store.ErrConflict only while
	// it has changed nothing, since the transaction then goes on without it.
	apply func(*bbolt.Tx) error
	// frees lets the change use the reserve of a full store.
	frees bool
	done  chan error
}

// write returns once apply's change is durable.
func (s *Store) write(ctx context.Context, apply func(*bbolt.Tx) error) error {
	return s.submit(ctx, &write{apply: apply})
}

// writeWithReserve is write for a change that a full store must take.
func (s *Store) writeWithReserve(ctx context.Context, apply func(*bbolt.Tx) error) error {
	return s.submit(ctx, &write{apply: apply, frees: true})
}

// submit queues a write. After the writer has taken it, the caller waits for the
// outcome even if ctx ends, because the transaction refers to the caller's bytes.
func (s *Store) submit(ctx context.Context, w *write) error {
	if err := ctx.Err(); err != nil {
		return classify(err)
	}
	w.done = make(chan error, 1)
	select {
	case s.queue <- w:
		return classify(<-w.done)
	case <-ctx.Done():
		return classify(ctx.Err())
	case <-s.closing:
		return classify(bolterrors.ErrDatabaseNotOpen)
	}
}

// commitQueued is the only writer. Whatever queued up during one commit shares
// the next, and a lone write waits for nobody, as it would in bbolt's Batch.
func (s *Store) commitQueued() {
	for {
		select {
		case first := <-s.queue:
			s.commit(s.gather(first))
		case <-s.closing:
			return
		}
	}
}

func (s *Store) gather(first *write) []*write {
	group := []*write{first}
	for len(group) < maxGroup {
		select {
		case w := <-s.queue:
			group = append(group, w)
		default:
			return group
		}
	}
	return group
}

// commit answers every write in the group. If their transaction fails, each
// half gets one of its own, until the failure belongs to a single write.
func (s *Store) commit(group []*write) {
	answers, err := s.fit(group)
	switch {
	case err == nil:
		for i, w := range group {
			w.done <- answers[i]
		}
	case len(group) == 1:
		group[0].done <- err
	default:
		s.commit(group[:len(group)/2])
		s.commit(group[len(group)/2:])
	}
}

// fit is transact, with the file grown for as long as the group needs it and the disk allows.
func (s *Store) fit(group []*write) (answers []error, err error) {
	frees := !slices.ContainsFunc(group, func(w *write) bool { return !w.frees })
	for {
		err = s.guard(func() (err error) {
			answers, err = s.transact(group, frees)
			return err
		})
		if !errors.Is(err, bolterrors.ErrMaxSizeReached) {
			break
		}
		if err = s.room.grow(); err != nil {
			break
		}
	}
	if err != nil && noRoom(err) && len(group) == 1 {
		s.room.noteFull()
	}
	s.full.Store(s.room.awaited > 0)
	return answers, err
}

// transact applies the group in one transaction. Each answer is nil or a conflict.
func (s *Store) transact(group []*write, frees bool) (answers []error, err error) {
	tx, err := s.db.Begin(true)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only when Commit has closed the transaction.

	id := tx.ID()
	if err := checkLatest(id-1, s.acknowledged.Load()); err != nil {
		return nil, err
	}
	if err := s.room.admit(tx, frees); err != nil {
		return nil, err
	}
	answers = make([]error, len(group))
	changed := false
	for i, w := range group {
		switch err := w.apply(tx); {
		case err == nil:
			changed = true
		case errors.Is(err, store.ErrConflict):
			answers[i] = err
		default:
			return nil, err
		}
	}
	if !changed {
		return answers, nil
	}
	if err := top(tx, metaBucket).SetSequence(uint64(id)); err != nil {
		return nil, err
	}
	if err := tx.Commit(); err != nil {
		return nil, err
	}
	s.acknowledged.Store(int64(id))
	return answers, nil
}
