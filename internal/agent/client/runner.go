package client

import (
	"context"
	"net/http"
	"net/url"

	"planroom/internal/wire"
	"planroom/planmode"
)

// Register gives a runner a new lease, and ends any that its key had.
func (c *Client) Register(ctx context.Context, r wire.Registration) (wire.Lease, error) {
	return fetch[wire.Lease](ctx, c, request{method: http.MethodPost, path: "/runners", body: r})
}

// Renew extends a lease. It tries once, because the lease runs from the moment
// that the attempt which succeeds was sent, and its holder must know when that was.
func (c *Client) Renew(ctx context.Context, lease wire.Lease) error {
	return c.sendOnce(ctx, request{method: http.MethodPut, path: leasePath(lease)}, nil)
}

// Release gives a lease up. It tries once: the lease runs out anyway.
func (c *Client) Release(ctx context.Context, lease wire.Lease) error {
	return c.sendOnce(ctx, request{method: http.MethodDelete, path: leasePath(lease)}, nil)
}

// Work returns the sessions that need the runner, once they differ from those
// of the cursor, or after a while.
func (c *Client) Work(ctx context.Context, lease wire.Lease, cursor string) (wire.Work, error) {
	return fetch[wire.Work](ctx, c, request{
		method: http.MethodGet, path: runnerPath(lease) + "/work", wait: hold,
		query: url.Values{"lease": {decimal(lease.Lease)}, "cursor": {cursor}},
	})
}

// Claim takes a session for a runner. It returns a handle whose writes carry the
// claim's generation, and the session as the claim left it.
func (c *Client) Claim(ctx context.Context, lease wire.Lease, id string) (Session, wire.Session, error) {
	s := c.Session(id)
	claim := planmode.Claim{RunnerID: lease.RunnerID, Lease: lease.Lease}
	claimed, err := fetch[wire.Claimed](ctx, c, s.write(http.MethodPost, "/claim", claim))
	s.generation = claimed.Generation
	return s, claimed.Session, err
}

func runnerPath(lease wire.Lease) string { return "/runners/" + url.PathEscape(lease.RunnerID) }

func leasePath(lease wire.Lease) string { return runnerPath(lease) + "/leases/" + decimal(lease.Lease) }
