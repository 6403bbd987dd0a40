package inbox

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"planroom/internal/store"
)

// upgraders is how many lines are rewritten at a time. It is small because each
// may replay a whole log, while people wait for their pages.
const upgraders = 4

// upgrade rewrites the lines of these sessions that an earlier release stored.
// When there are none, it costs one count.
func (in *Inbox) upgrade(ctx context.Context, ids []string) error {
	current, err := in.lines.Count(ctx, versionList(lineVersion))
	if err != nil || current == len(ids) {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(upgraders)
	for _, id := range ids {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error { return in.excuse(ctx, id, in.upgradeLine(ctx, id)) })
	}
	return group.Wait()
}

func (in *Inbox) upgradeLine(ctx context.Context, id string) error {
	line, err := in.lines.Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) { // the outbox will bring it
		return nil
	}
	if err == nil && line.Version < lineVersion {
		_, err = in.update(ctx, id)
	}
	return err
}
