package browser

import (
	"net/http"
	"strings"
	"testing"
)

func TestDraftSurvivesLiveUpdates(t *testing.T) {
	r := newRoom(t)
	r.enter(true)
	r.write("Message", "not finished yet")
	r.run(`message.setSelectionRange(4, 12)`)

	r.say("Looking around.")
	id := r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees("Looking around.", "Send as Revise")
	r.await(`message.value === "not finished yet" && document.activeElement === message`)
	r.await(`message.selectionStart === 4 && message.selectionEnd === 12`)

	r.click("Auto Execute")
	r.click("Edit plan")
	r.write("The plan, in Markdown", "1. Do less")
	r.say("Still here.")
	r.ask("ask_user", fields{"question": "Any deadline?"})
	r.sees("Still here.", "Any deadline?")
	r.press("!")
	r.click("Approve and Exit")
	r.result(id, fields{"exited": true, "execution": "auto", "plan": "1. Do less!"})
	r.await(`message.value === "not finished yet"`)
}

func TestUnsentFeedbackOutlivesItsReview(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.click("Revise")
	r.write("Feedback", "a long and careful comment")

	r.answerElsewhere("exit_plan_mode", fields{"approved": true})
	r.sees("approved the plan", "This text was not sent")
	r.await(`document.getElementById("unsent-text").value.includes("a long and careful comment")`)
	r.click("Discard")
	r.seesNo("This text was not sent")
}

func TestNewRevisionNeverSlidesUnderTheButton(t *testing.T) {
	r := newRoom(t)
	old := r.review(threeSteps)
	r.sees("Approve and Exit")

	r.agent.Do(http.MethodDelete, r.path("/calls/"+old), nil, nil)
	id := r.ask("exit_plan_mode", fields{"plan": "1. Delete everything"})
	r.sees("Revision 2 has replaced the one that you were reading.")
	if r.canClick("Approve and Exit") {
		t.Error("the new revision can be approved before it is acknowledged")
	}
	r.click("Review revision 2")
	r.click("Approve and Exit revision 2")
	r.result(id, fields{"exited": true})
}

func TestStreamIsFollowedOnlyFromTheBottom(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.say(strings.Repeat("A paragraph.\n\n", 60) + "The end.")
	r.sees("The end.")
	r.await(`stream.scrollTop > 0 && stream.scrollHeight - stream.scrollTop - stream.clientHeight < 2`)

	r.run(`stream.scrollTo({top: 100, behavior: "instant"})`)
	r.say("One more thing.")
	r.sees("One more thing.")
	r.await(`stream.scrollTop === 100`)
}

func TestLongOutputGivesWayToALinkAndSparesTheTools(t *testing.T) {
	r := newRoom(t)
	r.approved("auto")
	r.ask("next_step", nil)
	r.post("tool_started", fields{"id": "t", "tool": "bash", "input": fields{"command": "find /var/log"}})
	r.sees("find /var/log")
	for _, word := range []string{"first ", "later ", "final "} {
		r.post("step_output", fields{"step": 1, "text": strings.Repeat(word, 17_000)})
	}
	r.sees("final", "Earlier output", "find /var/log")
	r.seesNo("first first")
}
