package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// paste returns what the clipboard holds.
func (p *tab) paste() string {
	p.t.Helper()
	p.run(`document.body.appendChild(document.createElement("textarea")).focus()`)
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
	p.await(`document.activeElement.value !== ""`)
	pasted := read[string](p, `document.activeElement.value`)
	p.run(`document.activeElement.remove()`)
	return pasted
}

func TestAPlanEndsWithSomethingToShip(t *testing.T) {
	// Over plain http on a LAN, a page has no navigator.clipboard.
	browser, proxy := launch(t), rig.NewProxy(t)
	r := browser.newSignedOutRoom(proxy, onLAN(proxy))
	r.signIn(r.server.SignInURL())
	look := func(name string) {
		r.photograph("ending-" + name)
		r.audit(name)
		r.onPhone()
	}

	r.reviewTracked()
	r.onPhone()
	r.declare(planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/worktrees/shop", Branch: "planroom/add-an-idle-timeout", Commit: strings.Repeat("1a2b3c4d", 5), Worktree: true},
		Can:       []planmode.Ability{planmode.CanDiff, planmode.CanUndo, planmode.CanRedo},
	})
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": "auto"})
	r.turnTo("steps")
	r.ask("next_step", nil)
	r.endStep(planmode.CheckPassed, "", "options.go", "README.md", "internal/transport/middleware/secure_defaults.go")
	r.endStep(planmode.CheckPassed, "", "store.go")
	r.endStep(planmode.CheckPassed, "", "CHANGELOG.md", "cookie.go", "cookie_test.go", "doc.go")
	r.sees("8 files, 4 not in the plan", "cookie.go", "Check passed. "+goTest, "committed on planroom/add-an-idle-timeout at 1a2b3c4")

	// This event brings no list of files, so the page has to keep its own.
	r.post("turn_ended", fields{})
	r.await(`document.getElementById("ending-files").hasAttribute("data-keep")`)
	r.sees("cookie.go", "And 2 more files")
	r.click("More choices")
	r.sees("Download patch")
	r.click("Close")
	look("done")

	r.server.Admin.Do(http.MethodPost, r.path("/steps/3/undo"), nil, nil)
	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoDone, Kept: "/srv/kept/1"})
	r.await(`!document.getElementById("ending")`)
	r.ask("next_step", nil)
	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	r.endStep(planmode.CheckPassed, "", "CHANGELOG.md")
	r.sees("5 files, 1 not in the plan")

	r.click("Pull-request text")
	r.await(`!navigator.clipboard && !document.querySelector("[data-copy]").hidden`)
	r.click("Copy")
	r.sees("Copied")
	if got := r.paste(); got != "Add an idle timeout" {
		t.Errorf("the title is %q", got)
	}
	r.run(`document.querySelector("[data-copy=pull-request-body]").focus()`)
	r.do(chromedp.KeyEvent("\r"))
	r.await(`document.getElementById("copied").textContent === "Description copied."`)
	body := r.paste()
	if !strings.Contains(body, "was **undone** by") || !strings.Contains(body, r.session.URL) || !strings.HasSuffix(body, "</details>\n") {
		t.Errorf("the description is:\n%s", body)
	}
	look("text")
	r.click("the record of plan 1")
	r.sees("undid step 3")
	r.run(`document.querySelector("#outcomes li:last-child").scrollIntoView()`)
	look("record")

	r.server.Admin.Do(http.MethodPost, r.path("/steps/3/redo"), fields{"feedback": "Say more."}, nil)
	r.ask("next_step", nil)
	r.server.Admin.Do(http.MethodPost, r.path("/cancel"), nil, nil)
	r.reopenWithoutScripts()
	r.sees("Cancelled.", "The patch lacks what was not tracked.", "may be uncommitted")
	r.photograph("ending-cancelled")
	r.click("Pull-request text")
	r.sees("Download")
	r.seesNo("Copy")
	r.await(`document.getElementById("pull-request-body").value.includes("The plan was cancelled")`)
}
