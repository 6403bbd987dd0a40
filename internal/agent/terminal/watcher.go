package terminal

import (
	"context"
	"path/filepath"
	"slices"
	"time"
)

const (
	// [Hook.Watch] tries to reach a server that is away every watchRetry, and gives up after watchFor.
	watchRetry = time.Second
	watchFor   = time.Hour
)

// Watch waits for the hook that holds a card to end, and takes the card down if
// that hook did not. An agent may kill a hook without warning, and need send no event afterwards.
// A review that is set aside stays up until another hook waits for it, or the model's turn is over.
func (h *Hook) Watch(ctx context.Context, path string) error {
	probe := probeOf(path)
	_ = probe.RLock() // fails if the hook has already ended
	_ = probe.Close()
	mine := func(k card) bool { return k.ID == filepath.Base(path) }
	ctx, stop := context.WithTimeout(ctx, watchFor)
	defer stop()
	for tick := time.Tick(watchRetry); ; {
		c := h.conversation(Folder(filepath.Dir(path)))
		if s, err := loadState(c.folder); err != nil || !slices.ContainsFunc(s.Cards, mine) {
			return err
		}
		var held bool
		err := c.locked(ctx, func() error {
			if held = mine(card{ID: c.Aside.Card}); !held {
				// A hook that has taken up the wait has a watcher of its own.
				return c.tryOnce(ctx, func(ctx context.Context) error {
					return c.closeCards(ctx, func(k card) bool { return mine(k) && c.outdated(k) })
				})
			}
			if c.Aside.abandoned(c.agent) {
				return c.GiveUpReview(ctx)
			}
			return nil
		})
		if err == nil && !held {
			return nil
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return err
		}
	}
}
