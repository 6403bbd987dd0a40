package client

import (
	"context"
	"iter"
	"slices"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Pager reads the page of a log that comes before an event, as [Session.Before] does.
type Pager interface {
	Before(ctx context.Context, seq uint64, limit int) (wire.Transcript, error)
}

// Backward yields a log's events from the one at seq towards the first, fetching
// pageSize of them at a time. An error is the last thing that it yields.
func Backward(ctx context.Context, log Pager, seq uint64, pageSize int) iter.Seq2[planmode.Event, error] {
	return func(yield func(planmode.Event, error) bool) {
		for before, more := seq+1, true; more; {
			page, err := log.Before(ctx, before, pageSize)
			if err != nil {
				yield(planmode.Event{}, err)
				return
			}
			for _, e := range slices.Backward(page.Events) {
				if !yield(e, nil) {
					return
				}
				before = e.Seq
			}
			more = page.HasMore
		}
	}
}
