package planmode_test

import (
	"testing"

	"planroom/planmode"
)

func TestAnAllowanceAnswersNothingOnARunnerThatWasTakenBack(t *testing.T) {
	state := planmode.State{Seq: 5, Plan: &planmode.Plan{
		Status: planmode.PlanRunning, Steps: []planmode.Step{{Number: 1, Status: planmode.StepRunning}},
		Allowances: []planmode.Allowance{{ToolCallID: "t1", Scope: planmode.Scope{Allow: planmode.AllowEdits}}},
	}}
	for _, withdrawn := range []bool{false, true} {
		in := planmode.Input{Actor: planmode.Actor{Kind: planmode.Agent}, RunnerWithdrawn: withdrawn}
		out := must(state.Decide(in, call("approve_tool", "t2", `{"tool":"Write","input":{},"edits":["a.go"]}`)))
		if out.Call.Granted() == withdrawn {
			t.Errorf("withdrawn is %t, and the call is %s", withdrawn, out.Call.State)
		}
	}
}

// Taking a runner back and evicting its sessions are two writes, and a replica may die between them.
func TestAutoStartsNoStepOnARunnerThatWasTakenBack(t *testing.T) {
	state := planmode.State{Seq: 5, Plan: &planmode.Plan{
		Status: planmode.PlanRunning, Execution: planmode.Auto, Steps: []planmode.Step{{Number: 1, Status: planmode.StepPending}},
	}}
	for withdrawn, want := range map[bool]planmode.CallState{false: planmode.CallResolved, true: planmode.CallPending} {
		in := planmode.Input{Actor: planmode.Actor{Kind: planmode.Agent}, RunnerWithdrawn: withdrawn}
		out := must(state.Decide(in, call("next_step", "n1", "{}")))
		if _, started := out.State.Plan.Running(); out.Call.State != want || started == withdrawn {
			t.Errorf("withdrawn is %t: the call is %s, and started is %t", withdrawn, out.Call.State, started)
		}
	}
}
