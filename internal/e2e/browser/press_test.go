package browser

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// situation is a page that asks for a decision, and what a prompt agent does once one is made.
type situation struct {
	arrange func(*room)
	// rival decides as someone else, and receipt is what the page then says of that.
	rival   func(*room, *rig.Client)
	receipt string
}

// press is one control of a situation.
type press struct {
	situation
	// first are clicked beforehand, to bring the control into view.
	first   []string
	control string
	// stores is in the log after the press, which stores nothing if this is empty.
	stores string
}

func answers(event string, answer fields) func(*room, *rig.Client) {
	return func(r *room, c *rig.Client) { c.Respond(c.AwaitQuestion(r.session.ID, event), answer) }
}

func posts(route string) func(*room, *rig.Client) {
	return func(r *room, c *rig.Client) { c.Do(http.MethodPost, r.path(route), nil, nil) }
}

func asked(name string, arguments fields) func(*room) {
	return func(r *room) {
		r.enter(false)
		r.ask(name, arguments)
	}
}

func everyPress() []press {
	running := (*room).inStepOne
	var (
		review = situation{
			func(r *room) { r.review(threeSteps) },
			answers("exit_plan_mode", fields{"approved": true}), "approved the plan",
		}
		step = situation{func(r *room) {
			r.approved("manual")
			r.ask("next_step", nil)
			r.sees("Execute step 1")
		}, answers("confirm_step", fields{"action": "execute"}), "started step 1"}
		failure = situation{func(r *room) {
			running(r)
			r.ask("finish_step", fields{"step": 1, "status": "failed"})
			r.ask("next_step", nil)
			r.sees("What should happen next?")
		}, answers("confirm_step", fields{"action": "skip"}), "skipped step 1"}
		failedCheck = situation{(*room).stray, failure.rival, failure.receipt}
		afterStep   = situation{func(r *room) { r.afterStepOne(planmode.CheckPassed) }, posts("/steps/1/undo"), "asked to undo step 1"}
		run         = situation{running, posts("/pause"), "paused Auto Execute"}
		enter       = situation{
			asked("enter_plan_mode", fields{"reason": "This deletes files."}),
			answers("enter_plan_mode", fields{"approved": true}), "agreed to Plan Mode",
		}
		question = situation{
			asked("ask_user", fields{"question": "Which server?", "options": []string{"Staging", "Production"}}),
			answers("ask_user", fields{"answers": []string{"Staging"}}), "answered",
		}
		choices = situation{
			asked("ask_user", fields{"question": "Which logs?", "options": []string{"Access", "Audit"}, "allow_multiple": true}),
			answers("ask_user", fields{"answers": []string{"Access"}}), "answered",
		}
		tool = situation{
			asked("approve_tool", fields{"tool": "bash", "input": fields{"command": "ls"}}),
			answers("approve_tool", fields{"approved": false}), "denied the tool",
		}
		command = situation{arrange: func(r *room) {
			running(r)
			r.askToBuild()
			r.run(`location.hash = "stream"`)
		}}
		allowed = situation{arrange: func(r *room) {
			running(r)
			r.askToBuild()
			r.answerElsewhere("approve_tool", fields{"approved": true, "allow": "command"})
			r.run(`location.hash = "steps"`)
		}}
		message = situation{func(r *room) {
			review.arrange(r)
			r.sees("Approve and Exit")
			r.run(`location.hash = "stream"`)
		}, review.rival, review.receipt}
		betweenSteps = situation{arrange: func(r *room) {
			afterStep.arrange(r)
			r.run(`location.hash = "stream"`)
		}}
		replaced = situation{func(r *room) {
			review.arrange(r)
			r.sees("Approve and Exit")
			r.answerElsewhere("exit_plan_mode", fields{"approved": false})
			r.goOn()
		}, review.rival, review.receipt}
		thread = situation{arrange: func(r *room) {
			review.arrange(r)
			r.comment(r.server.Admin, 1, "Which logs?")
		}}
		working = situation{func(r *room) { r.enter(false) }, posts("/cancel"), "cancelled"}
	)
	// A rival's answer leaves the question before Cancel, and the comment form, as they were.
	covered := func(s situation) situation { return situation{arrange: s.arrange} }
	return []press{
		{review, nil, "Approve and Exit", `"execution":"manual"`},
		{review, nil, "Keep Planning", `"approved":false`},
		{review, nil, "Cancel", ""},
		{covered(review), []string{"Cancel"}, "Cancel the plan", "turn_cancelled"},
		{covered(review), []string{"Cancel"}, "Keep the plan", ""},
		{review, []string{"Revise", "Feedback"}, "Send feedback", `"feedback":"Words"`},
		{review, []string{"Revise"}, "Close", ""},
		{message, []string{"Message"}, "Send as Revise", `"feedback":"Words"`},
		{replaced, nil, "Review revision 2", ""},
		{thread, nil, "Resolve", "comment_resolved"},
		{covered(review), []string{"Comment on a step", "Your comment"}, "Add comment", "comment_added"},
		{covered(review), []string{"Comment on a step"}, "Discard", ""},
		{step, nil, "Execute this step", `"action":"execute"`},
		{step, nil, "Execute this step and continue automatically", `"action":"execute_auto"`},
		{step, nil, "Cancel", ""},
		{covered(step), []string{"Cancel"}, "Cancel the plan", `"action":"cancel"`},
		{failure, nil, "Retry", `"attempt":2`},
		{failure, nil, "Skip", `"action":"skip"`},
		{failedCheck, nil, "Accept as done", "step_accepted"},
		{afterStep, nil, "Fix this first", ""},
		{afterStep, []string{"Fix this first", "Note"}, "Run step 1 again", `"feedback":"Words"`},
		{covered(afterStep), []string{"Undo this step"}, "Undo step 1", "undo_requested"},
		{betweenSteps, []string{"Message"}, "Send as Fix this first", `"feedback":"Words"`},
		{run, nil, "Pause", `"paused":true`},
		{run, nil, "Stop this step", `"interrupted":true`},
		{run, nil, "Cancel", ""},
		{enter, nil, "Enter Plan Mode", `"entered":true`},
		{enter, nil, "Continue without Plan Mode", `"entered":false`},
		{question, nil, "Production", `"answers":["Production"]`},
		{choices, []string{"Audit"}, "Send answer", `"answers":["Audit"]`},
		{tool, nil, "Allow", `"approved":true`},
		{tool, nil, "Deny", `"approved":false`},
		{command, nil, "Allow for the rest of this plan this exact command", "allowance_granted"},
		{allowed, nil, "Take back", "allowance_revoked"},
		{working, nil, "Cancel", "turn_cancelled"},
	}
}

// prepare opens a press's situation, and returns where its control is.
func (r *room) prepare(p press) point {
	r.t.Helper()
	p.arrange(r)
	r.await(`decision.dataset.seq === %s`, fmt.Sprint(r.state().Seq))
	// On a phone, a bar's further choices are in a sheet.
	reach := func(words string) {
		if r.canClick("More choices") && !r.canClick(words) && read[bool](r.tab, `!document.querySelector(":popover-open")`) {
			r.click("More choices")
		}
	}
	for _, words := range p.first {
		reach(words)
		r.click(words)
		if read[bool](r.tab, `document.activeElement.matches("textarea") && document.activeElement.ariaLabel === `+literal(words)) {
			r.run(`for (const step of document.querySelectorAll("#comment select")) step.value = "1"`)
			r.typeIn("Words")
		}
	}
	reach(p.control)
	return r.find(p.control)
}

func TestPromiseAPressCountsOnlyForTheQuestionThatThePersonWasLookingAt(t *testing.T) {
	atBothWidths(t, func(r *room) {
		for _, p := range everyPress() {
			at, seq := r.prepare(p), r.state().Seq
			relax := r.hurry()
			r.pressAt(at)
			if log := r.logSince(seq); !strings.Contains(log, p.stores) || p.stores == "" && log != "" {
				r.t.Fatalf("%s should store %q, and stored:\n%s", p.control, p.stores, log)
			}
			if p.stores != "" {
				r.goOn()
			}
			r.pressLate(at, p.control+" again")
			relax()
		}
	})
}

func TestAPressJustAfterSomeoneElsesAnswerGetsOnlyAReceipt(t *testing.T) {
	atBothWidths(t, func(r *room) {
		r.enter(false)
		id, colleague := r.newColleague("Colleague")
		for _, p := range everyPress() {
			if p.rival == nil {
				continue
			}
			arrange := p.arrange
			p.arrange = func(r *room) {
				arrange(r)
				r.admit(id, "approver")
			}
			at := r.prepare(p)
			relax := r.hurry()
			p.rival(r, colleague)
			r.goOn()
			r.await(`receipt.innerText.includes(%s) && receipt.contains(document.elementFromPoint(
				receipt.getBoundingClientRect().x + 20, receipt.getBoundingClientRect().y + 10))`, "Colleague "+p.receipt)
			r.pressLate(at, p.control+" after a colleague "+p.receipt)
			relax()
			// Or the text that was typed would be offered back on the next page too.
			r.run(`sessionStorage.clear()`)
		}
	})
}
