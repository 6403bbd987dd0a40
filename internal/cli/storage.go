package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"planroom/internal/store"
	"planroom/internal/store/bolt"
	"planroom/internal/store/redis"
)

// storeFlags say where Planroom's data is.
type storeFlags struct {
	data  string
	redis string
	// readOnly is for a command that writes nothing to the store.
	readOnly bool
}

func (f *storeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", "", "the `DIR` of the embedded store, which one process uses at a time (default: planroom in ~/.local/share, or on macOS in ~/Library/Application Support)")
	cmd.Flags().StringVar(&f.redis, "redis", "", "`URL` of a Redis to share with other replicas, in place of the embedded store")
}

func (f *storeFlags) open(ctx context.Context, logger *slog.Logger) (store.Store, error) {
	if f.redis != "" {
		return redis.Open(ctx, f.redis, logger)
	}
	dir, err := f.folder()
	if err != nil {
		return nil, err
	}
	return bolt.Options{ReadOnly: f.readOnly, Text: true}.Open(dir)
}

func (f *storeFlags) folder() (string, error) {
	if f.data != "" {
		return f.data, nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "planroom"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("there is no home folder to keep data in; name a folder with --data")
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "planroom"), nil
	}
	return filepath.Join(home, ".local", "share", "planroom"), nil
}
