package browser

import (
	"testing"

	"planroom/internal/wire"
	"planroom/planmode"
)

func TestThePageSaysThatAnMCPHostsToolsAreNotBlocked(t *testing.T) {
	const note = "Planroom cannot block this agent's own tools."
	r := newRoom(t)
	r.session = r.agent.NewSession(wire.NewSession{Terminal: "Cursor", Title: "Tidy the logs", PlanMode: true})
	r.open(r.session.URL)
	r.link("live")
	r.declare(planmode.Setup{Workspace: planmode.Workspace{Folder: "/work"}, Can: []planmode.Ability{planmode.CanDiff, planmode.CanActUngated}})
	r.sees("Cursor, by MCP", "driven from the agent's own window")
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees(note)
	r.await(`document.querySelector("#plan-footer + .hint") !== null && document.querySelector("#write") === null`)
	r.photograph("ungated-plan")

	r.click("Approve and Exit")
	r.ask("next_step", fields{})
	r.click("Execute this step")
	r.sees("Running step 1", note)
	r.await(`!document.body.textContent.includes("the next tool is refused")`)
	r.photograph("ungated-steps")
}
