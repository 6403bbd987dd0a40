package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"

	"github.com/spf13/cobra"
)

const minMetricsToken = 24

// observeFlags say how an operator watches a server.
type observeFlags struct {
	logFormat, logLevel         string
	metricsListen, metricsToken string
}

func (f *observeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.logFormat, "log-format", "text", "`FORMAT` of the log on standard error: text or json")
	cmd.Flags().StringVar(&f.logLevel, "log-level", "info", "least `LEVEL` to log: debug, info, warn or error")
	cmd.Flags().StringVar(&f.metricsListen, "metrics-listen", "", "serve /metrics on this `ADDRESS`, and not on that of --listen")
	cmd.Flags().StringVar(&f.metricsToken, "metrics-token", "", "serve /metrics to the bearer of this `TOKEN`")
}

func (f *observeFlags) logger(out io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(f.logLevel)) != nil {
		return nil, fmt.Errorf("--log-level is %q; use debug, info, warn or error", f.logLevel)
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(f.logFormat) {
	case "text":
		return slog.New(slog.NewTextHandler(out, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(out, options)), nil
	}
	return nil, fmt.Errorf("--log-format is %q; use text or json", f.logFormat)
}

// terminalLog is the log of a command that has no flags for it.
func terminalLog(out io.Writer) *slog.Logger { return slog.New(slog.NewTextHandler(out, nil)) }

// token drops the line end that a token brings from a file.
func (f *observeFlags) token() (string, error) {
	token := strings.TrimSpace(f.metricsToken)
	if f.metricsToken != "" && len(token) < minMetricsToken {
		return "", errors.New("--metrics-token needs 24 characters or more; make one with `openssl rand -hex 16`")
	}
	return token, nil
}

// listener returns nil if the metrics have no address of their own.
func (f *observeFlags) listener(ctx context.Context) (net.Listener, error) {
	if f.metricsListen == "" {
		return nil, nil
	}
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", f.metricsListen)
	if err != nil {
		return nil, fmt.Errorf("--metrics-listen takes a free HOST:PORT, such as 127.0.0.1:7527: %w", err)
	}
	return l, nil
}
