package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"planroom/internal/agent/client"
	"planroom/internal/agent/review"
)

// exitMorePlanning is the status of that verdict, and of no error.
const exitMorePlanning = 1

func newReviewCommand() *cobra.Command {
	var (
		link     clientFlags
		tracking trackingFlags
		run      bool
		files    bool
	)
	cmd := &cobra.Command{
		Use:   "review FILE",
		Short: "Put a Markdown plan up for review, and wait for the verdict",
		Long: `Put a Markdown plan up for review in a new session, and wait. FILE may be - for standard input.
The session's URL, and any warnings about how the plan was read, go to standard error.
Ctrl-C withdraws the plan.

Exit codes:
  0  approved, with the approved text on standard output; with --run, completed too
  1  more planning is wanted, with any feedback on standard output
  2  cancelled, or an error`,
		Example: "  planroom review PLAN.md > APPROVED.md\n  planroom review --run DEPLOY.md",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one Markdown file to review, or - for standard input")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			err := runReview(cmd, args[0], link, tracking, run, files)
			if errors.Is(err, review.ErrMorePlanning) {
				return exitError{code: exitMorePlanning, err: err}
			}
			return err
		},
	}
	link.register(cmd)
	tracking.register(cmd)
	cmd.Flags().BoolVar(&run, "run", false, "have the runbook agent run the approved steps in the current folder")
	cmd.Flags().BoolVar(&files, "files", false, "attach the files in the current folder that the plan names, for reviewers to open")
	return cmd
}

// runReview puts the named plan up. With run, the runbook agent sees it through in the current folder.
// With files, those that it names go with it.
func runReview(cmd *cobra.Command, name string, link clientFlags, tracking trackingFlags, run, files bool) (err error) {
	if err := tracking.validate(cmd); err != nil {
		return err
	}
	// The variable may be set for other commands, and is then no mistake.
	if !run && tracking.check != strings.TrimSpace(os.Getenv("PLANROOM_CHECK")) {
		return errors.New("--check follows steps, and a plain review runs none; add --run")
	}
	ctx := cmd.Context()
	r := review.Review{Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
	if err := r.Read(ctx, name, cmd.InOrStdin()); err != nil {
		return err
	}
	if r.Client, err = link.dial(ctx, false, r.Stderr); err != nil {
		return err
	}
	if !run && !files {
		return r.Ask(ctx)
	}
	workspace, err := resolveWorkspace(".")
	if err != nil {
		return err
	}
	tracking.noFiles = !files
	at := site{workspace: workspace, secrets: secretFolders(), tracking: tracking}
	if !run {
		r.Files = new(at.tracker())
		return r.Ask(ctx)
	}
	describeTracking(r.Stderr, at.tracker())
	return r.Run(ctx, hostRunbook(at).config(r.Client, client.NewID("review"), at, terminalLog(r.Stderr)))
}
