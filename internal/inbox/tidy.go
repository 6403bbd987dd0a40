package inbox

import (
	"context"
	"errors"
	"time"

	"planroom/internal/store"
)

// tidyEvery is the longest between two rounds of [Inbox.Tidy].
const tidyEvery = time.Hour

// Tidy removes stray lines and rewrites old ones until ctx ends and, if retention is above
// zero, deletes the sessions that have been finished for that long. Every replica may
// run it, since each deletion is decided against the head of its session's log.
// Each round ends with the chores, which can so count on lines of the present version.
//
// It looks at start, and then every tenth of the retention, but at least hourly. If replicas are
// given different retentions, the shortest wins.
func (in *Inbox) Tidy(ctx context.Context, retention time.Duration, chores ...func(context.Context) error) {
	pause := tidyEvery
	if retention > 0 {
		pause = min(max(retention/10, time.Second), tidyEvery)
	}
	for {
		err := in.tidy(ctx, retention)
		for _, chore := range chores {
			err = errors.Join(err, chore(ctx))
		}
		if err != nil && ctx.Err() == nil {
			in.log.Warn("old sessions were not tidied", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (in *Inbox) tidy(ctx context.Context, retention time.Duration) error {
	ids, err := in.db.SessionIDs(ctx)
	if err != nil {
		return err
	}
	if err := in.dropStrays(ctx, ids); err != nil {
		return err
	}
	// Pruning is how a full store gets the room to rewrite old lines, in a later round.
	if err := in.upgrade(ctx, ids); retention <= 0 || err != nil && !errors.Is(err, store.ErrFull) {
		return err
	}
	before := time.Now().Add(-retention)
	for _, id := range ids {
		if err := in.excuse(ctx, id, in.prune(ctx, id, before)); err != nil {
			return err
		}
	}
	return nil
}

// dropStrays removes the lines that have no session. A backup holds one for a
// session that began while it was being taken.
func (in *Inbox) dropStrays(ctx context.Context, ids []string) error {
	keys, err := in.db.RecordKeys(ctx)
	if err != nil {
		return err
	}
	exists := make(map[string]bool, len(ids))
	for _, id := range ids {
		exists[id] = true
	}
	for _, key := range keys {
		if key.Kind != in.lines.Kind && key.Kind != in.unread.Kind || exists[key.ID] {
			continue
		}
		// refresh looks again, and so spares a session that has just begun.
		if err := in.excuse(ctx, key.ID, in.refresh(ctx, key.ID)); err != nil {
			return err
		}
	}
	return nil
}

// prune asks the line first, which saves loading the sessions that are recent.
func (in *Inbox) prune(ctx context.Context, id string, before time.Time) error {
	line, err := in.lines.Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || !line.UpdatedAt.Before(before) {
		return err
	}
	pruned, err := in.sessions.Prune(ctx, id, before)
	if pruned {
		in.log.Info("session pruned", "session", id)
	}
	return err
}
