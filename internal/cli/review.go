package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/client"
	"planroom/internal/agent/review"
	"planroom/internal/wire"
)

// These are the statuses of verdicts, and of no error.
const (
	exitMorePlanning = 1
	exitPending      = 3
)

type reviewFlags struct {
	link                    clientFlags
	tracking                trackingFlags
	run, files, fresh, json bool
	session                 string
	wait                    time.Duration
}

func newReviewCommand() *cobra.Command {
	var f reviewFlags
	cmd := &cobra.Command{
		Use:   "review FILE",
		Short: "Put a Markdown plan up for review, and wait for the verdict",
		Long: `Put a Markdown plan up for review, and wait. FILE may be - for standard input.
The session's URL and any warnings go to standard error. Ctrl-C withdraws the
plan, unless --wait is given.

Run again with the same token, file and title, it continues a review that was
sent back or whose verdict has not been collected. A changed text goes up as the
next revision. The title is usually the plan's first heading.

Exit status:
  0  approved, and the approved text is printed; with --run, completed too
  1  more planning is wanted, and any feedback is printed
  2  cancelled, or an error
  3  nobody decided within --wait; the plan stays up

--json prints one object for any verdict, and nothing on an error:
  verdict                    approved, rejected, cancelled or pending
  session_id, url, revision  which plan it is about
  plan                       the approved text, with any edits
  feedback, comments         the reviewer's words, and the open comments
  earlier_feedback           what no earlier run had collected`,
		Example: `  planroom review PLAN.md > APPROVED.md
  planroom review --wait 60s --json PLAN.md   # repeat while it exits with 3
  planroom review --run --check "make test" DEPLOY.md`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one Markdown file to review, or - for standard input")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch err := runReview(cmd, args[0], f); {
			case errors.Is(err, review.ErrMorePlanning):
				return exitError{code: exitMorePlanning, err: err}
			case errors.Is(err, review.ErrPending):
				return exitError{code: exitPending, err: err}
			default:
				return err
			}
		},
	}
	f.link.register(cmd)
	f.tracking.register(cmd)
	cmd.Flags().BoolVar(&f.run, "run", false, "have Runbook run the sh and bash blocks of the approved steps in the current folder. It cannot go with --wait or --session, and --check needs it")
	cmd.Flags().BoolVar(&f.files, "files", false, "send the files in the current folder that the plan names, whole, for reviewers to open")
	cmd.Flags().BoolVar(&f.fresh, "new", false, "start a new review, even if one could be continued")
	cmd.Flags().StringVar(&f.session, "session", "", "continue the review with this `ID` or URL, as after changing the title or moving the file")
	cmd.Flags().DurationVar(&f.wait, "wait", 0, "exit with 3 if nobody has decided within this `TIME`, such as 90s, and leave the plan up. 0s looks once (default: wait for ever)")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the verdict as one JSON object")
	return cmd
}

// sessionInURL finds the id in the address of any of a session's pages.
var sessionInURL = regexp.MustCompile(`/sessions/([^/?#]+)`)

func (f *reviewFlags) validate(cmd *cobra.Command) error {
	if err := f.tracking.validate(cmd); err != nil {
		return err
	}
	f.session = strings.TrimSpace(f.session)
	if inURL := sessionInURL.FindStringSubmatch(f.session); inURL != nil {
		f.session = inURL[1]
	}
	switch {
	// The variable may be set for other commands, and is then no mistake.
	case !f.run && f.tracking.check != strings.TrimSpace(os.Getenv("PLANROOM_CHECK")):
		return errors.New("--check follows steps, and a plain review runs none; add --run")
	case f.session != "" && !wire.IsSessionID(f.session):
		return fmt.Errorf("%s must be a session's id or URL, as an earlier review printed it, and %.80q is neither", givenAs("session"), f.session)
	case f.session != "" && f.fresh:
		return fmt.Errorf("%s starts a review, and %s continues one; give only one of them", givenAs("new"), givenAs("session"))
	case f.wait < 0:
		return fmt.Errorf("%s must not be negative; 0s looks once, and does not wait", givenAs("wait"))
	case f.run && f.session != "":
		return fmt.Errorf("--run always starts a session of its own, so it cannot go with %s", givenAs("session"))
	case f.run && cmd.Flags().Changed("wait"):
		return fmt.Errorf("--run must stay to run the steps, so it cannot go with %s", givenAs("wait"))
	}
	return nil
}

// givenAs names a flag, and its variable too if that is set, since it is easily forgotten.
func givenAs(flag string) string {
	if variable := variableOf(flag); os.Getenv(variable) != "" {
		return fmt.Sprintf("--%s (or %s)", flag, variable)
	}
	return "--" + flag
}

// runReview puts the named plan up. With --run, the runbook agent sees it through in the current folder.
func runReview(cmd *cobra.Command, name string, f reviewFlags) (err error) {
	if err := f.validate(cmd); err != nil {
		return err
	}
	ctx := cmd.Context()
	r := review.Review{Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), JSON: f.json, SessionID: f.session, New: f.fresh}
	if cmd.Flags().Changed("wait") {
		r.Wait = &f.wait
	}
	if err := r.Read(ctx, name, cmd.InOrStdin()); err != nil {
		return err
	}
	if r.Client, err = f.link.dial(ctx, false, r.Stderr); err != nil {
		return err
	}
	if !f.run && !f.files {
		return r.Ask(ctx)
	}
	workspace, err := resolveWorkspace(".")
	if err != nil {
		return err
	}
	f.tracking.noFiles = !f.files
	at := site{workspace: workspace, secrets: secretFolders(), tracking: f.tracking}
	if !f.run {
		r.Files = new(at.tracker())
		return r.Ask(ctx)
	}
	describeTracking(r.Stderr, at.tracker())
	return r.Run(ctx, hostRunbook(at).config(r.Client, client.NewID("review"), at, terminalLog(r.Stderr)))
}
