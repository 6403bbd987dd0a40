package browser

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/notify/notifytest"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
)

func TestATeamReviewsAPlanOnTwoReplicasAndItsChatHearsTwice(t *testing.T) {
	const answer = "Only greet.sh prints the greeting."
	chat := notifytest.NewReceiver(t)
	flags := []string{
		"--redis", redistest.Start(t).URL, "--webhook-events", "plan,finished",
		"--webhook-url", chat.URL, "--webhook-format", "json", "--webhook-secret", strings.Repeat("c2lnbiBpdCwgcGxlYXNl", 2),
	}
	r := launch(t).newRoom(flags...)
	other := rig.NewMachine(t).Serve(flags...)

	model := llmtest.Start(t, llmtest.Formats()[0], llmtest.Sequence(
		llmtest.Use("exit_plan_mode", fields{"plan": firstPlan}),
		llmtest.Use("grep", fields{"pattern": "hello"}), llmtest.Say(answer),
		translate(), stepEnds("completed", "The script says bonjour."), llmtest.Say("The greeting is in French now."),
	))
	laptop := rig.NewMachine(t)
	laptop.Env = append(laptop.Env, model.Env()...)
	laptop.WriteFile("greet.sh", greeting)
	laptop.Start("agent", "--server", r.server.URL, "--token", r.agent.Token, "--model", model.Model)
	r.session = r.server.Admin.NewSession(wire.NewSession{RunnerID: r.server.Admin.AwaitRunner(), Text: "Make the greeting French.", PlanMode: true})

	// The owner and the agent use one replica, and the reviewer the other.
	_, invitation := r.newUser("Ana")
	phone := r.browser.newPhone(other.URL)
	phone.signIn(strings.Replace(invitation, r.proxy.URL, other.URL, 1))
	phone.tap("Inbox")
	r.open(r.session.URL)
	r.sees("Translate the greeting")
	r.click("Request a review")
	r.click("Ask Ana")
	r.sees("Asked Ana")
	r.click("Sessions")

	phone.sees("Admin requested your review")
	phone.tap("Plan to review")
	phone.link("live")
	phone.tap("Ask")
	phone.typeIn("Does anything else greet?")
	phone.tap("Send question")
	phone.seesOnScreen(answer)

	phone.turnTo("plan")
	phone.tap("Comment on a step")
	phone.fill("#comment [name=step]", "1")
	phone.write("Your comment", "Fine by me, @Admin")
	phone.tap("Add comment")
	r.hasUnread("1")
	phone.tap("Approve and Exit")
	phone.tap("Execute this step")
	phone.sees("Steps completed: 1 of 1")

	if plan := r.state().Plan; plan.Revision != 1 || r.count("exit_plan_mode") != 1 {
		t.Errorf("revision %d ran, and not the one that was asked about", plan.Revision)
	}
	if requests := model.Requests(); !strings.Contains(requests[3].Text(), "Fine by me") {
		t.Errorf("the approval came without its comment:\n%s", requests[3].Text())
	}

	// A plan in another session marks the end of the wait for a message too many.
	rig.Eventually(t, "news of the ending", func() bool { return len(chat.Requests()) >= 2 })
	reviewed := r.session.ID
	r.review(threeSteps)
	var heard []string
	rig.Eventually(t, "news of the other plan", func() bool {
		heard = nil
		for _, request := range chat.Requests() {
			var message struct {
				Type string
				Data struct {
					SessionID string `json:"session_id"`
				}
			}
			_ = json.Unmarshal(request.Body, &message) // what is not a message fails the comparison below
			heard = append(heard, message.Type+" "+message.Data.SessionID)
		}
		return slices.Contains(heard, "call.waiting "+r.session.ID)
	})
	if want := []string{"call.waiting " + reviewed, "plan.finished " + reviewed, "call.waiting " + r.session.ID}; !slices.Equal(heard, want) {
		t.Errorf("the chat heard %q, want %q", heard, want)
	}
}
