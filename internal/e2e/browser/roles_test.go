package browser

import (
	_ "embed"
	"net/http"
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

//go:embed testdata/controls.js
var controlsScript string

// watchControls notes the controls of every page that the tab opens from now on.
func (p *tab) watchControls() (seen func() []string) {
	p.t.Helper()
	p.beforeEachPage(controlsScript)
	return func() []string {
		p.t.Helper()
		p.await(`sessionStorage.getItem("mutations") > 0`)
		return read[[]string](p, `Object.keys(sessionStorage).filter(key => key.startsWith("control "))`)
	}
}

func TestAnOwnerAViewerAndAPhoneOnTwoReplicas(t *testing.T) {
	r, redis := newRedisRoom(t)
	other := rig.NewMachine(t).Serve("--redis", redis.URL)
	// The owner and the agent use one replica, and everyone else the other.
	there := func(address string) string { return strings.Replace(address, r.proxy.URL, other.URL, 1) }
	ownersControls := r.watchControls()
	r.enter(false)

	viewerID, invitation := r.invite("Viewer", "viewer")
	viewer := r.browser.newDevice(other.URL)
	viewer.signInByCookie(there(invitation))
	viewersControls := viewer.watchControls()
	viewer.open(there(r.session.URL))
	viewer.link("live")
	both := func(texts ...string) {
		t.Helper()
		r.sees(texts...)
		viewer.sees(texts...)
	}
	r.sees("Viewer is here")

	r.ask("ask_user", fields{"question": "Which folder?", "options": []string{"app", "web"}})
	r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "du -sh"}})
	r.ask("enter_plan_mode", fields{"reason": "This deletes files."})
	both("Which folder?", "du -sh", "This deletes files.")
	r.click("app")
	r.click("Allow")
	r.click("Enter Plan Mode")
	viewer.seesNo("Waiting on an approver")
	review := r.ask("exit_plan_mode", fields{"plan": threeSteps, "options": []fields{{"label": "gzip"}}})
	both("Is this plan ready to leave Plan Mode?")
	viewer.open(there(r.session.URL)) // as the server draws it, too
	viewer.link("live")

	// A guest has only the link that the owner makes.
	r.click("Share")
	r.sees("Make link")
	r.fill("#make-link [name=role]", "approver")
	r.click("Make link")
	r.sees("Your link is ready")
	link := read[string](r.tab, `document.getElementById("new-link").value`)
	r.click("Back to the session")
	r.link("live")
	guest := r.browser.newPhone(other.URL)
	guest.open(there(link))
	guest.tap("Your name")
	guest.typeIn("Visitor")
	guest.tap("Join")
	guest.link("live")
	guest.sees("Compress them")
	r.stillWaiting(review)
	guest.tap("Approve and Exit")
	r.result(review, fields{"exited": true, "execution": "manual"})
	both("Visitor (guest) approved the plan")

	// A teammate has an account, and follows a call's address while signed out.
	step := r.ask("next_step", nil)
	both("Find the old logs")
	_, invitation = r.invite("Approver", "approver")
	phone := r.browser.newPhone(other.URL)
	phone.open(there(r.session.URL) + "?call=" + step)
	phone.sees("Sign-in link")
	phone.open(there(invitation))
	phone.tap("Sign in")
	phone.link("live")
	phone.tap("More choices")
	phone.tap("Execute this step and continue automatically")
	r.result(step, fields{"action": "execute"})
	both("Running step 1 of 3", "Approver")

	r.ask("finish_step", fields{"step": 1, "status": "failed", "summary": "The folder cannot be read."})
	retry := r.ask("next_step", nil)
	both("The folder cannot be read.")
	phone.tap("Skip")
	r.result(retry, fields{"action": "skip"})
	r.sees("Waiting for the agent to take the next step.")
	r.cancelPlan()
	both("Nothing further will run.")

	if seen := viewersControls(); len(seen) > 0 {
		t.Errorf("the viewer's page held:\n%s", strings.Join(seen, "\n"))
	}
	// The same watch on the owner's page shows that it sees controls come and go.
	if seen := strings.Join(ownersControls(), "\n"); !strings.Contains(seen, "Allow") || !strings.Contains(seen, "Skip") {
		t.Errorf("the watch missed controls of the owner's, and saw only:\n%s", seen)
	}

	viewer.watch.excuse("status of 404", "WebSocket connection to")
	r.server.Admin.Do(http.MethodDelete, r.path("/members/"+viewerID), nil, nil)
	viewer.await(`document.body.dataset.link !== "live"`)
}
