package browser

import "testing"

// building asks to run a command in the running step.
func (r *room) building() string {
	return r.ask("approve_tool", fields{"tool": "Bash", "input": fields{"command": "go build ./... # <b>"}})
}

func (r *room) inStepOne() {
	r.approved("auto")
	r.ask("next_step", nil)
	r.sees("Running step 1")
}

func TestWhatIsAllowedForAPlanIsShownAndCanBeTakenBack(t *testing.T) {
	r := newRoom(t)
	r.inStepOne()
	editing := func() string {
		return r.ask("approve_tool", fields{"tool": "Write", "input": fields{"file_path": "main.go", "content": "package main\n"}, "edits": []string{"main.go"}})
	}

	first := r.building()
	r.sees("this exact command")
	r.audit("a command that can be allowed")
	r.photograph("allowance-asked")
	r.click("Allow for the rest of this plan this exact command")
	r.result(first, fields{"approved": true})
	r.result(r.building(), fields{"approved": true, "allowance": first})
	edit := editing()
	r.click("Allow for the rest of this plan all edits inside the workspace, except hidden files")
	r.result(edit, fields{"approved": true})

	r.sees("allowed this command for the rest of the plan", "Allowed by ")
	r.await(`allowances.innerText.includes("go build ./... # <b>") && allowances.innerText.includes("Edits inside the workspace")`)
	r.audit("allowances")
	r.photograph("allowance-listed")

	r.click("Take back")
	r.sees("stopped allowing this command")
	r.result(editing(), fields{"approved": true, "allowance": edit})
	r.stillWaiting(r.building())

	r.open(r.session.URL + "/record/1")
	r.sees("allowed edits inside the workspace for the rest of the plan", "stopped allowing this command")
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
