package browser

import (
	"net/http"
	"testing"

	"planroom/internal/wire"
	"planroom/planmode"
)

func TestAnOwnerHandsAPlanFromAnOfflineRunnerToAnother(t *testing.T) {
	r := newRoom(t)
	admin := r.server.Admin
	lease := r.register("First model")
	r.session = admin.NewSession(wire.NewSession{RunnerID: lease.RunnerID, Text: "Add an idle timeout", PlanMode: true})
	r.declare(planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/code/shop", Branch: "idle-timeout"}, Check: "go vet ./...", Can: []planmode.Ability{planmode.CanDiff},
	})
	r.ask("exit_plan_mode", fields{"plan": idleTimeout})
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": "auto", "pause_on_drift": true})
	r.ask("next_step", nil)
	r.endStep(planmode.CheckPassed, "The option is there.", "options.go")
	r.invite("Colleague", "editor")
	r.open(r.session.URL)
	r.link("live")

	r.goOffline(lease)
	r.sees("Agent offline.")
	r.photograph("transfer-offline")
	r.click("Run with another agent")
	r.sees("No other agent is online", "planroom agent")
	r.photograph("transfer-nobody")

	other := admin.NewAgent("Desktop")
	other.Do(http.MethodPost, "/runners", wire.Registration{Key: "b", Name: "desktop: ~/shop", Kind: "runbook", Agent: "Runbook"}, nil)
	r.open(r.session.URL + "/manage")
	r.click("Run with another agent…")
	r.sees("Runbook on desktop", "Files are not copied", "/srv/code/shop", "idle-timeout", "Step 2 is stopped", "Colleague (editor)", "go vet ./...")
	r.photograph("transfer-question")
	r.audit("the question before a transfer")
	r.onPhone()
	r.click("Move the plan to this agent")

	r.link("live")
	r.sees("Admin handed this plan over from First model.")
	r.click("1 completed step will not run again, and another agent left work unfinished")
	r.sees("It ran in an earlier session", "This step was stopped while it ran")
	r.click("Review revision 1")
	r.seesSteps("completed", "pending", "pending")
	r.seesWithTheDecision("The earlier agent ran go vet ./...")
	r.await(`document.querySelector("[name=pause_on_drift]").checked`)
	r.photograph("transfer-received")
	r.audit("a received plan")
	r.onPhone()
	r.click("Approve and Exit")
	r.sees("Auto Execute pauses on changes outside the plan.")

	r.click("Open that session")
	r.sees("Handed to Runbook")
	r.seesNo("Agent offline.")
	r.photograph("transfer-handed")
	r.audit("a plan that was handed over")
	r.click("Open the new session")
	r.sees("Approved. Waiting for the agent")
}
