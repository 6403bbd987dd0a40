package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestEditsGoWithEveryRevise(t *testing.T) {
	r := newRoom(t)
	sent := func(id string) {
		t.Helper()
		if feedback := fmt.Sprint(r.agent.AwaitResult(r.session.ID, id).Result["feedback"]); !strings.Contains(feedback, "+1. Do less") {
			t.Errorf("the agent was told %q", feedback)
		}
		r.sees("Waiting for the next revision")
		r.seesNo("This text was not sent")
	}
	for _, send := range []func(){
		func() { r.click("Revise"); r.click("Send feedback and edits") },
		func() { r.click("Keep Planning") },
		func() { r.write("Message", "See my edits"); r.click("Send as Revise") },
	} {
		id := r.review(threeSteps)
		r.editPlan()
		send()
		sent(id)
	}
	id := r.review(threeSteps)
	r.sees("Approve and Exit")
	r.reopenWithoutScripts()
	r.editPlan()
	r.click("Revise with your edits")
	sent(id)
}

func (p *tab) editPlan() {
	p.t.Helper()
	p.click("Edit plan")
	p.write("The plan, in Markdown", "1. Do less")
}

func TestCtrlEnterSendsAllButAnApproval(t *testing.T) {
	r := newRoom(t)
	send := func(label, text string) {
		t.Helper()
		r.write(label, text)
		r.rest()
		r.press(kb.Enter, chromedp.ModifierCtrl)
	}
	r.enter(false)
	tool := r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "ls"}})
	question := r.ask("ask_user", fields{"question": "Which?", "options": []string{"This"}})
	send("Note to the agent", "Careful")
	send("Your answer", "That")
	r.result(question, fields{"answers": []any{"That"}})
	r.stillWaiting(tool)

	review := r.review(threeSteps)
	r.click("Edit plan")
	send("The plan, in Markdown", "1. Do less")
	r.click("Revise")
	r.stillWaiting(review)
	send("Feedback", "Shorter")
	r.result(review, fields{"exited": false})
}

func TestRightToLeftHoldsInStepsAndInputs(t *testing.T) {
	r := newRoom(t)
	r.review("# خطة\n\n1. انسخ `app` الآن.\n2. Restart")
	r.turnTo("steps")
	r.await(`[...document.querySelectorAll(".step summary")].map(s => getComputedStyle(s).direction).join() === "rtl,ltr"`)
	r.photograph("steps-rtl")
	r.write("Message", "مرحبا")
	r.await(`getComputedStyle(message).direction === "rtl"`)
}

func TestGoingBackPutsNothingOfOneRevisionIntoTheNext(t *testing.T) {
	r := launchWhole(t).newRoom()
	r.review(threeSteps)
	r.editPlan()
	r.click("Auto Execute")
	r.click("History")
	r.sees("Written by")
	r.answerElsewhere("exit_plan_mode", fields{"approved": false})
	second := r.ask("exit_plan_mode", fields{"plan": "1. Keep it all"})
	r.sees("This view is out of date")
	r.goBack()
	r.sees("Keep it all", "This text was not sent")
	r.click("Approve and Exit")
	r.result(second, fields{"plan": "1. Keep it all", "execution": "manual"})
}

func TestEditsChoicesAndPlaceOutlastAnotherView(t *testing.T) {
	r := newRoom(t)
	first := r.review(timeoutPlan)
	r.click("Auto Execute")
	r.run(`plan.scrollTop = 200`)
	r.click("History")
	r.click("Review revision 1")
	r.await(`plan.scrollTop === 200 && document.querySelector("[value=auto]").checked`)

	r.editPlan()
	r.click("History")
	r.sees("Written by")
	r.write("Message", "See my edits")
	r.click("Send as Revise")
	if feedback := fmt.Sprint(r.agent.AwaitResult(r.session.ID, first).Result["feedback"]); !strings.Contains(feedback, "+1. Do less") {
		t.Errorf("the agent was told %q", feedback)
	}
	r.sees("Waiting for the next revision")
	r.click("Plan")
	r.sees("shared computers")
	r.seesNo("This text was not sent")
}

func TestAFirstPlanLeavesTheComposerToSomeoneWhoIsTyping(t *testing.T) {
	r := newShop(t)
	r.write("Message", "And also")
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees("Approve and Exit")
	r.await(`document.activeElement === message && message.offsetParent`)
}
