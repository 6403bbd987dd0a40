package planmode_test

import (
	"fmt"
	"time"

	"planroom/internal/markdown"
	"planroom/planmode"
)

// An agent submits a plan, a person approves it, and the agent gets its first step.
func Example() {
	var (
		agent  = planmode.Actor{ID: "token", Name: "Agent", Kind: planmode.Agent}
		person = planmode.Actor{ID: "owner", Name: "Owner", Kind: planmode.Person}

		// These three stand for the store.
		state   planmode.State
		log     []planmode.Event
		history = planmode.NewHistory()
	)
	do := func(actor planmode.Actor, commands ...planmode.Command) planmode.Call {
		in := planmode.Input{Actor: actor, Role: planmode.Owner, Now: time.Now(), Parse: markdown.Steps, Past: history}
		out, err := state.Decide(in, commands...)
		if err != nil {
			fmt.Println(actor.Name, "is refused:", planmode.CodeOf(err))
			return planmode.Call{}
		}
		state, log = out.State, append(log, out.Events...)
		history.Merge(out.Added)
		for _, e := range out.Events {
			fmt.Println(e.Seq, e.Actor.Name, e.Name)
		}
		return out.Call
	}

	do(agent, planmode.Create{SessionID: "s1", OwnerID: person.ID, AgentID: agent.ID}, planmode.StartPlanning{})
	do(agent, planmode.MakeCall{
		Name: planmode.CallExitPlanMode, ToolCallID: "review",
		Arguments: []byte(`{"plan": "1. Build the image\n2. Deploy it"}`),
	})

	approve := planmode.Respond{
		Name:    "exit_plan_mode_response",
		Payload: []byte(`{"session_id": "s1", "tool_call_id": "review", "approved": true, "execution": "auto"}`),
	}
	do(agent, approve)
	do(person, approve)

	next := do(agent, planmode.MakeCall{Name: planmode.CallNextStep, ToolCallID: "next"})
	fmt.Println(next.Result.Action, next.Result.Step.Title)

	// The log alone gives the same state.
	var rebuilt planmode.State
	for _, e := range log {
		var err error
		if rebuilt, err = rebuilt.Apply(e, planmode.NewHistory()); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Println("rebuilt: step 1 is", rebuilt.Plan.Steps[0].Status)

	// Output:
	// 1 Agent session_created
	// 2 Agent plan_mode_entered
	// 3 Agent exit_plan_mode
	// 4 Agent plan_progress
	// Agent is refused: forbidden
	// 5 Owner exit_plan_mode_response
	// 6 Owner call_closed
	// 7 Owner plan_mode_exited
	// 8 Owner plan_progress
	// 9 Agent plan_progress
	// 10 Agent call_resolved
	// execute Build the image
	// rebuilt: step 1 is running
}
