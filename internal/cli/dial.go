package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"planroom/internal/agent/client"
	"planroom/internal/agent/credentials"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

// defaultServer is where `up` and `serve` listen unless told otherwise.
const defaultServer = "http://" + defaultListen

// clientFlags say which server an agent command uses, and as whom.
type clientFlags struct {
	server, token string
}

func (f *clientFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.server, "server", "", "the server's `URL` (default: that of the latest login, or of a running planroom up)")
	cmd.Flags().StringVar(&f.token, "token", "", "an agent `TOKEN`, never a personal one (default: the one saved for that server)")
}

// dial returns a client whose token the server knows as an agent's. A server
// that does not answer is waited for if patient, and is an error otherwise.
func (f *clientFlags) dial(ctx context.Context, patient bool, stderr io.Writer) (*client.Client, error) {
	chosen, err := f.choose(ctx)
	if err != nil {
		return nil, err
	}
	c, err := newClient(chosen.Server, chosen.Token, stderr)
	if err != nil {
		return nil, err
	}
	identify := c.Me
	if patient {
		identify = c.AwaitMe
	}
	switch me, err := identify(ctx); {
	case client.IsOutage(err):
		return nil, fmt.Errorf("%w; start a server with `planroom up`, or name another with --server", err)
	case planmode.CodeOf(err) == wire.CodeUnauthorized:
		return nil, fmt.Errorf("%s does not know this token; get a new one with `planroom login --server %[1]s`", c.Server())
	case err != nil:
		return nil, err
	case me.Kind != wire.AgentToken:
		return nil, fmt.Errorf("this is a personal token, with which an agent could approve its own plans; "+
			"get an agent token with `planroom login --server %s`", c.Server())
	}
	return c, nil
}

// choose completes the flags from what is saved.
func (f *clientFlags) choose(ctx context.Context) (credentials.Credential, error) {
	return credentials.Choose(ctx, f.server, f.token, defaultServer)
}

// newClient returns a client that tells the terminal of outages.
func newClient(server, token string, stderr io.Writer) (*client.Client, error) {
	c, err := client.New(server, token)
	if err != nil {
		return nil, err
	}
	c.OnLink = func(err error) {
		if err != nil {
			fmt.Fprintf(stderr, "Waiting for the server: %s\n", show.Printable(err.Error()))
			return
		}
		fmt.Fprintln(stderr, "The server is answering.")
	}
	return c, nil
}
