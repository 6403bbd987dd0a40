package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"planroom/internal/agent/client"
	"planroom/internal/markdown"
	"planroom/internal/wire"
	"planroom/planmode"
)

// exitMorePlanning is the status of that verdict, and of no error.
const exitMorePlanning = 1

// partingTime bounds what review still tells the server on its way out.
const partingTime = 5 * time.Second

var errReviewCancelled = errors.New("the plan was cancelled")

func newReviewCommand() *cobra.Command {
	var (
		link clientFlags
		run  bool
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
			r := review{stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
			err := r.read(cmd.Context(), args[0], cmd.InOrStdin())
			if err == nil {
				r.client, err = link.dial(cmd.Context(), false, r.stderr)
			}
			switch {
			case err != nil:
				return err
			case run:
				return r.run(cmd.Context())
			default:
				return r.ask(cmd.Context())
			}
		},
	}
	link.register(cmd)
	cmd.Flags().BoolVar(&run, "run", false, "have the runbook agent run the approved steps in the current folder")
	return cmd
}

// review is one plan on its way through a review.
type review struct {
	client         *client.Client
	stdout, stderr io.Writer
	// path is empty for standard input.
	plan, path string
}

func (r *review) title() string {
	return fmt.Sprintf("%.*s", planmode.MaxTitle, markdown.Title(r.plan))
}

func (r *review) announce(session wire.Session) {
	fmt.Fprintf(r.stderr, "Review it at %s\n", printable(session.URL))
}

// ask puts the plan up, and waits for a verdict.
func (r *review) ask(ctx context.Context) error {
	created, err := r.client.Create(ctx, wire.NewSession{Title: r.title(), PlanMode: true})
	if err != nil {
		return err
	}
	session, id := r.client.Session(created.ID), client.NewID("review")
	call, err := session.Open(ctx, planmode.CallExitPlanMode, id, planmode.ExitArguments{Plan: r.plan, Path: r.path})
	story := narrator{out: r.stderr}
	if err == nil {
		// If this read fails, the warnings still come with the verdict.
		if state, err := session.Get(ctx); err == nil && state.Plan != nil {
			story.warn(state.Plan.Warnings)
		}
		r.announce(created)
		call, err = session.Await(ctx, id)
	}
	if call.Result != nil {
		story.warn(call.Result.Warnings)
	}

	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	switch {
	case ctx.Err() != nil:
		return withdraw(parting, session, id)
	case err != nil:
		return err
	case call.Result == nil:
		return errReviewCancelled
	case !call.Granted():
		_ = session.Say(parting, "The verdict went back to the terminal that asked. A revised plan will have a session of its own.")
		return r.sendBack(call.Result.Feedback)
	}
	// The verdict stands whether or not the page gets this explanation.
	_ = session.Say(parting, "The approved plan went back to the terminal that asked. Its steps are not run or tracked here.")
	if call.Result.Feedback != "" {
		fmt.Fprintf(r.stderr, "Approved, with a note:\n%s\n", printable(call.Result.Feedback))
	}
	return printResult(r.stdout, call.Result.Plan)
}

func (r *review) sendBack(feedback string) error {
	if err := printResult(r.stdout, feedback); err != nil {
		return err
	}
	return exitError{code: exitMorePlanning, err: errors.New("the reviewer wants more planning")}
}

func withdraw(ctx context.Context, session client.Session, id string) error {
	switch call, err := session.Withdraw(ctx, id); {
	case planmode.CodeOf(err) == planmode.CodeNoSuchCall:
		return errors.New("stopped before the plan was put up")
	case err != nil:
		return errors.New("stopped, but the server could not be told; cancel the review on its page")
	case call.State == planmode.CallResolved:
		return errors.New("stopped just as the verdict came; it is on the review's page")
	}
	return errors.New("stopped; the plan is withdrawn")
}
