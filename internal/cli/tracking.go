package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"planroom/internal/agent/show"
	"planroom/internal/agent/step"
	"planroom/internal/agent/workspace"
	"planroom/planmode"
)

// trackingFlags say what evidence is gathered about each step.
type trackingFlags struct {
	check   string
	timeout time.Duration
	noDiff  bool
	// noFiles has no flag of its own: it is how "review" stands without --files.
	noFiles bool
}

func (f *trackingFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.check, "check", "", "a `COMMAND` to run before the first step and after each, such as \"make test\". A step fails if it does. It runs what the agent wrote, and is sandboxed only for the built-in model")
	cmd.Flags().DurationVar(&f.timeout, "check-timeout", step.DefaultCheckTimeout, "the `TIME` that a check may take before it counts as failed")
	cmd.Flags().BoolVar(&f.noDiff, "no-diff", false, "take no snapshots, and send no diffs or files to the server. Steps then cannot be undone")
}

func (f *trackingFlags) validate(cmd *cobra.Command) error {
	f.check = strings.TrimSpace(f.check)
	switch {
	case cmd.Flags().Changed("check") && f.check == "":
		return errors.New(`--check needs a command, such as "make test"`)
	case !utf8.ValidString(f.check) || utf8.RuneCountInString(f.check) > planmode.MaxCheck:
		return fmt.Errorf("--check must be UTF-8 text of at most %d characters; put a longer command in a script", planmode.MaxCheck)
	case f.timeout <= 0:
		return errors.New("--check-timeout must be more than zero, such as 10m")
	}
	return nil
}

// tracker follows the steps in a folder. No snapshot holds the secret folders.
func (f *trackingFlags) tracker(folder string, secrets []string) step.Tracker {
	return step.Tracker{
		Folder: folder, Store: workspace.Store{Dir: snapshotDir(), Hidden: secrets},
		NoDiff: f.noDiff, NoFiles: f.noFiles, Check: f.check, CheckTimeout: f.timeout,
	}
}

// arguments returns the flags that give a hook the same settings.
func (f *trackingFlags) arguments() (args []string) {
	if f.check != "" {
		args = append(args, "--check", f.check)
	}
	if f.timeout != step.DefaultCheckTimeout {
		args = append(args, "--check-timeout", f.timeout.String())
	}
	if f.noDiff {
		args = append(args, "--no-diff")
	}
	return args
}

// snapshotDir is shared by all of a user's runners and hooks, which is how they notice each other in one folder.
func snapshotDir() string { return cacheDir("snapshots") }

// describeTracking says what will leave the machine, and what will run on it.
func describeTracking(w io.Writer, t step.Tracker) {
	if why := t.Untrackable(); why != "" {
		fmt.Fprintf(w, "Diffs: none. Steps will show as not tracked, because %s.\n", show.Printable(why))
	} else {
		fmt.Fprintln(w, "Diffs: what each step changes is sent to the server, for everyone who may see the session. --no-diff turns that off.")
		if !t.NoFiles {
			fmt.Fprintln(w, "Files: so are the files that a plan names, whole, unless they are ignored or look secret.")
		}
	}
	if t.Worktrees != nil {
		fmt.Fprintf(w, "Worktrees: each session gets a branch of its own, checked out under %s. Each completed step is committed there.\n", show.Printable(fromHome(t.Worktrees.Dir())))
	}
	if t.WorktreeSetup != "" {
		fmt.Fprintf(w, "Set-up, in each new worktree: %s\n", show.Printable(t.WorktreeSetup))
	}
	if t.Check != "" {
		describeCheck(w, t.Check)
	}
}

func describeCheck(w io.Writer, command string) {
	fmt.Fprintf(w, "Check, before the first step and after each: %s\n", show.Printable(command))
}
