package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"planroom/internal/agent/credentials"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

func newLoginCommand() *cobra.Command {
	var server string
	cmd := &cobra.Command{
		Use:   "login --server URL",
		Short: "Get an agent token from a server, and save it",
		Long: `Ask a server for an agent token. Someone who is signed in confirms it in a
browser, within 10 minutes. The token is saved in planroom/credentials under
your configuration folder, and is sent to that server only. The other commands
then use the latest login.

You need no login on a machine where "planroom up" is running.`,
		Example: `  planroom login --server https://planroom.example.com`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return login(cmd.Context(), server, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVar(&server, "server", defaultServer, "the server's `URL`")
	return cmd
}

func login(ctx context.Context, server string, stdout, stderr io.Writer) error {
	// Better known now than after a person has confirmed.
	if _, err := credentials.Dir(); err != nil {
		return err
	}
	c, err := newClient(server, "", stderr)
	if err != nil {
		return fmt.Errorf("--server: %w", err)
	}
	started, err := c.StartLogin(ctx, hostname())
	if err != nil {
		return err
	}
	fmt.Fprintf(stdout, "Open %s\nCheck that it shows the code %s, and confirm.\n", show.Printable(started.URL), show.Printable(started.Code))

	token, err := c.CollectLogin(ctx, started)
	switch {
	case ctx.Err() != nil:
		return errors.New("stopped before the login was confirmed; nothing was saved")
	case planmode.CodeOf(err) == planmode.CodeNotFound:
		return errors.New("the login was refused, or has expired; run `planroom login` again")
	case err != nil:
		return err
	}
	if err := (credentials.Credential{Server: c.Server(), Token: token.Token}).Save(); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "Logged in to %s. `planroom agent` and `planroom review` now use it.\n", c.Server())
	return nil
}
