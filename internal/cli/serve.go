package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/account"
	"planroom/internal/backup"
	"planroom/internal/metrics"
	"planroom/internal/store"
	"planroom/internal/store/monitor"
	"planroom/planmode"
	"planroom/server"
)

const defaultListen = "127.0.0.1:7526"

func newServeCommand() *cobra.Command {
	var flags serverFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Start a server, without a runner",
		Long: `Start a server for a team. It never runs a command or calls a model: agents
connect to it from the machines that have the code, after "planroom login".
It prints a sign-in link until an administrator has signed in.

While PLANROOM_ADMIN_TOKEN is set, to 24 characters or more, that is a personal
token of the first administrator.`,
		Example: `  planroom serve --public-url https://planroom.example.com
  planroom serve --listen :7526 --redis redis://redis.internal:6379`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return flags.serve(cmd, func(ctx context.Context, s started) error {
				s.announce(cmd.OutOrStdout())
				<-ctx.Done()
				return nil
			})
		},
	}
	flags.register(cmd)
	return cmd
}

// serverFlags are those of serve and up.
type serverFlags struct {
	storeFlags
	observeFlags
	signInFlags
	notifyFlags
	devices    deviceFlags
	listen     string
	publicURL  string
	signInLink bool
	drainDelay time.Duration
	factor     float64
	retention  retention
	teamRole   teamRole
}

func (f *serverFlags) register(cmd *cobra.Command) {
	f.storeFlags.register(cmd)
	f.observeFlags.register(cmd)
	f.signInFlags.register(cmd)
	f.notifyFlags.register(cmd)
	f.devices.register(cmd)
	cmd.Flags().StringVar(&f.listen, "listen", defaultListen, "`ADDRESS` to listen on")
	cmd.Flags().StringVar(&f.publicURL, "public-url", "", "the `URL` at which people reach the server. Other host names are refused, except localhost (default: that of --listen)")
	cmd.Flags().BoolVar(&f.signInLink, "sign-in-link", false, "print a sign-in link, even if an administrator is signed in")
	cmd.Flags().DurationVar(&f.drainDelay, "drain-delay", 0, "`TIME` to go on serving after SIGTERM while /readyz fails, such as 3s")
	cmd.Flags().Float64Var(&f.factor, "limit-factor", 1, "`NUMBER` by which to multiply the limits on writes, uploads and sockets")
	cmd.Flags().Var(&f.teamRole, "team-role", "`ROLE` of the whole team in each new session: none, viewer or approver")
	cmd.Flags().Var(&f.retention, "retention", "delete finished sessions after this `TIME`, such as 90d (default: keep them)")
}

// started is a server that is listening.
type started struct {
	log           *slog.Logger
	accounts      *account.Accounts
	admin         account.User
	public, local *url.URL
	// signInURL is empty when none is called for.
	signInURL string
	// lanAdvice is whole lines, or empty.
	lanAdvice string
}

// serve runs a server for as long as beside runs. beside's context ends at a
// signal, or if the server fails; the server outlasts it, so that it can say goodbye.
func (f *serverFlags) serve(cmd *cobra.Command, beside func(context.Context, started) error) (err error) {
	ctx := cmd.Context()
	cfg, err := f.config(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	db, err := f.open(ctx, cfg.Logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := backup.CheckWhole(ctx, db); err != nil {
		return err
	}
	defer f.offerBackups(ctx, db, cfg.Logger)()
	l, public, err := f.devices.open(ctx, f.listen, cfg.PublicURL, cfg.Logger)
	if err != nil {
		return err
	}
	defer l.Close() //nolint:errcheck // Serve closes it, if it gets that far
	if cfg.MetricsListener, err = f.listener(ctx); err != nil {
		return err
	}
	if cfg.MetricsListener != nil {
		defer cfg.MetricsListener.Close() //nolint:errcheck // likewise
	}
	// Only now, so that a start that fails on an address leaves the store to an older release.
	if err := db.Upgrade(ctx); err != nil {
		return err
	}

	local := localURL(l.Addr().String())
	cfg.PublicURL = public
	cfg.Store = monitor.New(db, cfg.Metrics, cfg.Logger)
	cfg.Accounts = account.New(cfg.Store)
	s := started{log: cfg.Logger, accounts: cfg.Accounts, public: cfg.PublicURL, local: local, lanAdvice: f.devices.advice(public, local)}
	secret, err := s.prepareAdmin(ctx, f.signInLink)
	if err != nil {
		return err
	}
	srv, err := server.New(ctx, cfg)
	if err != nil {
		return err
	}
	if secret != "" {
		s.signInURL = srv.SignInURL(secret)
	}

	besideCtx, stopBeside := context.WithCancel(ctx)
	serveCtx, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	served := make(chan error, 1)
	go func() {
		defer stopBeside()
		served <- srv.Serve(serveCtx, l)
	}()
	err = beside(besideCtx, s)
	stopServing()
	return errors.Join(err, <-served)
}

// config checks the flags, and returns as much of the server's configuration as needs nothing opened.
func (f *serverFlags) config(logTo io.Writer) (cfg server.Config, err error) {
	cfg = server.Config{Metrics: metrics.New(version()), DrainDelay: f.drainDelay, Retention: time.Duration(f.retention)}
	cfg.TeamRole = planmode.Role(f.teamRole)
	if cfg.LimitFactor = f.factor; !(f.factor > 0 && f.factor <= 10_000) {
		return cfg, errors.New("--limit-factor must be above 0, and at most 10000")
	}
	if f.drainDelay < 0 {
		return cfg, errors.New("--drain-delay cannot be negative")
	}
	if f.publicURL != "" {
		if cfg.PublicURL, err = parsePublicURL(f.publicURL); err != nil {
			return cfg, err
		}
	}
	if cfg.Notify, err = f.notifyOptions(); err != nil {
		return cfg, err
	}
	if err := f.configure(&cfg); err != nil {
		return cfg, err
	}
	if cfg.MetricsToken, err = f.token(); err != nil {
		return cfg, err
	}
	cfg.Logger, err = f.logger(logTo)
	return cfg, err
}

// prepareAdmin returns the secret of a sign-in link, if one is wanted or needed.
func (s *started) prepareAdmin(ctx context.Context, wantLink bool) (secret string, err error) {
	if s.admin, err = s.accounts.ActingAdmin(ctx); err != nil {
		return "", err
	}
	if err := s.accounts.SetAdminToken(ctx, os.Getenv("PLANROOM_ADMIN_TOKEN")); err != nil {
		return "", err
	}
	signedIn, err := s.accounts.AdminSignedIn(ctx)
	if err != nil || (signedIn && !wantLink) {
		return "", err
	}
	// Whoever is to make room in a full store has to sign in first.
	secret, err = s.accounts.NewSignInLink(store.WithReserve(ctx), s.admin.ID)
	if errors.Is(err, store.ErrFull) {
		s.log.Warn("there is no room to store a sign-in link")
		return "", nil
	}
	return secret, err
}

func (s *started) announce(out io.Writer) {
	advice := "To sign in on another browser, start with --sign-in-link."
	if s.signInURL != "" {
		advice = fmt.Sprintf("Sign in: %s\nThe link works once, within %.0f minutes.", s.signInURL, account.LinkLife.Minutes())
	}
	_, _ = fmt.Fprintf(out, "Planroom is running at %s\n%s\n%s", s.public, advice, s.lanAdvice) // it runs, heard or not
}
