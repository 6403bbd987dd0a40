package views

import (
	"slices"

	"planroom/internal/drift"
	"planroom/planmode"
)

// offersPause reports whether an approval of plan may ask Auto to pause on drift. Runbook runs
// only what was read, and an agent that tracks nothing would pause after every step.
func (v Session) offersPause(plan string) bool {
	return v.State.InheritsPause() || v.State.Can(planmode.CanDiff) && v.State.Setup.Untracked == "" && !v.runbook() && drift.NamesFiles(plan)
}

// offersCheck lets an editor remove a revision's check even if the agent no longer takes one.
func (v Session) offersCheck(c Call) bool {
	return c.canEdit() && (v.State.Can(planmode.CanCheck) || c.Check != "")
}

// checks returns the commands that run after each step: the agent's own, and the plan's.
// In a review, the plan's is the one that an approval would require.
func (v Session) checks() []string {
	both := []string{v.State.Setup.Check, v.State.Plan.RequiredCheck}
	for _, c := range v.calls(planmode.CallExitPlanMode) {
		both[1] = c.Check
	}
	return slices.Compact(slices.DeleteFunc(both, func(command string) bool { return command == "" }))
}
