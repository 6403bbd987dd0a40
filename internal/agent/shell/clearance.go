package shell

import (
	"context"
	"errors"
	"time"
)

// Silence is how long a command is sure to run on after its [Clearance] last
// answered. A second later it has been suspended.
const Silence = time.Second

// ErrLapsed is the error of a command that was killed when its [Clearance] ran out.
var ErrLapsed = errors.New("the runner lost touch with the server")

// A Clearance is asked before a command starts, and several times a second while
// it runs. While no answer comes, because the Clearance blocks or this process is
// suspended, the command is suspended too. It is killed if none has come by
// until, unless that is zero. An error kills it at once.
type Clearance func(context.Context) (until time.Time, err error)

type clearanceKey struct{}

// WithClearance returns a context whose commands run only as c allows.
func WithClearance(ctx context.Context, c Clearance) context.Context {
	return context.WithValue(ctx, clearanceKey{}, c)
}

// askClearance asks the context's Clearance. Without one, there is no limit.
func askClearance(ctx context.Context) (until time.Time, err error) {
	if c, ok := ctx.Value(clearanceKey{}).(Clearance); ok {
		return c(ctx)
	}
	return time.Time{}, nil
}
