package runner

import (
	"context"
	"time"
)

// partingTime bounds the requests that a runner still makes as it stops, so that Ctrl-C is prompt.
const partingTime = 2 * time.Second

// Parting returns a short-lived context for what is still worth telling the
// server once ctx has ended.
func Parting(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), partingTime)
}
