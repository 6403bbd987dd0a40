package browser

import (
	"net/http"
	"slices"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/e2e/routes"
	"planroom/internal/wire"
	"planroom/server/route"
)

// notPages are the routes outside the API that have no page of their own. A form
// that is refused is drawn like any other refusal, which the tour does see.
func notPages() []string {
	return []string{
		"GET /static/{version}/{name...}", "GET /manifest.webmanifest", "GET /sw.js", "GET /sessions/{id}/surroundings", "GET /work",
		"POST /api/v1/logins", "POST /api/v1/logins/collect", "GET /api/v1/openapi.json", "GET /api/v1/openapi.yaml",
		"POST /sign-out", "POST /sessions", "POST /example", "POST /settings/name", "POST /settings/revoke",
		"POST /sessions/{id}/read", "POST /sessions/{id}/preview", // the editor's test audits the preview
		"GET /sessions/{id}/source", // which needs a runner's files, and is audited with them
		"POST /people/{user}", "POST /runners/{id}/shared",
		"GET /sessions/{id}/record/{plan}/download",
		"POST /sessions/{id}/reviewers", "POST /settings/sharing",
		"POST /sessions/{id}/message", "POST /sessions/{id}/rewrite", "POST /sessions/{id}/respond", "POST /sessions/{id}/pause",
		"POST /sessions/{id}/cancel", "POST /sessions/{id}/interrupt", "POST /sessions/{id}/accept", "POST /sessions/{id}/archive",
		"POST /sessions/{id}/unarchive", "POST /sessions/{id}/delete", "POST /sessions/{id}/share", "POST /sessions/{id}/rename",
		"POST /sessions/{id}/undo", "POST /sessions/{id}/redo", "POST /sessions/{id}/transfer", "POST /sessions/{id}/disallow",
		"POST /sessions/{id}/comment", "POST /sessions/{id}/thread", // the comments' tests audit the threads
		"POST /sessions/{id}/ask",                                               // the questions' tests audit one that waits
		"POST /sessions/{id}/files/comment", "POST /sessions/{id}/files/thread", // and the diff's tests those on lines
		"GET /sessions/{id}/threads/{comment}", "GET /sessions/{id}/mentionable", // the mentions' test audits the list of people
	}
}

// tour audits pages, and ticks their routes.
type tour struct {
	*tab
	origin string
	list   *routes.Checklist
}

// visit opens a page, and audits it once it shows some words.
func (r tour) visit(path, words string) {
	r.t.Helper()
	r.open(r.origin + path)
	r.arrive(http.MethodGet, words)
}

// submit presses a form's button, and audits the page that answers.
func (r tour) submit(button, words string) {
	r.t.Helper()
	// The page that answers may have the same words as this one.
	r.run(`window.old = true`)
	r.click(button)
	r.await(`!window.old`)
	r.arrive(http.MethodPost, words)
}

func (r tour) arrive(method, words string) {
	r.t.Helper()
	r.sees(words)
	path := read[string](r.tab, `location.pathname`)
	r.unfoldAll()
	// Every field for words takes its direction from what is typed in it.
	r.await(`!document.querySelector(":is(textarea, [type=text], [type=search]):not([dir], [readonly], [hidden] *)")`)
	r.audit(method + " " + path)
	r.list.Tick(method, path)
}

func TestEveryPagePassesTheAudit(t *testing.T) {
	// Each page is seen once by the whole browser, which also fetches its icon and reads its manifest and forms.
	browser, list := launchWhole(t), routes.New(t)
	// A name that is not loopback's, so that pairing draws its QR code.
	proxy := rig.NewProxy(t)
	origin := onLAN(proxy)
	server := rig.NewMachine(t).Up("--public-url", origin)
	proxy.SetTargets(server.Addr)
	server.Admin.AwaitRunner()
	owner := tour{browser.newTab(origin), origin, list}
	outsider := tour{browser.newDevice(origin), origin, list}
	outsider.watch.excuse("status of 4")
	owner.watch.excuse("status of 4")

	owner.open(server.SignInURL())
	owner.arrive(http.MethodGet, "Welcome")
	owner.click("Sign in")
	owner.arrive(http.MethodGet, "Run the example")
	owner.visit("/inbox", "Inbox")

	agent := server.Admin.NewAgent("Test agent")
	session := agent.NewSession(wire.NewSession{Title: "Logs", Text: "Tidy the logs, please.", PlanMode: true})
	agent.Call(session.ID, "exit_plan_mode", "review", fields{"plan": threeSteps})
	var colleague struct{ ID string }
	server.Admin.Do(http.MethodPost, "/users", fields{"name": "Colleague"}, nil)
	server.Admin.Do(http.MethodPost, "/users", fields{"name": "Member"}, &colleague)
	path := "/sessions/" + session.ID
	server.Admin.Do(http.MethodPut, path+"/members/"+colleague.ID, fields{"role": "viewer"}, nil)
	var login wire.Login
	server.Admin.Do(http.MethodPost, "/logins", fields{"name": "Terminal"}, &login)

	owner.visit("/new", "New session")
	owner.visit("/inbox", "Logs")
	owner.visit(path+"/history", "Tidy the logs")
	owner.visit(path+"/record/1", "What was proposed")
	owner.visit("/search?q=compress", "Compress them")
	owner.visit(path+"/revisions", "Written by")
	owner.visit(path+"/changes", "Compress them")
	owner.visit(path+"/files", "No step has run yet")
	owner.visit(path+"/undo", "No step has run")
	server.Admin.Do(http.MethodPost, path+"/review-requests", fields{"user_id": colleague.ID}, nil)
	owner.visit(path+"/reviewers", "Take back")
	owner.visit(path+"/manage", "Delete…")
	owner.visit(path+"/transfer", "Files are not copied")
	owner.visit(path+"/delete", "Delete for good")
	owner.visit(path+"/share", "Make link")
	owner.submit("Make link", "Your link is ready")
	link := read[string](owner.tab, `new URL(document.getElementById("new-link").value).pathname`)
	owner.visit("/runners", "Share with the team")
	owner.visit("/settings", "Create token")
	owner.fill(`form[action="/settings/tokens"] [name=name]`, "Script")
	owner.submit("Create token", "Your new token")
	owner.visit("/people", "Colleague")
	owner.fill(`form[action="/people"] [name=name]`, "Newcomer")
	owner.submit("Create invitation", "Invitation for Newcomer")
	owner.visit("/people/"+colleague.ID, "Disable account")
	owner.submit("Create sign-in link", "Invitation for Member")
	owner.visit("/pair", "Show a code")
	owner.submit("Show a code", "Make a new code")
	owner.visit(login.URL[len(origin):], "Connect this terminal?")
	owner.submit("Connect", "Terminal connected")
	owner.visit(path+"/pull-request", "has not ended") // TestAPlanEndsWithSomethingToShip audits it with its text
	owner.visit("/sessions/missing", "You cannot open this session")

	// The offline page leaves at its first look at the server, which can come before the audit has ended.
	outsider.beforeEachPage(`if (location.pathname === "/offline") window.setInterval = () => 0`)
	outsider.visit("/offline", "Planroom")
	outsider.visit("/sign-in/oidc", "Planroom")
	outsider.visit("/sign-in/oidc/callback", "Planroom")
	outsider.visit("/sign-in", "Sign-in link")
	outsider.fill("#link", origin+"/sign-in/wrong")
	outsider.submit("Sign in", "Sign-in link")
	outsider.visit("/sign-in/code", "Pairing code")
	outsider.fill("#code", "AAAA-AAAA")
	outsider.submit("Sign in", "Pairing code")
	outsider.visit("/join/wrong", "This link does not work")
	outsider.visit(link, "Join as a guest")
	outsider.fill("#name", " ")
	outsider.submit("Join", "Join as a guest")
	outsider.fill("#name", "Visitor")
	outsider.click("Join")
	outsider.link("live")
	outsider.arrive(http.MethodGet, "Waiting on an approver")

	for _, rt := range list.Left() {
		if rt.Access != route.API && !slices.Contains(notPages(), rt.Pattern) {
			t.Errorf("%s was not audited: visit it in this test, or add it to notPages", rt.Pattern)
		}
	}
}

const richPlan = "# Tidy the logs\n\nSee [the policy](https://example.com/policy), and `logrotate`.\n\n" +
	"| Folder | Size |\n|---|---|\n| app | 4 GB |\n\n> Nothing is deleted.\n\n## Steps\n\n" +
	"1. Find the old logs\n   ```sh\n   # Older than a month\n   find /var/log -name '*.log' -mtime +30 -print0 | xargs -0 du --total --human-readable | sort -h | tail -n 20\n   ```\n" +
	"2. Compress them\n3. Report the space saved\n\n## Checks\n\n- [x] There is a backup\n- [ ] There is room\n"

func TestEveryKindOfCardPassesTheAudit(t *testing.T) {
	r := newRoom(t)
	// A phone shows one view at a time, so each card's own is chosen.
	audit := func(view, words string) {
		t.Helper()
		r.run(`location.hash = "` + view + `"`)
		r.sees(words)
		r.audit(words)
	}
	r.enter(false)
	r.say("I will **look** first, with `du`.")
	r.ask("enter_plan_mode", fields{"reason": "This deletes files."})
	r.ask("ask_user", fields{"question": "Which folder?", "options": []string{"app", "web"}})
	r.ask("ask_user", fields{"question": "Which months?", "options": []string{"May", "June"}, "allow_multiple": true})
	r.ask("approve_tool", fields{"tool": "bash", "input": fields{"command": "du -sh /var/log"}})
	audit("stream", "du -sh /var/log")

	r.enter(true)
	r.ask("exit_plan_mode", fields{"plan": richPlan, "options": []fields{{"label": "gzip", "description": "Is everywhere"}, {"label": "zstd"}}})
	r.sees("Approve and Exit")
	r.run(`document.querySelectorAll("#plan details:not(:has(textarea))").forEach(fold => { fold.open = true })`)
	audit("plan", "Approve and Exit")
	r.click("Edit plan")
	audit("plan", "Approve and Exit")
	r.click("Revise")
	audit("plan", "What should change?")
	r.click("Close")
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "selected_option": "gzip"})

	r.ask("next_step", nil)
	audit("steps", "Execute this step")
	r.answerElsewhere("confirm_step", fields{"action": "execute_auto"})
	r.post("step_output", fields{"step": 1, "text": "Permission denied\n"})
	audit("steps", "Stop this step")
	r.ask("finish_step", fields{"step": 1, "status": "failed", "summary": "The folder cannot be read."})
	r.ask("next_step", nil)
	audit("steps", "Retry")
	r.answerElsewhere("confirm_step", fields{"action": "skip"})
	for step := 2; step <= 3; step++ {
		r.ask("next_step", nil)
		r.ask("finish_step", fields{"step": step, "status": "completed", "summary": "Finished."})
	}
	audit("steps", "Steps completed")
	r.unfoldAll()
	audit("stream", "Steps completed")
}
