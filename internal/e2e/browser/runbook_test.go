package browser

import (
	"testing"
	"time"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
)

// reviewOnRunbook opens the page of a plan that Runbook has put up. It also returns the administrator's client, and the session's id.
func reviewOnRunbook(t *testing.T, plan string) (*tab, *rig.Client, string) {
	t.Helper()
	browser := launch(t)
	server := rig.NewMachine(t).Up()
	session := server.Admin.NewSession(wire.NewSession{RunnerID: server.Admin.AwaitRunner(), PlanMode: true, Text: plan})
	p := browser.newTab(server.URL)
	p.signInByCookie(server.SignInURL())
	p.open(session.URL)
	p.sees("Approve and Exit")
	return p, server.Admin, session.ID
}

func TestARunbookPlanSaysWhichCommandsRun(t *testing.T) {
	p, _, _ := reviewOnRunbook(t, "# Tidy\n\n1. Count the logs\n   ```sh\n   ls\n   ```\n2. Report\n\n## Rollback\n\n```sh\ntrue\n```\n")
	got := read[string](p, `[...document.querySelectorAll("#plan .fence[data-from]")].map((f) => getComputedStyle(f, "::before").content).join()`)
	if want := `"Runs in step 1","Does not run: not in a step"`; got != want {
		t.Errorf("the fences are marked %s, want %s", got, want)
	}
	p.photograph("reading-runbook")

	// A step's end does not draw the text again.
	p.click("Approve and Exit")
	p.click("Execute this step")
	p.await(`document.querySelector("#plan .fence").dataset.idle === "Step 1 is over" && !document.querySelector("[data-runs]")`)
	p.click("Revise remaining plan")
	p.await(`document.activeElement.value.startsWith("# Tidy\n\n1. Count the logs")`)
}

func TestKeepPlanningLeavesRunbookAWayBackToTheEditor(t *testing.T) {
	p, _, _ := reviewOnRunbook(t, threeSteps)
	p.click("Keep Planning")
	p.sees("cannot rewrite one", "Write the next revision")
	p.photograph("revising")
	p.click("Write the next revision")
	p.await(`document.activeElement.value === %s`, threeSteps)
	p.write("The plan, in Markdown", threeSteps+"4. Back them up\n")
	p.click("Preview")
	p.sees("Back them up")
	p.seesNo("would be refused")
	p.audit("the editor after Keep Planning")
	p.photograph("rewrite")
	at := p.find("Submit revision")
	relax := p.hurry()
	p.pressAt(at)
	p.sees("Approve and Exit")
	p.passTime(800 * time.Millisecond)
	p.pressAt(at)
	relax()
	p.click("Approve and Exit revision 2")
	p.seesSteps("pending", "pending", "pending", "pending")
	p.seesNo("This text was not sent")
}

func TestARemarkToRunbookIsFeedbackAndNoRevision(t *testing.T) {
	p, admin, id := reviewOnRunbook(t, enterCache)
	p.write("Message", "Please add a backup step")
	p.click("Send as Revise")
	p.sees("Please add a backup step", "the plan is unchanged")
	p.photograph("warnings-remark")

	p.click("Write the next revision")
	p.write("The plan, in Markdown", "- add a backup step")
	p.watch.excuse("status of 400")
	p.click("Submit revision")
	p.await(`document.querySelector(".sheet:popover-open [data-errors]").textContent.includes("cannot act on a remark")`)
	var facts wire.PlanFacts
	admin.Do("GET", "/sessions/"+id+"/transcript/plan", nil, &facts)
	if len(facts.Plans) != 1 || facts.Plans[0].Review.Feedback != "Please add a backup step" {
		t.Errorf("the revisions are %+v", facts.Plans)
	}
}

func TestOwnPlanIsRevisedInTheEditorAndRun(t *testing.T) {
	_, server, p := newcomer(t)
	server.Admin.AwaitRunner()
	p.sees("Runbook on")
	p.write("Message", "# Greet\n\n1. Say hello\n\n   ```sh\n   echo hello-$((1+1))\n   ```\n")
	p.click("Start session")

	p.click("Revise")
	p.write("The plan, in Markdown", "# Greet\n\n1. Say goodbye\n\n   ```sh\n   echo goodbye-$((1+2))\n   ```\n2. Wave\n")
	p.click("Submit revision")
	p.click("Approve and Exit revision 2")
	p.click("Execute this step")
	p.seesSteps("completed", "pending")
	p.unfoldAll()
	p.sees("goodbye-3")
	p.seesNo("hello-2")
}
