package browser

import (
	"testing"

	"planroom/internal/wire"
)

func TestAQuestionToAnOfflineRunnerDoesNotSeemToBeInHand(t *testing.T) {
	r := newRoom(t)
	lease := r.register("Model")
	r.session = r.server.Admin.NewSession(wire.NewSession{RunnerID: lease.RunnerID, Text: "Tidy the logs, please.", PlanMode: true})
	r.declareAnswering()
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.open(r.session.URL)
	r.comment(r.server.Admin, 1, "Is this reversible?")
	r.write("Your reply", "Is it?")
	r.click("Ask the agent")
	r.sees("Waiting for the agent to answer")

	r.goOffline(lease)
	r.sees("The agent is offline. A question waits up to 15 minutes for it.")
	r.seesNo("Waiting for the agent to answer")
	r.photograph("ask-offline")
}

func TestTeammatesAndGuestsSeeARunnerGoAndReturn(t *testing.T) {
	r := newRoom(t)
	lease := r.register("Model")
	r.session = r.server.Admin.NewSession(wire.NewSession{RunnerID: lease.RunnerID, Text: "Tidy the logs, please.", PlanMode: true})
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": "auto"})
	r.ask("next_step", nil)

	_, invitation := r.invite("Colleague", "approver")
	mate := r.browser.newDevice(r.proxy.URL)
	mate.signInByCookie(invitation)
	mate.open(r.session.URL)
	mate.link("live")
	link := r.guestLink("viewer")
	guest := r.browser.newPhone(r.proxy.URL)
	guest.beforeEachPage(`{ const every = setInterval; window.setInterval = (work, ms) => every(work, Math.min(ms, 300)) }`)
	guest.open(link)
	guest.fill("#name", "Visitor")
	guest.tap("Join")

	pages := []*tab{mate, guest}
	for _, p := range pages {
		p.sees("Running step 1 of 3")
	}
	r.goOffline(lease)
	for _, p := range pages {
		p.sees("Agent offline.", "The agent went offline during step 1.")
		p.seesNo("Running step")
	}
	mate.photograph("agent-offline")

	r.register("Model")
	for _, p := range pages {
		p.sees("Running step 1 of 3")
		p.seesNo("offline")
	}

	r.open(r.proxy.URL + "/settings")
	r.clickLabelled("Revoke laptop: ~/shop")
	r.sees("Revoke this runner?", "unfinished plans are cancelled")
	r.photograph("revoke-runner")
	r.click("Keep it")
	r.agent.Session(r.session.ID)
	r.clickLabelled("Revoke laptop: ~/shop")
	r.click("Revoke for good")
	for _, p := range pages {
		p.sees("Agent gone.", "Cancelled")
		p.seesNo("Running step")
	}
	mate.photograph("agent-gone")
	r.open(r.session.URL)
	r.click("Run with another agent")
	r.sees("No other agent is online")
}
