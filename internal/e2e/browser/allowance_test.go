package browser

import "testing"

func TestWhatIsAllowedForAPlanIsShownAndCanBeTakenBack(t *testing.T) {
	r := newRoom(t)
	r.inStepOne()
	editing := func() string {
		return r.ask("approve_tool", fields{"tool": "Write", "input": fields{"file_path": "main.go", "content": "package main\n"}, "edits": []string{"main.go"}})
	}

	first := r.askToBuild()
	r.sees("this exact command")
	r.audit("a command that can be allowed")
	r.photograph("allowance-asked")
	r.click("Allow for the rest of this plan this exact command")
	r.result(first, fields{"approved": true})
	r.result(r.askToBuild(), fields{"approved": true, "allowance": first})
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
	r.stillWaiting(r.askToBuild())

	r.open(r.session.URL + "/record/1")
	r.sees("allowed edits inside the workspace for the rest of the plan", "stopped allowing this command")
}
