package step

import (
	"context"
	"slices"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Follow keeps up with a session that may have begun or stopped planning. It
// says where the agent works, and takes a plan's first snapshot.
func (t *Tracker) Follow(ctx context.Context, s Session, state wire.Session) error {
	if t.unusable() != nil || t.own != nil && !t.own.Ready {
		return nil // see Prepare
	}
	plan := upcoming(state)
	switch notes := t.peek(s.ID()).notes(plan); {
	case state.PlanMode && notes.Last == "":
		t.Store.Sweep(time.Now())
		return t.Observe(ctx, s, state)
	case !state.PlanMode && !state.Plan.Unfinished() && notes.Last != "":
		// Planning was given up. What people do until it begins again is no plan's concern.
		t.saveNotes(s.ID(), planNotes{Plan: plan})
	}
	return t.declare(ctx, s)
}

// Observe reports what has changed outside any step. An agent calls it before it
// submits a plan, which is how reviewers learn that it wrote while it planned.
func (t *Tracker) Observe(ctx context.Context, s Session, state wire.Session) error {
	return t.ObservePlan(ctx, s, upcoming(state))
}

// ObservePlan is [Tracker.Observe] for the plan with a number, which may have ended.
func (t *Tracker) ObservePlan(ctx context.Context, s Session, plan int) error {
	_, _, err := t.observe(ctx, s, plan, writer{})
	return err
}

// upcoming returns the number of the plan that is under way, or else of the next.
func upcoming(state wire.Session) int {
	switch {
	case state.Plan == nil:
		return 1
	case state.Plan.Unfinished():
		return state.Plan.Number
	}
	return state.Plan.Number + 1
}

// writer is who has made changes that are about to be observed, if that is known.
type writer struct {
	// A check's own writes do not outdate its latest result, as any others do.
	check bool
	// What an undo has put back is not listed.
	undo workspace.Trail
}

// observe reports what has changed since the plan's last snapshot. It returns a
// new snapshot, or else why there is none.
func (t *Tracker) observe(ctx context.Context, s Session, plan int, by writer) (now workspace.Snapshot, untracked string, err error) {
	if err := t.declare(ctx, s); err != nil {
		return "", "", err
	}
	if untracked = t.Untrackable(); untracked != "" {
		return "", untracked, nil
	}
	notes := t.folder(s.ID()).notes(plan)
	var changes workspace.Changes
	var blind error
	if notes.Last != "" {
		changes, blind = t.Store.Compare(ctx, s.ID(), t.Folder, notes.Last)
	}
	if changes.Next == "" {
		if changes.Next, err = t.Store.Take(ctx, s.ID(), t.Folder); err != nil {
			untracked = reason(err)
		}
	}
	if ctx.Err() != nil {
		return "", "", context.Cause(ctx)
	}
	changed := len(changes.Files) > 0 || blind != nil
	if err := reportOutside(ctx, s, plan, slices.DeleteFunc(changes.Files, by.undo.Has), blind); err != nil {
		return "", "", err
	}
	if notes.Last = changes.Next; changed && !by.check {
		notes.Checks = nil
	}
	t.saveNotes(s.ID(), notes)
	return changes.Next, untracked, nil
}

// reportOutside sends names and counts alone. If they could not be had, it says so in the conversation.
func reportOutside(ctx context.Context, s Session, plan int, files []planmode.FileChange, blind error) error {
	report := planmode.ReportEvidence{ID: client.NewID("outside"), PlanNumber: plan, Outside: planmode.Listing(files)}
	if blind == nil && len(files) > 0 {
		blind = s.Report(ctx, report)
		if !client.IsUnfit(blind) {
			return unlessRefusedForGood(blind)
		}
	}
	if blind == nil {
		return nil
	}
	return s.Say(ctx, "Planroom could not list what changed outside any step: "+reason(blind))
}
