package step

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"planroom/internal/agent/show"
	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

// pastAttempt is what is kept of an attempt that has ended, in case it is undone.
type pastAttempt struct {
	planmode.Doubts
	Trail workspace.Trail `json:"trail"`
}

// Undo answers the undo that waits in state, and returns it as it ended. Whatever
// stops it, a crash included, the undo still waits, and the next call finishes it.
func (t *Tracker) Undo(ctx context.Context, s Session, state wire.Session) (planmode.Undo, error) {
	undo := *state.Undo
	progress, err := t.reverse(ctx, s, state)
	if err == nil {
		err = s.ReportUndo(ctx, undo.Report(progress))
	}
	if planmode.CodeOf(err) == planmode.CodeWrongState {
		err = nil // a person withdrew it before it began
	}
	undo.UndoProgress = progress
	return undo, err
}

func (t *Tracker) reverse(ctx context.Context, s Session, state wire.Session) (planmode.UndoProgress, error) {
	undo := *state.Undo
	files, refusal := t.trailOf(s.ID(), undo)
	if err := t.unusable(); err != nil {
		refusal = &workspace.Refusal{Reason: "The agent cannot reach the step's files: " + err.Error()}
	}
	if refusal != nil {
		refusal.Partial = undo.Status == planmode.UndoBegun // nothing shows how far that got
		return undoProgress("", refusal), nil
	}
	if undo.Status == planmode.UndoWaiting {
		if refusal := t.Store.CheckUndo(ctx, s.ID(), t.Folder, files); refusal != nil {
			return undoProgress("", refusal), context.Cause(ctx)
		}
	}
	// Cancel can withdraw the undo until this is accepted, and not afterwards.
	if err := s.ReportUndo(ctx, undo.Report(planmode.UndoProgress{Status: planmode.UndoBegun})); err != nil {
		return planmode.UndoProgress{}, err
	}
	if err := t.noteUndo(undo, files.Trail); err != nil {
		return planmode.UndoProgress{}, err
	}
	t.markOverlaps(s.ID())
	progress := undoProgress(t.Store.Undo(ctx, s.ID(), t.Folder, files))
	if state.Plan.Status == planmode.PlanCancelled || progress.Status != planmode.UndoDone {
		return progress, nil
	}
	_, _, err := t.observe(ctx, s, undo.PlanNumber, writer{undo: files.Trail})
	return progress, err
}

// trailOf joins the trails of the attempts that an undo takes back.
func (t *Tracker) trailOf(session string, undo planmode.Undo) (workspace.Undo, *workspace.Refusal) {
	files := workspace.Undo{Name: fmt.Sprintf("%s-%d", url.QueryEscape(undo.StepID), undo.Last)}
	for n := undo.First; n <= undo.Last; n++ {
		var past pastAttempt
		if !t.peek(session).load(Attempt{StepID: undo.StepID, Attempt: n}.pastFile(), &past) {
			return workspace.Undo{}, &workspace.Refusal{Reason: fmt.Sprintf("The agent's machine has no snapshots of attempt %d at the step.", n)}
		}
		if why := past.BarsUndo(); why != "" {
			return workspace.Undo{}, &workspace.Refusal{Reason: why}
		}
		files.Trail = files.Then(past.Trail)
	}
	return files, nil
}

// undoProgress words the result of [workspace.Store.Undo] within the server's limits.
func undoProgress(replaced string, refusal *workspace.Refusal) planmode.UndoProgress {
	progress := planmode.UndoProgress{Status: planmode.UndoDone, Kept: show.Abridge(replaced, planmode.MaxPath)}
	if refusal == nil {
		return progress
	}
	progress.Status, progress.Reason, progress.Partial = planmode.UndoRefused, refusal.Reason, refusal.Partial
	progress.Paths = slices.DeleteFunc(refusal.Paths, func(path string) bool { return len(path) > planmode.MaxPath })
	if progress.Paths = progress.Paths[:min(len(progress.Paths), planmode.MaxUndoPaths)]; len(progress.Paths) < len(refusal.Paths) {
		progress.Reason += fmt.Sprintf(" There are %d in all.", len(refusal.Paths))
	}
	progress.Reason = show.Abridge(progress.Reason, planmode.MaxReason)
	return progress
}
