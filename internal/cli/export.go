package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"planroom/internal/agent/show"
	"planroom/internal/backup"
	"planroom/internal/salvage"
	"planroom/internal/store"
	"planroom/internal/store/bolt"
)

// exitLosses tells a script that there is a backup, but not of everything.
const exitLosses = 1

func newExportCommand() *cobra.Command {
	flags, damaged := storeFlags{readOnly: true}, false
	cmd := &cobra.Command{
		Use:   "export FILE",
		Short: "Write a backup of a store, which may be in use",
		Long: `Write all that a store holds to FILE, or with - to standard output. Its server
may be running. The backup holds every plan and the key of the cookies, so keep
it private.

With --salvage, it exits with 1 if it wrote a backup that lacks something.`,
		Example: `  planroom export planroom.backup
  planroom export --salvage --data ./damaged rescued.backup`,
		Args:              oneFile("output"),
		PersistentPreRunE: flags.readForTransfer,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var summary backup.Summary
			var lost []string
			write := func(w io.Writer) (err error) {
				if damaged {
					summary, lost, err = flags.salvage(cmd.Context(), w)
				} else {
					summary, err = flags.export(cmd, w)
				}
				return err
			}
			if args[0] == "-" {
				err = write(cmd.OutOrStdout())
			} else {
				err = backup.Save(args[0], write)
			}
			if err != nil {
				return err
			}
			cmd.PrintErrf("Exported %s.\n", summary)
			return reportLosses(cmd, lost)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&damaged, "salvage", false, "save what can be read of a damaged embedded store, and list the rest")
	return cmd
}

func (f *storeFlags) salvage(ctx context.Context, w io.Writer) (_ backup.Summary, lost []string, _ error) {
	if f.redis != "" {
		return backup.Summary{}, nil, errors.New("--salvage reads the embedded store, not Redis; name its folder with --data")
	}
	dir, err := f.folder()
	if err != nil {
		return backup.Summary{}, nil, err
	}
	return salvage.Export(ctx, dir, w)
}

func reportLosses(cmd *cobra.Command, lost []string) error {
	if len(lost) == 0 {
		return nil
	}
	for _, line := range lost {
		cmd.PrintErrln(show.Printable(line))
	}
	return exitError{code: exitLosses, err: errors.New("the backup can be imported, but lacks what is listed above; keep the damaged file")}
}

// oneFile requires a path, or the dash that stands for a standard stream.
func oneFile(stream string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("%s takes one file, or - for standard %s", cmd.Name(), stream)
		}
		return nil
	}
}

// readForTransfer is readVariables, except that --data wins over PLANROOM_REDIS.
// A shell that is set up for the servers would otherwise export the wrong store.
func (f *storeFlags) readForTransfer(cmd *cobra.Command, _ []string) error {
	folderNamed := cmd.Flags().Changed("data") && !cmd.Flags().Changed("redis")
	err := readVariables(cmd.Flags())
	if folderNamed {
		f.redis = ""
	}
	return err
}

// openForTransfer opens the store for a command that has no log, but shows warnings.
func (f *storeFlags) openForTransfer(cmd *cobra.Command) (store.Store, error) {
	return f.open(cmd.Context(), slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn})))
}

// export reads the store, or asks the server that has it locked.
func (f *storeFlags) export(cmd *cobra.Command, w io.Writer) (_ backup.Summary, err error) {
	if dir, err := f.folder(); err == nil && f.redis == "" {
		if _, err := os.Stat(filepath.Join(dir, bolt.FileName)); err != nil {
			return backup.Summary{}, fmt.Errorf("there is no store to export; check --data or --redis: %w", err)
		}
	}
	db, err := f.openForTransfer(cmd)
	if errors.Is(err, bolt.ErrInUse) {
		return f.fetch(cmd.Context(), w)
	}
	if err != nil {
		return backup.Summary{}, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return backup.Export(cmd.Context(), db, w)
}

func (f *storeFlags) fetch(ctx context.Context, w io.Writer) (backup.Summary, error) {
	dir, err := f.folder()
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := backup.Fetch(ctx, dir, w)
	if errors.Is(err, backup.ErrNoServer) {
		err = fmt.Errorf("the data folder %s is %w, but %w", dir, bolt.ErrInUse, err)
	}
	return summary, err
}

// offerBackups lets export reach a store that this process has locked.
func (f *storeFlags) offerBackups(ctx context.Context, db store.Store, log *slog.Logger) (stop func()) {
	if _, locked := db.(*bolt.Store); !locked {
		return func() {}
	}
	dir, err := f.folder()
	if err == nil {
		stop, err = backup.Offer(context.WithoutCancel(ctx), db, dir, log)
	}
	if err != nil {
		log.Warn("planroom export will work only while this server is stopped", "error", err)
		return func() {}
	}
	return stop
}
