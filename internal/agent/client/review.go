package client

import (
	"context"
	"net/http"
	"net/url"

	"planroom/internal/wire"
	"planroom/planmode"
)

// OpenReview continues a plain review or begins one. The process must then [Session.Hold] it.
func (c *Client) OpenReview(ctx context.Context, r wire.OpenReview) (wire.OpenedReview, error) {
	return fetch[wire.OpenedReview](ctx, c, request{method: http.MethodPost, path: "/reviews", body: r})
}

// Hold keeps other processes from continuing a review. It returns only when ctx ends or the server refuses.
func (s Session) Hold(ctx context.Context, process string) error {
	poll := s.read(holdPath(process), nil)
	poll.wait = hold
	// Both are repeated together, so that a poll which was cut off is followed by a renewal.
	attempt := func(ctx context.Context) error {
		if err := s.client.sendOnce(ctx, s.write(http.MethodPut, holdPath(process), nil), nil); err != nil {
			return err
		}
		return s.client.sendOnce(ctx, poll, nil)
	}
	for {
		if err := s.client.retryDuringOutage(ctx, attempt); err != nil {
			return err
		}
	}
}

// Release ends a hold. It tries once: the next process takes over a hold that nobody answers for.
func (s Session) Release(ctx context.Context, process string) error {
	return s.client.sendOnce(ctx, s.write(http.MethodDelete, holdPath(process), nil), nil)
}

// Collect takes the verdict of a plain review, which the session that it returns has.
func (s Session) Collect(ctx context.Context, c planmode.Collect) (wire.Session, error) {
	return fetch[wire.Session](ctx, s.client, s.write(http.MethodPost, "/collect", c))
}

func holdPath(process string) string { return "/holds/" + url.PathEscape(process) }
