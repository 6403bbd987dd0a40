package storetest

import (
	"context"
	"errors"
	"fmt"

	"planroom/internal/store"
)

func lifeTests() []test {
	return []test{
		{"Store/keeps everything when reopened", reopenKeeps},
		{"Store/is unavailable once closed", closedFails},
		{"Store/does nothing for a context that has ended", endedContext},
		{"Store/keeps what it acknowledged while closing", closeUnderLoad},
	}
}

func reopenKeeps(f *fixture) {
	a := f.append(f.full(session, "text"))
	r := f.put(listed("a", "1"))
	before := f.contents(session)

	f.reopen()
	f.ok(f.db.Ping(f.Context()))
	f.append(a)
	f.equal("session", f.contents(session), before)
	f.holds(list, r)
	f.delete(r)
}

// callAll returns the error of each method that can fail.
func callAll(ctx context.Context, db store.Store, a store.Append, r store.Record) map[string]error {
	errs := map[string]error{
		"Ping":   db.Ping(ctx),
		"Append": db.Append(ctx, a),
		"Settle": db.Settle(ctx, []store.OutboxEntry{{Session: a.Session, Epoch: a.After.Epoch}}),
		"Delete": db.Delete(ctx, r.Kind, r.ID, r.Version),
	}
	_, errs["Head"] = db.Head(ctx, a.Session)
	_, errs["View"] = db.View(ctx, a.Session, store.Position{}, nil)
	_, errs["Events"] = db.Events(ctx, a.Session, 0, 1)
	_, errs["Fact"] = db.Fact(ctx, a.Session, 1)
	_, errs["Facts"] = db.Facts(ctx, a.Session)
	_, errs["Outbox"] = db.Outbox(ctx, 1)
	_, errs["Get"] = db.Get(ctx, r.Kind, r.ID)
	_, errs["Put"] = db.Put(ctx, r)
	_, errs["List"] = db.List(ctx, store.Query{Kind: r.Kind, List: list, Limit: 1})
	_, errs["Count"] = db.Count(ctx, r.Kind, list)
	return errs
}

func closedFails(f *fixture) {
	a, r := f.full(session, "text"), f.put(listed("a", "1"))
	f.ok(f.db.Close())
	for method, err := range callAll(f.Context(), f.db, a, r) {
		f.fails(method, err, store.ErrUnavailable)
	}
	// The bus cannot fail, even now.
	f.db.Subscribe("topic", func([]byte) {})()
	f.db.Publish("topic", []byte("text"))
}

func endedContext(f *fixture) {
	f.append(f.full(session, "kept"))
	r, before := f.put(listed("a", "1")), f.contents(session)
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	for method, err := range callAll(ctx, f.db, f.full(session, "too late"), r) {
		f.fails(method, err, store.ErrUnavailable)
		f.equal(method+" names the cause", errors.Is(err, context.Canceled), true)
	}
	f.equal("session", f.contents(session), before)
	f.holds(list, r)
}

func closeUnderLoad(f *fixture) {
	acknowledged := make([]store.Position, 8)
	errs := f.together(len(acknowledged), func(_ store.Store, i int) error {
		for n := 0; ; n++ {
			if i == 0 && n == 20 {
				_ = f.db.Close()
			}
			a := store.Append{ID: fmt.Sprint(i, "-", n), Session: fmt.Sprint(i), After: acknowledged[i], Events: texts("text")}
			if err := f.db.Append(f.Context(), a); err != nil {
				return err
			}
			acknowledged[i] = a.Head()
		}
	})
	f.db = f.connect()
	for i, err := range errs {
		f.fails("the last append", err, store.ErrUnavailable)
		if head := f.head(fmt.Sprint(i)); head.Seq < acknowledged[i].Seq {
			f.Errorf("session %d ends at %d, but %d was acknowledged", i, head.Seq, acknowledged[i].Seq)
		}
	}
}
