// Package review is the client behind "planroom review": it puts a Markdown
// plan up for review, waits for the verdict, and tells a terminal how it went.
package review

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mattn/go-isatty"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/agent/step"
	"planroom/internal/markdown"
	"planroom/internal/wire"
	"planroom/planmode"
)

// partingTime bounds what a review still tells the server on its way out.
const partingTime = 5 * time.Second

// ErrMorePlanning is the verdict that sends a plan back. Any feedback has gone to Stdout.
var ErrMorePlanning = errors.New("the reviewer wants more planning")

var errCancelled = errors.New("the plan was cancelled")

// Review is one plan on its way through a review. Call [Review.Read], and then
// [Review.Ask] or [Review.Run].
type Review struct {
	// Client is not needed for Read.
	Client *client.Client
	// Stdout gets the approved plan or the feedback, and Stderr all that is meant for a person.
	Stdout, Stderr io.Writer
	// Files, if set, has Ask attach the files that the plan names, from the tracker's folder.
	Files *step.Tracker
	// path is empty for standard input.
	plan, path string
}

func (r *Review) title() string {
	return fmt.Sprintf("%.*s", planmode.MaxTitle, markdown.Title(r.plan))
}

func (r *Review) announce(session wire.Session) {
	fmt.Fprintf(r.Stderr, "Review it at %s\n", show.Printable(session.URL))
}

func (r *Review) sendBack(feedback string) error {
	if err := printResult(r.Stdout, feedback); err != nil {
		return err
	}
	return ErrMorePlanning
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
