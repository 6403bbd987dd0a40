package client

import (
	"context"
	"errors"
	"net/http"

	"planroom/internal/wire"
	"planroom/planmode"
)

// ErrNoProbe says that the server is of a release that cannot be asked whether sockets reach it.
var ErrNoProbe = errors.New("the server is of an earlier release, which has no socket to try")

// Ready returns an [Outage] if the server says that it is not ready for work. It tries once.
func (c *Client) Ready(ctx context.Context) (wire.Health, error) {
	var health wire.Health
	err := c.sendOnce(ctx, request{method: http.MethodGet, path: "/readyz", outsideAPI: true}, &health)
	return health, err
}

// RequireSockets refuses a way to the server on which no socket will ever open, since a runner
// hears of Cancel through one. Any other failure may pass, or shows at the next request.
func (c *Client) RequireSockets(ctx context.Context) error {
	if err := c.ProbeSocket(ctx); errors.Is(err, ErrSocketsBlocked) {
		return err
	}
	return nil
}

// ProbeSocket opens a socket that belongs to no session, and closes it. It tries once.
func (c *Client) ProbeSocket(ctx context.Context) error {
	conn, err := c.dial(ctx, request{path: "/ws"})
	switch {
	case planmode.CodeOf(err) == planmode.CodeNotFound:
		return ErrNoProbe
	case err != nil:
		return err
	}
	conn.CloseNow()
	return nil
}
