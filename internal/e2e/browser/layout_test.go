package browser

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"planroom/internal/wire"
	"planroom/planmode"
)

//go:embed testdata/timeout.md
var timeoutPlan string

// newShop is a room with a session as a coding agent would have it, in a browser that has chosen nothing yet.
func newShop(t *testing.T) *room {
	t.Helper()
	r := newRoom(t)
	r.beforeEachPage(`localStorage.removeItem("conversation")`)
	r.agent = r.server.Admin.NewAgent("Coding agent")
	r.session = r.agent.NewSession(wire.NewSession{Title: "Add an idle timeout", Text: "Sessions should end after half an hour with no request.", PlanMode: true})
	r.declare(planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/code/shop", Repository: "https://git.example/team/shop", Branch: "main", Commit: strings.Repeat("1a2b3c4d", 5)},
		Can:       []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept, planmode.CanUndo, planmode.CanRedo},
	})
	r.open(r.session.URL)
	r.link("live")
	return r
}

// textShare returns how much of the screen's height the plan's text fills.
func (p *tab) textShare() float64 {
	p.t.Helper()
	return read[float64](p, `{
		const text = document.querySelector("#plan .text > .document").getBoundingClientRect(), pane = plan.getBoundingClientRect();
		(Math.min(text.bottom, pane.bottom) - Math.max(text.top, pane.top)) / innerHeight }`)
}

func TestAReviewOpensOnThePlansText(t *testing.T) {
	r := newShop(t)
	r.ask("exit_plan_mode", fields{"plan": timeoutPlan, "path": "plans/idle-timeout.md"})
	check := func(what string) {
		t.Helper()
		for _, screen := range []struct {
			width, height int64
			share         float64
		}{{360, 640, 0.55}, {1280, 800, 0.65}} {
			r.setViewport(screen.width, screen.height)
			r.open(r.session.URL)
			share := r.textShare()
			if t.Logf("%s at %d px: %.0f%%", what, screen.width, 100*share); share < screen.share {
				t.Errorf("that is under %.0f%%", 100*screen.share)
			}
			r.await(`document.documentElement.scrollWidth <= innerWidth && decision.scrollHeight <= decision.clientHeight`)
		}
	}
	check("a first revision")
	r.await(`!stream.offsetParent`) // the agent has said nothing

	r.answerElsewhere("exit_plan_mode", fields{"approved": false, "feedback": "Again"})
	r.say("Here is another.")
	r.ask("exit_plan_mode", fields{"plan": timeoutPlan + "\nMore.\n", "options": []fields{{"label": "Lazy"}, {"label": "Sweep"}}})
	r.server.Admin.Do(http.MethodPost, r.path("/comments"), fields{"plan_number": 1, "revision": 2, "step": 2, "text": "Why a minute?"}, nil)
	check("a later one, with approaches and a comment")
	r.await(`stream.offsetParent`)
}

func TestReviseCoversNoneOfThePlan(t *testing.T) {
	r := newShop(t)
	r.ask("exit_plan_mode", fields{"plan": timeoutPlan})
	for _, width := range []int64{360, 1280} {
		r.setViewport(width, 640)
		r.click("Revise")
		r.sees("What should change?")
		r.await(`(() => {
			const sheet = document.querySelector(".sheet:popover-open").getBoundingClientRect(), text = plan.getBoundingClientRect();
			return (text.right <= sheet.left || text.bottom <= sheet.top) && text.height > 200 &&
				plan.contains(document.elementFromPoint(text.left + 50, text.top + 50)) })()`)
		r.click("Close")
	}
}

func TestEveryViewHasTheHeaderAndTheDecision(t *testing.T) {
	r := newShop(t)
	review := r.ask("exit_plan_mode", fields{"plan": timeoutPlan})
	r.sees("Approve and Exit")
	for _, view := range []string{"Steps 3", "History", "Files changed"} {
		r.click(view)
		r.await(`document.querySelector(".tabs [aria-current]").innerText.replace(/\s+/g, " ") === %s`, view)
		r.sees("Waiting on you", "Review revision 1")
		// Only someone who has the text in front of them can approve it.
		r.seesNo("Approve and Exit")
	}
	r.click("Review revision 1")
	r.click("Approve and Exit")
	r.result(review, fields{"exited": true})
	r.sees("0 of 3 completed")

	r.click("Files changed")
	r.click("Conversation")
	r.write("Message", "Half written")
	next := r.ask("next_step", nil)
	r.click("Execute this step")
	r.result(next, fields{"action": "execute"})
	r.sees("0 of 3 completed", "Running step 1")
	r.await(`message.value === "Half written"`)
}

func TestViewsSwitchWithoutScripts(t *testing.T) {
	r := newShop(t)
	r.ask("exit_plan_mode", fields{"plan": timeoutPlan})
	r.sees("Approve and Exit")
	r.reopenWithoutScripts()
	r.setViewport(360, 640)
	r.click("Conversation")
	r.sees("half an hour")
	r.click("Steps 3")
	r.sees("0 of 3 completed")
	r.seesNo("half an hour")
	r.click("Review revision 1")
	r.sees("Approve and Exit", "shared computers")
}

func TestEveryStateOfASessionPassesTheAudit(t *testing.T) {
	r := newShop(t)
	look := func(name string, words ...string) {
		t.Helper()
		r.sees(words...)
		r.photograph("state-" + name)
		r.audit(name)
	}
	r.say("I will look at how sessions are stored first.")
	for _, file := range []string{"store.go", "options.go", "cookie.go"} {
		r.use("read_file", fields{"file_path": file}, "package sessions\n")
	}
	r.use("bash", fields{"command": "go test ./..."}, "\x1b[32mok\x1b[0m  \tshop/sessions\t0.41s\n")
	r.say("Nothing records a session's last use, so this needs a new column. Here is a plan.")
	look("working", "The agent is working", "4 tool calls · 1 command")

	r.ask("exit_plan_mode", fields{"plan": timeoutPlan, "path": "plans/idle-timeout.md"})
	look("review", "Approve and Exit")
	r.click("Conversation")
	look("review-alone")
	r.click("Conversation")
	r.click("Revise")
	look("revise", "What should change?")
	r.click("Close")
	r.click("Approve and Exit")
	r.ask("next_step", nil)
	r.click("Execute this step")
	r.sees("Running step 1")
	r.use("read_file", fields{"file_path": "options.go"}, "package sessions\n")
	r.use("edit_file", fields{"file_path": "options.go", "old_string": "\tMaxAge time.Duration\n}", "new_string": "\tMaxAge      time.Duration\n\tIdleTimeout time.Duration\n}"}, "Edited.")
	r.post("step_output", fields{"text": "downloading  10%\r"})
	r.post("step_output", fields{"text": "downloading 100%\n\x1b[32mok\x1b[0m  shop/cart  0.12s\n"})
	r.click("2 tool calls")
	r.click("• edit_file")
	look("running", "downloading 100%", "IdleTimeout time.Duration")

	r.endStep(planmode.CheckPassed, "Added the option, and described it.", "options.go", "README.md", "cookie.go")
	look("between", "Execute step 2 of 3?")
	r.click("Files changed")
	look("files", "cookie.go")
	r.click("History")
	look("history", "Written by")
	r.click("Execute this step")
	r.sees("Running step 2")
	for i := range 30 {
		r.post("step_output", fields{"text": fmt.Sprintf("=== RUN   TestLoad/%d\n", i)})
	}
	r.post("step_output", fields{"text": "    store_test.go:88: an idle session was loaded\n\x1b[31mFAIL\x1b[0m  shop/sessions  0.38s\n"})
	r.endStep(planmode.CheckFailed, "Idle sessions now expire.", "store.go", "store_test.go")
	look("failed", "What should happen next?")
	r.click("Retry")
	r.sees("Running step 2")
	r.endStep(planmode.CheckPassed, "Idle sessions now expire.", "store.go")
	r.click("Execute this step")
	r.sees("Running step 3")
	r.endStep(planmode.CheckPassed, "Added the entry.", "CHANGELOG.md")
	r.post("turn_ended", fields{})
	look("done", "Pull-request text")
}

func TestEveryIdleStatePassesTheAudit(t *testing.T) {
	r := newShop(t)
	look := func(p *tab, name string, words ...string) {
		t.Helper()
		p.sees(words...)
		p.photograph("state-" + name)
		p.audit(name)
	}
	r.ask("exit_plan_mode", fields{"plan": timeoutPlan})
	_, link := r.invite("Viewer", "viewer")
	viewer := r.browser.newDevice(r.proxy.URL)
	viewer.signInByCookie(link)
	viewer.open(r.session.URL)
	look(viewer, "not-allowed", "Waiting on an approver", "needs the approver role")

	reviewer := r.colleague("Reviewer")
	r.sees("Reviewers: Reviewer")
	r.click("Session menu")
	look(r.tab, "menu", "/srv/code/shop", "main at 1a2b3c4")
	r.press(kb.Escape)
	reviewer.Respond(reviewer.AwaitQuestion(r.session.ID, "exit_plan_mode"), fields{"approved": true})
	look(r.tab, "decided-elsewhere", "Reviewer approved the plan", "shared computers")

	r.cancelPlan()
	look(r.tab, "cancelled", "Nothing further will run.")
	r.open(r.agent.NewSession(wire.NewSession{}).URL)
	look(r.tab, "empty", "Nothing has been said yet.")
}

func TestALongStatusLeavesRoomForTheTitleOnAPhone(t *testing.T) {
	r := newRoom(t)
	r.session = r.agent.NewSession(wire.NewSession{Title: "Rotate the access logs", PlanMode: true})
	r.ask("exit_plan_mode", fields{"plan": threeSteps})
	r.server.Admin.Do(http.MethodPut, r.path("/second-approver"), nil, nil)
	r.setViewport(360, 740, chromedp.EmulateMobile)
	r.open(r.session.URL)
	r.sees("Second approval due")
	if cut := read[int](r.tab, `(title => title.scrollWidth - title.clientWidth)(document.querySelector(".masthead h1"))`); cut > 0 {
		t.Errorf("%d px of the title are cut off", cut)
	}
	r.photograph("long-status")
}
