package browser

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestCancelAsksOnceMoreAndNamesItsPlan(t *testing.T) {
	r := newRoom(t)
	r.approved("auto")
	r.ask("next_step", nil)
	r.sees("Running step 1")
	r.choose("Cancel")
	r.await(`document.getElementById("cancel-plan").innerText.includes("Tidy the logs · plan 1")`)
	r.audit("the question before Cancel")
	r.photograph("cancel")

	// A second Enter keeps the plan, and gives the keyboard back.
	r.rest()
	r.press(kb.Enter)
	r.await(`!document.querySelector(":popover-open") && document.activeElement.innerText === "Cancel"`)

	// The question outlasts a step, but not its plan.
	r.click("Cancel")
	r.goOn()
	r.sees("Running step 2", "Cancel this plan?")
	r.server.Admin.Do(http.MethodPost, r.path("/messages"), fields{"text": "Start again.", "plan_mode": true}, nil)
	id := r.ask("exit_plan_mode", fields{"plan": "# Keep the logs\n\n1. Buy a disk"})
	r.sees("Buy a disk")
	r.seesNo("Cancel this plan?")

	// A phone's other pane has a Cancel too.
	r.onPhone()
	r.tap("Conversation")
	r.tap("Plan Mode")
	r.tap("Cancel")
	r.sees("Keep the logs · plan 2")
	r.stillWaiting(id)
	r.tap("Cancel the plan")
	r.sees("Nothing further will run.")
}

func TestDiscardingEditsAsksFirst(t *testing.T) {
	atBothWidths(t, func(r *room) {
		const edited = `document.querySelector(".edit textarea").value === "1. Do less"`
		id := r.review(threeSteps)
		editPlan := r.find("Edit plan")
		r.pressAt(editPlan)
		r.write("The plan, in Markdown", "1. Do less")
		r.run(`plan.scrollTo(0, 0)`)
		r.pressAt(editPlan)
		r.await(edited + ` && !document.querySelector(":popover-open")`)

		at := r.find("Discard edits")
		relax := r.hurry()
		r.pressAt(at)
		r.pressLate(at, "Discard edits again")
		relax()
		r.click("Keep editing")
		r.await(edited)

		r.click("Discard edits")
		r.click("Discard my edits")
		r.await(`document.activeElement.value === %s && !document.querySelector(":popover-open")`, threeSteps)
		r.click("Approve and Exit revision 1")
		r.result(id, fields{"exited": true, "plan": threeSteps})
	})
}

func TestTheQuestionBeforeDiscardingAndAReceiptPassTheAudit(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	colleague := r.colleague("Colleague")
	r.askForTool("du -sh")
	answers("approve_tool", fields{"approved": true})(r, colleague)
	r.askForTool("gzip old.log")
	r.audit("a receipt with no plan")
	r.photograph("receipt-tool")

	r.review(threeSteps)
	colleague = r.colleague("Colleague")
	r.click("Edit plan")
	r.write("The plan, in Markdown", "1. Do less")
	r.photograph("edited")
	r.click("Discard edits")
	r.audit("the question before discarding")
	r.photograph("discard")
	r.click("Discard my edits")
	answers("exit_plan_mode", fields{"approved": true})(r, colleague)
	r.goOn()
	r.audit("a receipt")
	r.photograph("receipt-review")
}
