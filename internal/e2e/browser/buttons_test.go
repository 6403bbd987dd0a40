package browser

import "testing"

func TestEnterPlanModeButtons(t *testing.T) {
	r := newRoom(t)
	r.enter(false)

	id := r.ask("enter_plan_mode", fields{"reason": "This deletes files."})
	r.sees("Would you like to enter Plan Mode?", "This deletes files.")
	r.click("Continue without Plan Mode")
	r.result(id, fields{"entered": false})
	r.seesNo("Would you like to enter Plan Mode?")
	r.seesPlanMode(false)

	id = r.ask("enter_plan_mode", fields{"reason": "It really does."})
	r.click("Enter Plan Mode")
	r.result(id, fields{"entered": true})
	r.seesPlanMode(true)
}

func TestReviewButtons(t *testing.T) {
	r := newRoom(t)

	id := r.review(threeSteps)
	r.click("Keep Planning")
	r.result(id, fields{"exited": false, "feedback": nil})

	id = r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees("Revision 2")
	r.click("Revise")
	r.click("Close")
	r.seesNo("What should change?")
	r.click("Revise")
	r.write("Feedback", "Keep a week of logs.")
	r.click("Send feedback")
	r.result(id, fields{"exited": false, "feedback": "Keep a week of logs."})

	id = r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.sees("Revision 3")
	r.write("Message", "Make that a month.")
	r.click("Send as Revise")
	r.result(id, fields{"exited": false, "feedback": "Make that a month."})

	id = r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.click("Approve and Exit revision 4")
	r.result(id, fields{"exited": true, "execution": "manual"})
	r.seesPlanMode(false)

	id = r.review(threeSteps)
	r.sees("Approve and Exit")
	r.cancelPlan()
	if call := r.agent.AwaitResult(r.session.ID, id); call.State != "cancelled" {
		t.Errorf("after Cancel the review is %s", call.State)
	}
	r.sees("Nothing further will run.")
}

func TestApprovingWithEditsAndAnApproach(t *testing.T) {
	r := newRoom(t)
	r.enter(true)
	id := r.ask("exit_plan_mode", fields{"plan": threeSteps, "options": []fields{{"label": "gzip"}, {"label": "zstd"}}})
	const edited = "# Tidy the logs\n\n1. Find the old logs\n2. Compress them"

	r.click("Edit plan")
	r.write("The plan, in Markdown", edited)
	r.click("zstd")
	r.click("Auto Execute")
	r.click("Approve and Exit revision 1, with your edits")
	r.result(id, fields{"exited": true, "execution": "auto", "plan": edited, "selected_option": "zstd"})
	r.seesSteps("pending", "pending")
}

func TestStepButtons(t *testing.T) {
	r := newRoom(t)
	r.approved("manual")

	id := r.ask("next_step", nil)
	r.click("Execute this step")
	r.result(id, fields{"action": "execute"})
	r.post("step_output", fields{"step": 1, "text": "found 12 files\n"})
	r.seesSteps("running", "pending", "pending")
	r.sees("found 12 files")

	r.ask("finish_step", fields{"step": 1, "status": "failed", "summary": "The disk is read-only."})
	id = r.ask("next_step", nil)
	r.seesSteps("failed", "pending", "pending")
	r.sees("The disk is read-only.")
	r.click("Retry")
	r.result(id, fields{"action": "execute", "attempt": 2.0})

	r.click("Stop this step")
	r.sees("Admin stopped this step.")
	id = r.ask("next_step", nil)
	r.click("Skip")
	r.result(id, fields{"action": "skip"})
	r.seesSteps("skipped", "pending", "pending")

	id = r.ask("next_step", nil)
	r.click("Execute this step and continue automatically")
	r.result(id, fields{"action": "execute"})
	r.click("Pause")
	r.sees("The next one will ask first.")
	r.ask("finish_step", fields{"step": 2, "status": "completed"})

	id = r.ask("next_step", nil)
	r.stillWaiting(id)
	r.click("Revise remaining plan")
	r.write("Feedback", "Report it in megabytes.")
	r.click("Send feedback")
	r.result(id, fields{"action": "revise", "feedback": "Report it in megabytes."})
	r.seesPlanMode(true)
}

func TestCancelButtons(t *testing.T) {
	r := newRoom(t)

	r.approved("manual")
	id := r.ask("next_step", nil)
	r.sees("Execute this step")
	r.cancelPlan()
	r.result(id, fields{"action": "cancel"})

	r.approved("auto")
	r.ask("next_step", nil)
	r.seesSteps("running", "pending", "pending")
	r.cancelPlan()
	r.sees("Nothing further will run.")
	r.result(r.ask("next_step", nil), fields{"action": "cancel"})

	r.enter(false)
	r.sees("The agent is working")
	r.click("Cancel")
	r.sees("Nothing further will run.")
}

func TestQuestionAndToolButtons(t *testing.T) {
	r := newRoom(t)
	r.enter(false)

	id := r.ask("ask_user", fields{"question": "Which server?", "options": []string{"Staging", "Production"}})
	r.click("Production")
	r.result(id, fields{"answers": []any{"Production"}})

	id = r.ask("ask_user", fields{"question": "Which logs?", "options": []string{"Access", "Error", "Audit"}, "allow_multiple": true})
	r.click("Access")
	r.click("Audit")
	r.click("Send answer")
	r.result(id, fields{"answers": []any{"Access", "Audit"}})

	id = r.ask("ask_user", fields{"question": "How old is old?"})
	r.sees("How old is old?")
	r.write("Your answer", "Thirty days")
	r.click("Send answer")
	r.result(id, fields{"answers": []any{"Thirty days"}})

	id = r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "rm -r logs"}})
	r.sees("rm -r logs")
	r.write("Note to the agent", "Not all of them.")
	r.click("Deny")
	r.result(id, fields{"approved": false, "feedback": "Not all of them."})

	id = r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "gzip logs/old.log"}})
	r.sees("gzip logs/old.log")
	r.click("Allow")
	r.result(id, fields{"approved": true})
}

func TestALoneApproachIsNoChoice(t *testing.T) {
	r := newRoom(t)
	r.enter(true)
	id := r.ask("exit_plan_mode", fields{"plan": threeSteps, "options": []fields{{"label": "In place", "description": "No copy is made."}}})
	r.sees("Approach: In place", "No copy is made.")
	r.await(`!document.querySelector("[name=option]")`)
	r.photograph("lone-approach")
	r.click("Approve and Exit revision 1")
	r.result(id, fields{"exited": true})
}
