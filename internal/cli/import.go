package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"planroom/internal/backup"
	"planroom/internal/store"
)

func newImportCommand() *cobra.Command {
	var (
		flags storeFlags
		check bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Fill an empty store from a backup",
		Long: `Fill an empty store from what "planroom export" wrote. FILE may be - for
standard input. The whole file is checked before anything is written. If the
import is interrupted, run it again.`,
		Example: `  planroom import --check planroom.backup
  planroom import --redis redis://redis.internal:6379 planroom.backup`,
		Args: oneFile("input"),
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			// Other commands take a shell command from PLANROOM_CHECK, which here is no flag's value.
			if _, err := strconv.ParseBool(os.Getenv("PLANROOM_CHECK")); err != nil {
				cmd.Flags().Lookup("check").Changed = true
			}
			return flags.readForTransfer(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			file := os.Stdin
			if args[0] != "-" {
				var err error
				if file, err = os.Open(args[0]); err != nil {
					return err
				}
				defer file.Close() //nolint:errcheck // only read
			}
			if check {
				summary, err := backup.Verify(file)
				if err == nil {
					cmd.PrintErrf("The backup is sound, and holds %s. Nothing was imported.\n", summary)
				}
				return err
			}
			summary, err := importFile(cmd.Context(), file, func() (store.Store, error) { return flags.openForTransfer(cmd) })
			if err == nil {
				cmd.PrintErrf("Imported %s.\n", summary)
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&check, "check", false, "only check the file")
	return cmd
}

// importFile imports a backup from a file or a pipe. A pipe is first copied to a temporary file,
// since a backup is read twice.
func importFile(ctx context.Context, file *os.File, open func() (store.Store, error)) (backup.Summary, error) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return backup.Import(ctx, file, open)
	}
	spool, err := os.CreateTemp("", "planroom-import-*")
	if err != nil {
		return backup.Summary{}, fmt.Errorf("keep a copy of the input: %w", err)
	}
	// Where the system allows it the name goes at once, so that not even a kill leaves the copy behind.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name()) //nolint:errcheck // nothing more can be done
	}
	defer spool.Close() //nolint:errcheck // its contents are done with
	_, copyErr := io.Copy(spool, file)
	_, seekErr := spool.Seek(0, io.SeekStart)
	if err := errors.Join(copyErr, seekErr); err != nil {
		return backup.Summary{}, fmt.Errorf("keep a copy of the input: %w", err)
	}
	return backup.Import(ctx, spool, open)
}
