// Package doctor looks at what Planroom needs on this machine, and says how to
// mend each fault. It changes nothing, spends no model tokens, and no finding holds a
// token or a key. Its checks use the same code as the commands that they check.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"planroom/internal/agent/show"
)

// Status is the outcome of a check.
type Status string

// Only a Fault needs mending. Unused is for what is not set up, or could not be checked.
const (
	OK     Status = "ok"
	Unused Status = "-"
	Fault  Status = "FAULT"
)

// Finding is what was learned of one subject.
type Finding struct {
	Subject string
	Status  Status
	Detail  string
	// Remedy says what to do. A fault has one, unless its Detail says so already.
	Remedy string
}

// A Check examines one part of the set-up. It must end within seconds, whatever it waits for.
type Check func(context.Context) []Finding

// Run does the checks at once, prints their findings in order, and counts the faults.
// Once ctx has ended it prints nothing, since every check would then find a fault.
func Run(ctx context.Context, out io.Writer, checks ...Check) (faults int, err error) {
	results := make([]chan []Finding, len(checks))
	for i, check := range checks {
		results[i] = make(chan []Finding, 1)
		go func() { results[i] <- check(ctx) }()
	}
	for _, result := range results {
		for _, f := range <-result {
			if ctx.Err() != nil {
				continue
			}
			if f.Status == Fault {
				faults++
			}
			fmt.Fprintln(out, f)
		}
	}
	return faults, ctx.Err()
}

// String lays the finding out in columns. Nothing that it quotes can reach the first two.
func (f Finding) String() string {
	head := fmt.Sprintf("%-6s %-12s ", f.Status, f.Subject)
	text := show.Printable(strings.TrimSpace(f.Detail + "\n" + f.Remedy))
	return head + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(head)))
}
