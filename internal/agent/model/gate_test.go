package model

import (
	"strings"
	"testing"

	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/step"
	"planroom/internal/agent/tools"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestTheModeComesFromTheSession(t *testing.T) {
	open := planmode.Turn{Message: 2}
	stepAt := func(status planmode.StepStatus, started uint64) planmode.Step {
		return planmode.Step{Number: 1, Status: status, Started: planmode.Moment{Seq: started}}
	}
	with := func(status planmode.PlanStatus, s planmode.Step) wire.Session {
		return wire.Session{Turn: open, Plan: &planmode.Plan{Status: status, Steps: []planmode.Step{s}}}
	}
	mine := stepAt(planmode.StepRunning, 9)
	own := &attempt{order: planmode.Result{Step: &mine}}
	for name, c := range map[string]struct {
		state wire.Session
		own   *attempt
		want  mode
	}{
		"no plan":            {wire.Session{Turn: open}, nil, normal},
		"Plan Mode":          {wire.Session{Turn: open, PlanMode: true}, nil, planning},
		"Plan Mode mid-step": {wire.Session{Turn: open, PlanMode: true}, own, planning},
		"cancelled":          {wire.Session{Turn: planmode.Turn{Message: 2, Handled: 2, Cancelled: true}}, nil, halted},
		"own step":           {with(planmode.PlanRunning, mine), own, stepping},
		"reported step":      {with(planmode.PlanRunning, mine), &attempt{order: planmode.Result{Step: &mine}, outcome: &step.Outcome{}}, halted},
		"another attempt":    {with(planmode.PlanRunning, stepAt(planmode.StepRunning, 12)), own, halted},
		"an earlier turn's":  {with(planmode.PlanRunning, mine), nil, halted},
		"between steps":      {with(planmode.PlanRunning, stepAt(planmode.StepPending, 0)), nil, halted},
		"cancelled step":     {with(planmode.PlanCancelled, stepAt(planmode.StepCancelled, 9)), own, halted},
		"after the plan":     {with(planmode.PlanCompleted, stepAt(planmode.StepCompleted, 9)), nil, normal},
	} {
		if got := modeOf(c.state, c.own); got != c.want {
			t.Errorf("%s: the mode is %d, want %d", name, got, c.want)
		}
	}
}

func TestTheGate(t *testing.T) {
	boxed, bare := Agent{Sandbox: &sandbox.Sandbox{}}, Agent{NoSandbox: "bwrap is not installed"}
	for _, c := range []struct {
		agent Agent
		mode  mode
		want  string // for a read, a write, a write to the plan file, and a command
	}{
		{boxed, halted, "no no no no"},
		{boxed, normal, "yes ask no ask"},
		{boxed, planning, "yes no yes yes"},
		{bare, planning, "yes no yes ask"},
		{boxed, stepping, "yes yes no yes"},
		{bare, stepping, "yes yes no yes"},
	} {
		var got []string
		for i, effect := range []tools.Effect{tools.Reads, tools.Writes, tools.Writes, tools.Runs} {
			switch rule := c.agent.gate(c.mode, effect, i == 2); {
			case !rule.allowed:
				got = append(got, "no")
			case rule.ask:
				got = append(got, "ask")
			default:
				got = append(got, "yes")
			}
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("mode %d, sandbox %t: %s, want %s", c.mode, c.agent.Sandbox != nil, got, c.want)
		}
	}
	if why := bare.gate(planning, tools.Runs, false).why; !strings.Contains(why, bare.NoSandbox) {
		t.Errorf("people are told %q, which lacks the cause", why)
	}
}

func TestEachModeOffersItsTools(t *testing.T) {
	for m, want := range map[mode]string{
		normal:   "ask_user enter_plan_mode",
		planning: "ask_user exit_plan_mode",
		stepping: "ask_user enter_plan_mode finish_step",
	} {
		offered, err := toolsFor(m)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, tool := range offered[len(tools.All()):] {
			names = append(names, tool.Name)
			if err := planmode.Decode("schema", tool.Schema, new(map[string]any)); err != nil || tool.Description == "" {
				t.Errorf("%s has description %q, and a schema with error %v", tool.Name, tool.Description, err)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("mode %d offers %s, want %s", m, got, want)
		}
	}
}

func TestAPlanThatWasSentBackIsNotResubmitted(t *testing.T) {
	plan := &planmode.Plan{Status: planmode.PlanRevising, Text: "## Steps\n1. Do it\n"}
	if !resubmits(plan, "## Steps\r\n\r\n1. Do it ") {
		t.Error("other white space made it a new plan")
	}
	if resubmits(plan, "## Steps\n1. Do it well") || resubmits(nil, plan.Text) {
		t.Error("a new plan was refused")
	}
	if plan.Status = planmode.PlanCancelled; resubmits(plan, plan.Text) {
		t.Error("a cancelled plan cannot be proposed again")
	}
}
