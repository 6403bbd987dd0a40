package browser

import (
	"testing"

	"planroom/internal/e2e/rig"
)

func TestAPlainReviewSaysWhereItStands(t *testing.T) {
	r, m := newRoom(t), rig.NewMachine(t)
	review := func(plan string, want int) *rig.Process {
		t.Helper()
		p := m.Start("review", m.WriteFile("PLAN.md", plan), "--wait", "0s", "--server", r.proxy.URL, "--token", r.agent.Token)
		if code := p.Wait(); code != want {
			t.Fatalf("exit status %d, want %d", code, want)
		}
		return p
	}
	stands := func(words, picture string, cancellable bool) {
		t.Helper()
		r.await(`document.querySelector("#status").innerText === %s`, words)
		r.await(`document.querySelector("#recent li")?.innerText.includes(%s)`, words)
		r.await(`!document.querySelector("#compose textarea") && !document.querySelector("#pause")`)
		r.await(`!!document.querySelector("[popovertarget=cancel-plan]") === %s`, cancellable)
		r.photograph(picture)
	}
	page := review(threeSteps, 3).Await(`Review it at (\S+)`)
	r.open(page)
	r.link("live")
	r.sees("Approve and Exit")
	r.seesNo("Auto Execute")
	r.photograph("plain-review")
	r.click("Revise")
	r.write("Feedback", "Keep last week's")
	r.click("Send feedback")
	stands("Sent back, not collected", "plain-rejected", true)
	review(threeSteps, 1)
	stands("Sent back", "plain-sent-back", true)

	revised := threeSteps + "4. Keep last week's\n"
	review(revised, 3)
	r.sees("What changed")
	r.click("Approve and Exit")
	stands("Approved, not collected", "plain-approved", true)
	r.open(r.proxy.URL)
	r.sees("Approved, not collected")
	r.photograph("plain-home-approved")

	r.open(page)
	r.link("live")
	review(revised, 0)
	stands("Handed over", "plain-handed-over", false)
	r.seesNo("Comment")
	r.audit("a plan that was handed over")
	r.turnTo("steps")
	r.sees("Not tracked")
	r.photograph("plain-steps")
	for address, words := range map[string]string{
		page + "/history": "collected the approved plan", page + "/revisions": "Decided by", page + "/files": "only a review",
		page + "/record/1": "Handed over", r.proxy.URL + "/search?q=logs": "Handed over", r.proxy.URL: "Handed over",
	} {
		r.open(address)
		r.await(`document.querySelector("main").textContent.includes(%s)`, words)
		r.seesNo("Manual Confirm")
		r.seesNo("0/4")
	}
}
