//go:build agents

package programs_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// changedLine matches what a patch adds or removes, and not the names of its files.
var changedLine = regexp.MustCompile(`(?m)^[+-][^+-].*$`)

// expectDiff checks all that is known of a step's changes: its files as [rig.Listed] gives
// them, its patch's changed lines with "|" between, and its counts. Nothing may have
// changed outside a step, which is where a program's own plan or settings would show.
func expectDiff(t *testing.T, admin *rig.Client, session string, number int, files, lines string, counts planmode.Counts) {
	t.Helper()
	query := fmt.Sprint("step=", number)
	if got := rig.Listed(admin.Diff(session, query).Files); got != files {
		t.Errorf("step %d changed %q, want %q", number, got, files)
	}
	if got := strings.Join(changedLine.FindAllString(admin.Patch(session, query), -1), "|"); got != lines {
		t.Errorf("the patch of step %d has %q, want %q", number, got, lines)
	}
	step := admin.Session(session).Plan.Steps[number-1]
	if step.Diff == nil || *step.Diff != counts || step.Doubts != (planmode.Doubts{}) {
		t.Errorf("step %d has the evidence %#v with %#v, want %#v and no doubts", number, step.Diff, step.Doubts, counts)
	}
	if outside := admin.Diff(session, "").Outside; len(outside) > 0 {
		t.Errorf("outside any step: %s", rig.Listed(outside))
	}
}
