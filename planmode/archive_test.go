package planmode_test

import (
	"testing"

	"planroom/planmode"
)

func TestWhatMayBeArchivedAndPruned(t *testing.T) {
	plan := func(status planmode.PlanStatus, step planmode.StepStatus) *planmode.Plan {
		return &planmode.Plan{Status: status, Steps: []planmode.Step{{Status: step}}}
	}
	open := planmode.Turn{Message: 2}
	for name, c := range map[string]struct {
		state           planmode.State
		archive, pruned bool
	}{
		"idle":                  {planmode.State{}, true, true},
		"completed":             {planmode.State{Plan: plan(planmode.PlanCompleted, planmode.StepCompleted)}, true, true},
		"cancelled":             {planmode.State{Plan: plan(planmode.PlanCancelled, planmode.StepCancelled)}, true, true},
		"a plain client's turn": {planmode.State{Turn: open}, true, true},
		"sent back":             {planmode.State{Plan: plan(planmode.PlanRevising, planmode.StepPending)}, true, false},
		"sent back, archived":   {planmode.State{Plan: plan(planmode.PlanRevising, planmode.StepPending), Archived: true}, true, true},
		"a waiting call":        {planmode.State{Pending: []planmode.Waiting{{}}}, false, false},
		"only reviewed":         {planmode.State{Plan: plan(planmode.PlanRunning, planmode.StepPending)}, true, true},
		"approved for a runner": {planmode.State{Plan: plan(planmode.PlanRunning, planmode.StepPending), Runner: &planmode.Runner{}}, false, false},
		"between steps":         {planmode.State{Plan: plan(planmode.PlanRunning, planmode.StepCompleted)}, false, false},
		"a running step":        {planmode.State{Plan: plan(planmode.PlanRevising, planmode.StepRunning)}, false, false},
		"a runner's turn":       {planmode.State{Turn: open, Runner: &planmode.Runner{}}, false, false},
	} {
		c.state.Seq = 5
		archived, err := c.state.Decide(planmode.Input{Actor: planmode.Actor{Kind: planmode.Person}, Role: planmode.Owner}, planmode.Archive{})
		if archived.State.Archived != c.archive || (planmode.CodeOf(err) == planmode.CodeWrongState) == c.archive {
			t.Errorf("%s: archived is %t, with error %v", name, archived.State.Archived, err)
		}
		for seq, want := range map[uint64]bool{5: c.pruned, 4: false} {
			pruned, err := c.state.Decide(planmode.Input{Actor: planmode.Server()}, planmode.Prune{Seq: seq})
			if err != nil || pruned.State.Deleted != want {
				t.Errorf("%s: deleted is %t after a prune at %d, with error %v", name, pruned.State.Deleted, seq, err)
			}
		}
	}
}

func TestOnlyAnOwnerArchivesOrDeletes(t *testing.T) {
	for _, command := range []planmode.Command{planmode.Archive{}, planmode.Unarchive{}, planmode.Delete{}, planmode.Prune{Seq: 1}} {
		for _, in := range []planmode.Input{
			{Actor: planmode.Actor{Kind: planmode.Person}, Role: planmode.Editor},
			{Actor: planmode.Actor{Kind: planmode.Agent}, Role: planmode.Owner},
		} {
			if _, err := (planmode.State{Seq: 1}).Decide(in, command); planmode.CodeOf(err) != planmode.CodeForbidden {
				t.Errorf("%T by %s: error %v", command, in.Actor.Kind, err)
			}
		}
	}
}

// A client may work on an approved plan without asking for steps, and must hear that it is off.
func TestDeletingCancelsAPlanThatWasOnlyReviewed(t *testing.T) {
	state := planmode.State{Seq: 5, Plan: &planmode.Plan{Status: planmode.PlanRunning, Steps: []planmode.Step{{Status: planmode.StepPending}}}}
	out, err := state.Decide(planmode.Input{Actor: planmode.Actor{Kind: planmode.Person}, Role: planmode.Owner}, planmode.Delete{})
	if err != nil || !out.State.Deleted || out.State.Plan.Status != planmode.PlanCancelled {
		t.Errorf("the state is %+v, with error %v", out.State, err)
	}
}
