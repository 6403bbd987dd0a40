package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/wire"
)

const (
	// exitUnhealthy is what Docker asks of a health check. It reserves 2.
	exitUnhealthy = 1
	healthTimeout = 4 * time.Second
)

func newHealthCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Check that the server on this machine is ready",
		Long: `Ask the server on this machine whether it is ready, as a container's health
check does. It exits with 0 if so, and with 1 if not.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, _, err := net.SplitHostPort(address); err != nil {
				return fmt.Errorf("--listen takes HOST:PORT, such as %s: %w", defaultListen, err)
			}
			full, err := checkReady(cmd.Context(), localURL(address).String())
			if err != nil {
				return exitError{code: exitUnhealthy, err: err}
			}
			if full {
				cmd.PrintErrln("The store is full: sessions can only be read, cancelled and deleted.")
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "ready")
			return err
		},
	}
	cmd.Flags().StringVar(&address, "listen", defaultListen, "`ADDRESS` that the server listens on")
	return cmd
}

func checkReady(ctx context.Context, server string) (full bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, server+"/readyz", nil)
	if err != nil {
		return false, err
	}
	// A bare transport takes no proxy from the environment, and follows no redirect.
	resp, err := new(http.Transport).RoundTrip(req)
	if err != nil {
		return false, fmt.Errorf("cannot reach %s: %w", server, err)
	}
	defer resp.Body.Close()
	body := json.NewDecoder(io.LimitReader(resp.Body, 4<<10))
	if resp.StatusCode == http.StatusOK {
		var health wire.Health
		return body.Decode(&health) == nil && health.Status == wire.HealthFull, nil
	}
	var reply wire.Error
	if body.Decode(&reply) != nil || reply.Error.Message == "" {
		return false, fmt.Errorf("%s answered %s", server, resp.Status)
	}
	return false, fmt.Errorf("not ready: %s", reply.Error.Message)
}
