package views

import (
	"fmt"
	"strings"

	"planroom/internal/wire"
	"planroom/planmode"
)

func wasUndone(a wire.Attempt) bool { return a.UndoneBy.ID != "" }

// undone reports whether the step's latest attempt was taken back.
func undone(s wire.RecordStep) bool {
	return len(s.Attempts) > 0 && wasUndone(s.Attempts[len(s.Attempts)-1])
}

// undoneWords mark an attempt whose changes are not, or not all, in the workspace.
func undoneWords(a wire.Attempt) string {
	switch {
	case wasUndone(a):
		return "Undone by " + a.UndoneBy.Name + ", and left out of the totals."
	case a.PartlyUndone:
		return "Partly undone. The totals still count all of it."
	}
	return ""
}

// undoDeed follows the name of whoever asked for the undo.
func undoDeed(u planmode.Undo) string {
	asked := fmt.Sprintf("asked to undo step %d (%s)", u.Step, attemptsOf(u.Run))
	switch {
	case u.Status == planmode.UndoDone:
		return fmt.Sprintf("undid step %d (%s)", u.Step, attemptsOf(u.Run))
	case u.Status == planmode.UndoWaiting:
		return asked + ", which has not begun"
	case u.Status == planmode.UndoBegun:
		return asked + ", which has begun, with no outcome reported"
	case u.Partial:
		return asked + ", which put back only some of its files"
	}
	return asked + ", which was refused and changed no file"
}

func attemptsOf(run planmode.Run) string {
	if run.First == run.Last {
		return fmt.Sprintf("attempt %d", run.Last)
	}
	return fmt.Sprintf("attempts %d to %d", run.First, run.Last)
}

// undoFacts are what the runner said of an undo, if there is one.
func undoFacts(u *planmode.Undo) []recordFact {
	if u == nil {
		return nil
	}
	return withoutBlanks([]recordFact{{"Why", u.Reason}, {"In the way", quotedList(u.Paths)}, {"What it replaced was kept in", u.Kept}})
}

func quotedList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "“" + strings.Join(items, "”, “") + "”"
}
