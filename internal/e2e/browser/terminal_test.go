package browser

import (
	"net/http"
	"testing"

	"planroom/internal/wire"
)

func TestASessionDrivenFromATerminal(t *testing.T) {
	r := newRoom(t)
	r.session = r.agent.NewSession(wire.NewSession{Terminal: "Claude <i>Code</i>", Text: "Tidy the logs, please.", PlanMode: true})
	report := func(verdict fields) {
		r.agent.Do(http.MethodPost, r.path("/external"), verdict, nil)
	}
	r.open(r.session.URL)
	r.link("live")
	r.sees("This conversation is driven from a terminal", "reach Claude <i>Code</i>.")
	r.await(`!document.querySelector("#compose textarea")`)
	r.seesNo("Test agent")
	r.post("turn_ended", fields{})
	r.await(`document.querySelector("#terminal button")?.innerText === "Cancel"`)
	r.photograph("terminal-planning")

	first := r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.click("Revise")
	r.write("Feedback", "Keep last week's")
	r.click("Send feedback")
	r.result(first, fields{"exited": false, "feedback": "Keep last week's"})

	tool := r.ask("approve_tool", fields{"tool": "Bash", "input": fields{"command": "du -sh logs"}})
	r.sees("Allow the agent to use Bash?")
	report(fields{"tool_call_id": tool, "approved": false, "feedback": "Not on this disk"})
	r.sees("reports that the tool was denied in its terminal, outside Planroom", "Not on this disk")
	r.seesNo("Allow the agent to use Bash?")

	second := r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees("Approve and Exit")
	report(fields{"tool_call_id": second, "approved": true})
	r.sees("reports that the plan was approved in its terminal", "Decided in the terminal, not here.")
	r.turnTo("steps")
	r.sees("Not tracked")
	r.await(`document.querySelector("#recent li")?.innerText.includes("Decided outside")`)
	r.seesNo("Approve and Exit")
	r.seesNo("Cancelled")
	r.photograph("terminal-external")
	r.audit("a plan approved in a terminal")

	report(fields{"tool_call_id": "unreviewed", "plan": threeSteps, "left_plan_mode": true})
	r.sees("reports that Plan Mode was turned off in its terminal")

	r.agent.Do(http.MethodPost, r.path("/messages"), fields{"text": "Go ahead"}, nil)
	r.sees("The agent is working")
	r.seesNo("Cancel")
}
