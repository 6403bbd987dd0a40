package redis

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"planroom/internal/store"
)

const (
	// maxGroup is how many appends share a round trip.
	maxGroup = 256
	// groupedBytes is the largest append that does. A larger one would hold up
	// the others, so it takes a connection of its own.
	groupedBytes = 16 << 10
	// stuckAfter is how long a group may keep the next from being sent.
	stuckAfter = 250 * time.Millisecond
)

// write is an append on its way to Redis.
type write struct {
	step
	intent string // its entry in the outbox's index, if it needs one

	deadline time.Time
	done     chan error // has room for the answer, since the caller may have left
}

// Append implements [store.Log].
func (s *Store) Append(ctx context.Context, a store.Append) error {
	if err := cmp.Or(a.Check(), unavailable(ctx.Err())); err != nil {
		return err
	}
	w := s.newWrite(a)
	if err := s.vouch(ctx, w.step); err != nil {
		return err
	}
	err := s.submit(ctx, w)
	if errors.Is(err, store.ErrConflict) && a.After.Seq > 0 {
		// The append was not guarded, so the log may have gone with all the data.
		_, failure := s.Head(ctx, a.Session)
		return cmp.Or(failure, err)
	}
	return err
}

func (s *Store) newWrite(a store.Append) *write {
	now := time.Now()
	w := &write{deadline: now.Add(callTimeout), done: make(chan error, 1)}
	if a.Outbox {
		w.intent = intent{at: now, after: a.After.Seq, epoch: a.ID, session: a.Session}.String()
	}
	script, keys, args := s.scripts.append, s.keys.appended(a), appendArgs(a, w.intent)
	if a.Frees {
		script = s.scripts.forceAppend
	}
	if a.After.Seq == 0 {
		w.step = s.guarded(script, keys, args...)
	} else {
		// A later append needs no guard: in an emptied Redis, the head that it follows is gone, and it conflicts.
		w.step = step{script: script, keys: keys, args: append(args, "")}
	}
	return w
}

// submit returns the answer to a write.
func (s *Store) submit(ctx context.Context, w *write) error {
	if w.bytes() > groupedBytes {
		s.commit(ctx, []*write{w})
		return <-w.done
	}

	for queue := s.writes; ; queue = nil {
		select {
		case queue <- w:
		case err := <-w.done:
			return err
		case <-ctx.Done():
			return unavailable(ctx.Err())
		case <-s.closed:
			return unavailable(goredis.ErrClosed)
		}
	}
}

// commitQueued sends appends until ctx ends, or it is relieved. Whatever queued
// up during one round trip shares the next.
func (s *Store) commitQueued(ctx context.Context) {
	for group := make([]*write, 0, maxGroup); ; clear(group) {
		select {
		case first := <-s.writes:
			runtime.Gosched() // for the callers that are about to queue
			group = s.gather(group[:0], first)
		case <-ctx.Done():
			return
		}
		began := time.Now()
		if relieved := s.commitOrHandOver(ctx, group); relieved {
			return
		}
		linger(began, len(group))
	}
}

// commitOrHandOver is commit, but leaves the queue to another goroutine if it
// takes long, so that one silent connection holds up one group only.
func (s *Store) commitOrHandOver(ctx context.Context, group []*write) (relieved bool) {
	s.workers.Add(1)
	relief := time.AfterFunc(stuckAfter, func() {
		defer s.workers.Done()
		s.commitQueued(ctx)
	})
	s.commit(ctx, group)
	if relieved = !relief.Stop(); !relieved {
		s.workers.Done()
	}
	return relieved
}

// gather adds to group the writes that are waiting, and refuses those that have
// waited too long.
func (s *Store) gather(group []*write, w *write) []*write {
	for now := time.Now(); ; w = <-s.writes {
		if now.Before(w.deadline) {
			group = append(group, w)
		} else {
			w.done <- unavailable(context.DeadlineExceeded)
		}
		if len(group) == maxGroup || len(s.writes) == 0 {
			return group
		}
	}
}

// commit answers every write of the group, by the deadline of the first. Each
// is a script of its own, which fails or conflicts alone.
func (s *Store) commit(ctx context.Context, group []*write) {
	if len(group) == 0 {
		return
	}
	ctx, cancel := context.WithDeadline(ctx, group[0].deadline)
	defer cancel()

	if err := s.refused(ctx); err != nil {
		for _, w := range group {
			w.done <- err
		}
		return
	}
	var intents []any
	for _, w := range group {
		if w.intent != "" {
			intents = append(intents, w.intent)
		}
	}
	if len(intents) == 0 {
		s.appendAll(ctx, group, nil)
		return
	}
	intend := s.guarded(s.scripts.intend, []string{s.keys.intents()}, intents...)
	if s.cluster == nil && !s.oneSlot {
		s.appendAll(ctx, group, &intend)
	} else {
		s.appendAcrossShards(ctx, group, intend)
	}
}

// appendAll sends and answers writes. intend, unless it is nil, precedes them in
// one pipeline, and so on one connection: a failover cannot come between.
func (s *Store) appendAll(ctx context.Context, group []*write, intend *step) {
	steps := make([]step, len(group))
	for i, w := range group {
		steps[i] = w.step
	}
	var first func(goredis.Pipeliner)
	var intended *goredis.Cmd
	if intend != nil {
		first = func(pipe goredis.Pipeliner) { intended = intend.script.Eval(ctx, pipe, intend.keys, intend.args...) }
	}
	s.pipeline(ctx, steps, first, func(i int, reply *goredis.Cmd) {
		if group[i].intent != "" && intended != nil && intended.Err() != nil {
			reply = intended
		}
		group[i].done <- s.verdict(reply)
	})
}

// appendAcrossShards sends no append before its intent, which may be on another
// shard, has been acknowledged.
func (s *Store) appendAcrossShards(ctx context.Context, group []*write, intend step) {
	lineage := s.lineage.Load()
	err := s.change(ctx, intend)
	var ready []*write
	for _, w := range group {
		if err != nil && w.intent != "" {
			w.done <- err
		} else {
			ready = append(ready, w)
		}
	}
	s.appendAll(ctx, ready, nil)
	// The intents may be lost, and the mending of that may have run before the appends.
	if s.lineage.Load() != lineage {
		s.tear()
	}
}

func (w *write) bytes() (size int) {
	for _, arg := range w.args {
		if data, ok := arg.([]byte); ok {
			size += len(data)
		}
	}
	return size
}

// appendArgs returns the arguments of lua/append.lua.
func appendArgs(a store.Append, intent string) []any {
	args := make([]any, 0, 11+len(a.Events)+2*(len(a.Entries)+len(a.Facts)))
	args = append(args, a.ID, a.After.Seq, a.After.Epoch, intent, len(a.Events))
	for _, event := range a.Events {
		args = append(args, event)
	}
	if a.Snapshot == nil {
		args = append(args, 0)
	} else {
		args = append(args, 1, "snapshot", a.Snapshot)
	}
	return appendHash(appendHash(args, a.Entries), a.Facts)
}

func appendHash[K comparable](args []any, hash map[K][]byte) []any {
	args = append(args, len(hash))
	for name, value := range hash {
		args = append(args, name, value)
	}
	return args
}
