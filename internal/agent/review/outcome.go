package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

var (
	// ErrMorePlanning is the verdict that sends a plan back. Any feedback has gone to Stdout.
	ErrMorePlanning = errors.New("the reviewer wants more planning")
	// ErrPending means that nobody decided within [Review.Wait], and the plan is still up.
	ErrPending = errors.New("nobody has decided yet, so the plan is not approved")

	errCancelled = errors.New("the plan was cancelled")
)

// outcome is how a review ended for one process, as --json prints it.
type outcome struct {
	Verdict   planmode.ReviewVerdict `json:"verdict"`
	SessionID string                 `json:"session_id"`
	URL       string                 `json:"url"`
	Revision  int                    `json:"revision"`
	Plan      string                 `json:"plan,omitempty"`
	Feedback  string                 `json:"feedback,omitempty"`
	Comments  []planmode.Comment     `json:"comments,omitempty"`
	// EarlierFeedback was never collected, and is no part of this verdict.
	EarlierFeedback string `json:"earlier_feedback,omitempty"`
}

func outcomeOf(verdict planmode.ReviewVerdict, session wire.Session) outcome {
	o := outcome{Verdict: verdict, SessionID: session.ID, URL: session.URL}
	if session.Plan != nil {
		o.Revision = session.Plan.Revision
	}
	return o
}

// print writes an outcome to Stdout. Unless that fails, it returns the verdict's error, which for an approval is nil.
func (r *Review) print(o outcome) error {
	var text string
	var verdict error
	switch o.Verdict {
	case planmode.VerdictApproved:
		text = o.Plan
	case planmode.VerdictRejected:
		text, verdict = o.Feedback, ErrMorePlanning
	case planmode.VerdictPending:
		verdict = fmt.Errorf("%w; %s", ErrPending, r.howToCollect(o.SessionID))
	default:
		verdict = errCancelled
	}
	if r.JSON {
		encoded, err := json.Marshal(o)
		if err != nil {
			return err
		}
		text = string(encoded)
	}
	if err := printResult(r.Stdout, text); err != nil {
		return err
	}
	return verdict
}

func (r *Review) howToCollect(sessionID string) string {
	switch {
	case r.New:
		return "to collect the verdict, run this again with --session " + sessionID + " in place of --new"
	case r.file == "" && r.SessionID == "":
		return "to collect the verdict, give the same text again with --session " + sessionID
	}
	return "run the same command again to collect the verdict"
}

// printResult writes text that someone else wrote. A program gets it exactly,
// but for a final line break, and a terminal gets it printable.
func printResult(w io.Writer, text string) error {
	if file, ok := w.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		text = show.Printable(text)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
