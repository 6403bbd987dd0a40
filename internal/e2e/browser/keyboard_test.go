package browser

import (
	_ "embed"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

//go:embed testdata/focus.js
var focusScript string

type focus struct {
	Words string `json:"words"`
	Shown bool   `json:"shown"`
}

// tabTo presses Tab until it reaches the control that has these words, or else
// begins with them. Every stop on the way must show that it has the keyboard.
func (p *tab) tabTo(words string) {
	p.t.Helper()
	var stops []string
	for range 150 {
		at := read[focus](p, "("+focusScript+")()")
		// Where a script has put the focus, there need be no ring until a key moves it.
		if !at.Shown && len(stops) > 0 {
			p.t.Errorf("%.60q has the keyboard and does not show it", at.Words)
		}
		if (at.Words == words || strings.HasPrefix(at.Words, words+" ")) && read[bool](p, `document.activeElement.matches("a, button, input, select, summary, textarea")`) {
			return
		}
		stops = append(stops, at.Words)
		p.press(kb.Tab)
	}
	p.t.Fatalf("Tab never reaches %q, only %.40q", words, stops)
}

// choose waits for a control's words, tabs to it and presses Enter.
func (p *tab) choose(words string) {
	p.t.Helper()
	p.sees(words)
	p.tabTo(words)
	p.press(kb.Enter)
}

func TestTheWholeFlowByKeyboardAlone(t *testing.T) {
	browser := launch(t)
	server := rig.NewMachine(t).Up()
	server.Admin.AwaitRunner()
	owner := browser.newTab(server.URL)
	owner.open(server.SignInURL())
	owner.choose("Sign in")

	owner.choose("People")
	owner.sees("Create invitation")
	owner.tabTo("Their name")
	owner.typeIn("Teammate")
	owner.press(kb.Enter)
	owner.sees("Invitation for Teammate")
	owner.tabTo("Sign-in link")
	invitation := read[string](owner, `document.activeElement.value`)

	owner.open(server.URL)
	owner.choose("Run the example")
	owner.sees("Approve and Exit")
	owner.choose("Share")
	owner.sees("Add a person")
	owner.tabTo("Add a person")
	owner.press(kb.ArrowDown)
	owner.tabTo("Role")
	owner.press(kb.ArrowDown)
	owner.press(kb.Tab)
	owner.press(kb.Enter)
	owner.sees("Remove")
	owner.choose("Make link")
	owner.sees("Your link is ready")
	owner.tabTo("Link for guests")
	link := read[string](owner, `document.activeElement.value`)
	owner.choose("Back to the session")

	guest := browser.newDevice(server.URL)
	guest.open(link)
	guest.tabTo("Your name")
	guest.typeIn("Visitor")
	guest.press(kb.Enter)
	guest.sees("Waiting on an approver")

	teammate := browser.newDevice(server.URL)
	teammate.open(invitation)
	teammate.choose("Sign in")
	teammate.link("live")
	teammate.choose("Report revenue by category")
	teammate.sees("Approve and Exit")
	teammate.link("live")
	teammate.choose("Approve and Exit")
	teammate.choose("Execute this step")
	owner.seesSteps("completed", "pending", "pending", "pending")

	// The sheet takes the keyboard, and gives it back.
	owner.choose("Revise remaining plan")
	owner.await(`document.activeElement.matches(".sheet textarea")`)
	owner.press(kb.Escape)
	owner.await(`!document.querySelector(":popover-open") && document.activeElement.innerText === "Revise remaining plan"`)
	owner.press(kb.Enter)
	owner.choose("Use the ready revision")
	owner.sees("Revision 2", "Approve and Exit")
	owner.tabTo("Manual Confirm")
	owner.press(kb.ArrowDown)
	owner.choose("Approve and Exit")
	guest.seesSteps("completed", "completed", "completed", "completed", "completed")

	owner.choose("Sign out")
	owner.sees("Sign-in link")
}

func TestEveryQuestionIsAnsweredFromTheInboxByKeyboardAlone(t *testing.T) {
	r := newRoom(t)
	r.openHome()
	r.session = r.agent.NewSession(wire.NewSession{Title: "Logs", Text: "Tidy the logs, please."})
	months := r.ask("ask_user", fields{"question": "Which months?", "options": []string{"May", "June"}, "allow_multiple": true})
	r.choose("Inbox")
	r.await(`location.pathname === "/inbox"`)
	r.choose("Skip to the content")
	r.sees("Which months?")
	r.tabTo("Question Which months?")
	r.press(kb.Enter)
	r.sees("June")
	r.link("live")
	r.tabTo("June")
	r.press(" ")
	r.choose("Send answer")
	r.result(months, fields{"answers": []any{"June"}})

	tool := r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "du -sh"}})
	r.sees("du -sh")
	r.tabTo("Note to the agent")
	r.typeIn("Not now")
	r.choose("Deny")
	r.result(tool, fields{"approved": false, "feedback": "Not now"})

	enter := r.ask("enter_plan_mode", fields{"reason": "This deletes files."})
	r.choose("Enter Plan Mode")
	r.result(enter, fields{"entered": true})

	review := r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.choose("Revise")
	r.await(`document.activeElement.matches(".sheet textarea")`)
	r.typeIn("Keep a month")
	r.choose("Send feedback")
	r.result(review, fields{"exited": false, "feedback": "Keep a month"})

	r.server.Admin.Do(http.MethodPost, r.path("/cancel"), fields{}, nil)
	r.sees("Nothing further will run.")
	r.tabTo("Message")
	r.typeIn("Thank you")
	r.choose("Send")
	rig.Eventually(t, "the message", func() bool { return r.count("user_message") == 2 })
}

func TestShortcutsMoveAboutAndNeverDecide(t *testing.T) {
	r := newRoom(t)
	review := r.review(longPlan)
	r.sees("Approve and Exit")
	for _, move := range []struct{ key, to string }{
		{"j", `[data-step="1"]`}, {"j", `[data-step="2"]`}, {"k", `[data-step="1"]`},
		{"o", ".outline:popover-open a"}, {"d", "#decision"}, {kb.Enter, "#decision"}, {"m", "#message"},
	} {
		r.press(move.key)
		r.focusIsOn(move.to)
	}
	for _, key := range "jkod?" {
		r.press(string(key))
	}
	r.await(`document.activeElement.value === "jkod?"`)

	r.run(`document.getElementById("decision").focus()`)
	r.press("j", chromedp.ModifierAlt)
	r.focusIsOn("#decision")
	for _, key := range "abefghilnpqrstuvwxyz0123456789 " {
		r.press(string(key))
	}
	r.press("?")
	r.sees("Keyboard shortcuts", "Next step")
	r.audit("the list of shortcuts")
	r.photograph("shortcuts")
	r.run(`document.getElementById("keys-on").click()`)

	r.open(r.session.URL)
	r.link("live")
	r.run(`document.getElementById("decision").focus()`)
	r.press("j")
	r.press("?")
	r.await(`document.activeElement.id === "decision" && !document.querySelector(":popover-open")`)
	r.fromMenu("Keyboard shortcuts")
	r.sees("Use shortcuts in this browser")
	r.stillWaiting(review)
}
