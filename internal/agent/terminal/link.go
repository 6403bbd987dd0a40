package terminal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/wire"
	"planroom/planmode"
)

// quietFor is how long nothing is relayed to a server that took requests and never answered.
const quietFor = 30 * time.Second

// Dialer returns a client, of the given server if there is a choice.
type Dialer func(ctx context.Context, server string) (*client.Client, error)

// Contact is the part of a [Link] that outlasts one run of a hook.
type Contact struct {
	// Server is empty until the conversation has a session.
	Server string `json:"server,omitempty"`
	// QuietUntil spares each tool the wait for a server that does not answer.
	QuietUntil time.Time `json:"quiet_until,omitzero"`
}

// Link is one hook's way to the server.
type Link struct {
	Dial Dialer
	// Patience is how long the server may be away when an answer depends on it.
	Patience time.Duration
	// Client is set while requests run, and stays so after they have succeeded.
	Client *client.Client
}

// RetryUntilDeadline runs requests on which a hook's reply depends, and gives a restart time to finish.
func (l *Link) RetryUntilDeadline(ctx context.Context, to *Contact, requests func(context.Context) error) error {
	return l.run(ctx, to, false, requests)
}

// TryOnce runs requests that the reply can do without, and gives up at the first outage.
func (l *Link) TryOnce(ctx context.Context, to *Contact, requests func(context.Context) error) error {
	if time.Now().Before(to.QuietUntil) {
		return fmt.Errorf("%s does not answer", to.Server)
	}
	return l.run(ctx, to, true, requests)
}

// Create starts a session, within requests that the link runs. It refuses any token but an agent's.
func (l *Link) Create(ctx context.Context, draft wire.NewSession) (wire.Session, error) {
	me, err := l.Client.AwaitMe(ctx)
	if err != nil {
		return wire.Session{}, err
	}
	if me.Kind != wire.AgentToken {
		return wire.Session{}, errors.New("this is a personal token, with which an agent could approve its own plans; " +
			"get an agent token with `planroom login`")
	}
	return l.Client.Create(ctx, draft)
}

func (l *Link) run(ctx context.Context, to *Contact, once bool, requests func(context.Context) error) error {
	if l.Client == nil {
		dialled, err := l.Dial(ctx, to.Server)
		if err != nil {
			return err
		}
		l.Client = dialled
	}
	silent := fmt.Errorf("%s does not answer", l.Client.Server())
	ctx, stop := context.WithTimeoutCause(ctx, l.Patience, silent)
	defer stop()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var outage error
	l.Client.OnLink = func(err error) {
		if outage = err; err != nil && once {
			giveUp(err)
		}
	}
	err := requests(ctx)
	if ctx.Err() != nil {
		l.Client = nil // it would not report the next outage, being still in this one
	}
	switch {
	case err == nil:
		to.QuietUntil = time.Time{}
	case errors.Is(err, silent) && outage != nil:
		return outage
	case errors.Is(err, silent):
		to.QuietUntil = time.Now().Add(quietFor)
	case planmode.CodeOf(err) == wire.CodeUnauthorized:
		return errors.New("the server does not know this token; get a new one with `planroom login`")
	}
	return err
}
