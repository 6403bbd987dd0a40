package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"planroom/internal/agent/show"
	"planroom/internal/markdown"
	"planroom/internal/textfile"
	"planroom/planmode"
)

// Read loads the plan from the named file, or from stdin if that is "-". It
// checks the plan before there is a session to leave empty.
func (r *Review) Read(ctx context.Context, name string, stdin io.Reader) error {
	source := func() (string, error) { return textfile.Read(stdin, planmode.MaxPlan) }
	if name == "-" {
		name = "standard input"
	} else {
		r.name, r.path, r.file = name, filepath.ToSlash(show.Printable(name)), identify(ctx, name)
		source = func() (string, error) { return textfile.ReadFile(name, planmode.MaxPlan) }
	}
	plan, err := interruptible(ctx, source)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if _, err := markdown.Steps(plan); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if line := disguisedMarker(plan); line > 0 {
		fmt.Fprintf(r.Stderr, "Warning: line %d of %s has a no-break space or a colour code at its heading or list marker, "+
			"so it is not read as one, and may be missing from the steps. Retype the marker.\n", line, show.Printable(name))
	}
	r.plan = plan
	return nil
}

// disguised matches a marker that looks right in an editor or a terminal, and is plain text to Markdown.
var disguised = regexp.MustCompile(`(?m)^ *(?:(?:[-*+]|\d+[.)])\x{A0}|(?:\x1b\[[\d;]*m)+(?:#{1,6}|[-*+]|\d+[.)]) )`)

// disguisedMarker returns the number of the first line that has one, or zero.
func disguisedMarker(plan string) int {
	at := disguised.FindStringIndex(plan)
	if at == nil {
		return 0
	}
	return 1 + strings.Count(plan[:at[0]], "\n")
}

// interruptible lets Ctrl-C end the wait for a terminal or a pipe.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return "", errors.New("stopped while reading")
	}
}
