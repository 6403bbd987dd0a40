package client

import (
	"context"
	"net/http"

	"planroom/internal/wire"
)

// Me says whose token the client has. It tries once, so that a command can tell
// at its start that the server is not there.
func (c *Client) Me(ctx context.Context) (wire.Identity, error) {
	var me wire.Identity
	err := c.sendOnce(ctx, request{method: http.MethodGet, path: "/me"}, &me)
	return me, err
}

// AwaitMe is [Client.Me], for a server that may not have started yet.
func (c *Client) AwaitMe(ctx context.Context) (wire.Identity, error) {
	return fetch[wire.Identity](ctx, c, request{method: http.MethodGet, path: "/me"})
}

// StartLogin asks for an agent token, which a person must confirm. It tries once.
func (c *Client) StartLogin(ctx context.Context, name string) (wire.Login, error) {
	var login wire.Login
	err := c.sendOnce(ctx, request{method: http.MethodPost, path: "/logins", body: wire.NewLogin{Name: name}}, &login)
	return login, err
}

// CollectLogin waits until a person has confirmed the login.
func (c *Client) CollectLogin(ctx context.Context, login wire.Login) (wire.Token, error) {
	collect := request{
		method: http.MethodPost, path: "/logins/collect", wait: hold,
		body: wire.CollectLogin{Secret: login.Secret},
	}
	for {
		token, err := fetch[wire.Token](ctx, c, collect)
		if err != nil || token.Token != "" {
			return token, err
		}
	}
}
