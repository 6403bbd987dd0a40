package step

import (
	"context"

	"planroom/planmode"
)

const noDiff = "the agent was started with --no-diff"

// Untrackable says why no step will have a diff, or returns "" if steps may.
func (t *Tracker) Untrackable() string {
	if t.NoDiff {
		return noDiff
	}
	if err := t.Store.Check(t.Folder); err != nil {
		return reason(err)
	}
	return ""
}

// declare says where the agent works and what it can do. The server logs that only when it has changed.
func (t *Tracker) declare(ctx context.Context, s Session) error {
	setup := planmode.Declare{
		Workspace: t.describe(ctx), Check: t.Check, Untracked: t.Untrackable(),
	}
	for _, ability := range []struct {
		name planmode.Ability
		has  bool
	}{
		{planmode.CanAccept, true},
		{planmode.CanDiff, !t.NoDiff},
		{planmode.CanCheck, t.Runner != ""},
		{planmode.CanUndo, !t.NoDiff && !t.Leaving},
		{planmode.CanRedo, !t.Leaving},
		{planmode.CanAnswer, t.Answers},
		{planmode.CanActUngated, t.Ungated},
	} {
		if ability.has {
			setup.Can = append(setup.Can, ability.name)
		}
	}
	return unlessRefusedForGood(s.Declare(ctx, setup))
}
