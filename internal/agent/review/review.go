package review

import (
	"context"
	"fmt"
	"io"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/agent/step"
	"planroom/internal/markdown"
	"planroom/internal/wire"
	"planroom/planmode"
)

// partingTime bounds what a review still tells the server on its way out.
const partingTime = 5 * time.Second

// Review is one plan on its way through a review. Call [Review.Read], and then
// [Review.Ask] or [Review.Run].
type Review struct {
	// Client is not needed for Read.
	Client *client.Client
	// Stdout gets the approved plan or the feedback, and Stderr all that is meant for a person.
	Stdout, Stderr io.Writer
	// JSON has Stdout get one object instead, whatever the verdict.
	JSON bool

	// The rest are for Ask. SessionID names the review to continue, and New continues none.
	SessionID string
	New       bool
	// Wait, if set, is how long to wait for a verdict before leaving the plan up.
	Wait *time.Duration
	// Files, if set, attaches the files that the plan names, from the tracker's folder.
	Files *step.Tracker

	plan string
	// name is the file's, and path is that name for people to read. Both are empty for standard input.
	name, path string
	// file is what a later run knows the file by. It is empty if none could.
	file string
}

func (r *Review) title() string {
	return fmt.Sprintf("%.*s", planmode.MaxTitle, markdown.Title(r.plan))
}

func (r *Review) announce(session wire.Session) {
	fmt.Fprintf(r.Stderr, "Review it at %s\n", show.Printable(session.URL))
}

// parting returns a context for last words to the server, which a signal does not end.
func parting(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), partingTime)
}
