package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/credentials"
	"planroom/internal/wire"
	"planroom/planmode"
)

// patience is how long a server may take over each request.
const patience = 5 * time.Second

// Login is a server and a token as flags give them. What is empty comes from the saved logins.
type Login struct{ Server, Token string }

// Servers examines logins. It asks about each only once, however many agents
// share it, since a server counts wrong tokens against an address.
type Servers struct {
	// Given is the login of the command line.
	Given Login
	// Fallback is where a given token goes if no other server is known.
	Fallback string

	examined sync.Map // credentials.Credential to func() []Finding
	// noneKnown says that [Servers.Check] found no server to examine, given or saved.
	noneKnown bool
}

// Check examines the given login's server, its token, and a socket between them.
func (s *Servers) Check(ctx context.Context) []Finding {
	chosen, err := s.choose(ctx, s.Given)
	switch missing, ok := errors.AsType[credentials.MissingError](err); {
	case ok && missing.Server == "":
		s.noneKnown = true
		return []Finding{{"server", Unused, err.Error(), ""}}
	case ok:
		chosen.Server = missing.Server
	case err != nil:
		return []Finding{{"server", Fault, err.Error(), ""}}
	}
	return s.examine(ctx, chosen)
}

// Conclusion is the last word of a [Run] that included [Servers.Check], and found no fault.
func (s *Servers) Conclusion() string {
	if !s.noneKnown {
		return "No faults."
	}
	return `
No faults, but Planroom is not set up here yet. Run one of these:
  planroom                     to start a server, and an agent in this folder
  planroom login --server URL  to use a server that your team runs`
}

func (s *Servers) choose(ctx context.Context, login Login) (credentials.Credential, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return credentials.Choose(ctx, login.Server, login.Token, s.Fallback)
}

func (s *Servers) examine(ctx context.Context, login credentials.Credential) []Finding {
	once, _ := s.examined.LoadOrStore(login, sync.OnceValue(func() []Finding { return examineLogin(ctx, login) }))
	return once.(func() []Finding)()
}

// examineLogin checks a server, the token and a socket, in that order. It stops at a fault that
// leaves the rest unknown.
func examineLogin(ctx context.Context, login credentials.Credential) []Finding {
	c, err := client.New(login.Server, login.Token)
	if err != nil {
		return []Finding{{"token", Fault, err.Error(), ""}}
	}
	// This comes first, since it alone says why a store is away. A proxy may keep it to itself, so only an outage counts.
	var health wire.Health
	err = withinPatience(ctx, c, func(ctx context.Context) (err error) { health, err = c.Ready(ctx); return err })
	if client.IsOutage(err) || errors.Is(err, errSilent) {
		return []Finding{serverFault(err)}
	}
	var me wire.Identity
	err = withinPatience(ctx, c, func(ctx context.Context) (err error) { me, err = c.Me(ctx); return err })
	refused := planmode.CodeOf(err) == wire.CodeUnauthorized
	switch {
	case err == nil && me.Kind == "":
		return []Finding{serverFault(fmt.Errorf("%s does not answer as Planroom does", c.Server()))}
	case err != nil && !refused:
		return []Finding{serverFault(err)}
	}

	server := Finding{"server", OK, c.Server(), ""}
	if health.Status == wire.HealthFull {
		server = Finding{"server", Fault, c.Server() + ": its store is full, so no plan can be put up or approved", "Delete sessions, or give the store more room."}
	}
	logIn := fmt.Sprintf("Run `planroom login --server %s`.", c.Server())
	if login.Token != "" {
		logIn += " A --token or PLANROOM_TOKEN would override that login."
	}
	untried := Finding{"socket", Unused, "not checked, for want of a token", ""}
	switch {
	case login.Token == "":
		return []Finding{server, {"token", Fault, "none is saved for this server", logIn}, untried}
	case refused:
		return []Finding{server, {"token", Fault, "the server does not know it; it may have been revoked", logIn}, untried}
	case me.Kind != wire.AgentToken:
		return []Finding{server, {"token", Fault, "it is a personal token, with which an agent could approve its own plans", logIn}, examineSocket(ctx, c)}
	}
	return []Finding{server, {"token", OK, "an agent token of " + me.Name, ""}, examineSocket(ctx, c)}
}

// errSilent is the failure of a request that had no answer in time.
var errSilent = fmt.Errorf("did not answer within %s", patience)

func withinPatience(ctx context.Context, c *client.Client, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := request(ctx)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%s %w", c.Server(), errSilent)
	}
	return err
}

func serverFault(err error) Finding {
	remedy := "Check that --server is Planroom's own address, with no path, and that a proxy passes requests to it."
	switch {
	case strings.Contains(err.Error(), "x509:"):
		remedy = "Give the server a valid certificate for that name. If your own authority signs it, add that to this machine's trusted ones."
	case strings.Contains(err.Error(), http.ErrSchemeMismatch.Error()):
		remedy = "Write http:// in --server, or give the server a certificate."
	case client.IsUnready(err):
		remedy = "The server is running, and its log has the cause."
	case client.IsOutage(err), errors.Is(err, errSilent):
		remedy = "Start it with `planroom up`, or name another with --server. If it is running, see its log, and any proxy or firewall before it."
	}
	return Finding{"server", Fault, err.Error(), remedy}
}

func examineSocket(ctx context.Context, c *client.Client) Finding {
	switch err := withinPatience(ctx, c, c.ProbeSocket); {
	case err == nil:
		return Finding{"socket", OK, "a WebSocket reaches the server", ""}
	case errors.Is(err, client.ErrNoProbe):
		return Finding{"socket", Unused, "not checked: " + err.Error(), ""}
	case errors.Is(err, client.ErrSocketsBlocked):
		return Finding{"socket", Fault, err.Error(), ""}
	default:
		return Finding{"socket", Fault, err.Error(), "Other requests get through. If there is a proxy, " + client.ProxyRemedy + "."}
	}
}
