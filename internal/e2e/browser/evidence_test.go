package browser

import (
	"crypto/rand"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"planroom/planmode"
)

const (
	idleTimeout = "# Add an idle timeout\n\n1. Add the option\n\n   Add `IdleTimeout` to `options.go`, and document it in `README.md`.\n" +
		"2. Expire idle sessions in `store.go`\n3. Describe it in `CHANGELOG.md`\n"
	goTest = "go test ./..."
)

// reviewTracked opens a new session whose agent can do everything, and submits a plan that names files.
func (r *room) reviewTracked() {
	r.t.Helper()
	r.enter(true)
	r.declare(planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/code/shop", Repository: "https://git.example/team/shop", Branch: "main", Commit: strings.Repeat("1a2b3c4d", 5)},
		Can:       []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept},
	})
	r.ask("exit_plan_mode", fields{"plan": idleTimeout})
}

// endStep reports that the running step changed a line in each of some files, and asks for the next.
func (r *room) endStep(check planmode.CheckStatus, summary string, paths ...string) {
	r.t.Helper()
	step, _ := r.state().Plan.Running()
	report := planmode.ReportEvidence{
		ID: rand.Text(), PlanNumber: 1, StepID: step.ID, Attempt: step.Attempt,
		Check: &planmode.Check{Command: goTest, Status: check, Before: planmode.CheckPassed},
	}
	if report.Check.Failed() {
		report.Check.ExitCode = 1
	}
	for _, path := range paths {
		report.Files = append(report.Files, planmode.FileChange{
			ChangedFile: planmode.ChangedFile{Path: path, Status: planmode.FileModified, Additions: 1, Deletions: 1},
			Edits: []planmode.Edit{{
				From: planmode.Version{Mode: planmode.ModeFile, ID: "old"}, To: planmode.Version{Mode: planmode.ModeFile, ID: "new"},
				Hunks: []planmode.Hunk{{Old: 1, New: 1, Lines: []string{"-old\n", "+new\n"}}},
			}},
		})
	}
	r.agent.Do(http.MethodPost, r.path("/evidence"), report, nil)
	r.ask("finish_step", fields{"step": step.Number, "status": "completed", "summary": summary})
	r.ask("next_step", nil)
}

// strayInStepOne has the first step of an approved plan change files that the plan does not name, and fail its check.
func (r *room) strayInStepOne() {
	r.t.Helper()
	r.ask("next_step", nil)
	r.post("tool_completed", fields{"tool": "edit_file", "input": fields{"file_path": "options.go"}})
	r.endStep(planmode.CheckFailed, strings.Repeat("./cookie.go:41:2: undefined: secure\n", 200)+"Everything builds.",
		"options.go", "README.md", "cookie.go", "cookie_test.go", "internal/transport/middleware/secure_defaults.go")
	r.sees("What should happen next?")
}

func (r *room) stray() {
	r.t.Helper()
	r.reviewTracked()
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": "auto"})
	r.strayInStepOne()
}

func (p *tab) addCheck(command string) {
	p.t.Helper()
	p.click("Add check")
	p.write("A command that must pass after each step", command)
}

// seesWithTheDecision waits for words in the decision bar, none of which may have scrolled out of it.
func (p *tab) seesWithTheDecision(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.await(`decision.innerText.includes(%s)`, text)
	}
	p.await(`decision.scrollHeight <= decision.clientHeight && decision.scrollWidth <= decision.clientWidth`)
}

func TestEachDecisionCarriesTheEvidence(t *testing.T) {
	r := newRoom(t)
	look := func(name string) {
		r.photograph("evidence-" + name)
		r.audit(name)
		r.onPhone()
	}
	r.reviewTracked()
	r.onPhone()
	r.agent.Do(http.MethodPost, r.path("/evidence"), fields{
		"id": "planning", "plan_number": 1, "outside": []fields{{"path": "notes.txt", "status": "added", "additions": 2}},
	}, nil)
	r.sees("shop @ main")
	r.click("More choices")
	r.addCheck(goTest)
	r.click("Auto Execute")
	r.sees("Pause on changes outside the plan")
	r.photograph("evidence-choices")
	r.onPhone()
	r.click("Close")
	r.seesWithTheDecision("1 file changed outside any step")
	look("review")
	r.click("Approve and Exit")
	r.sees("Checked after each step with "+goTest, "Auto Execute pauses on changes outside the plan.")
	r.seesNo("This text was not sent")

	r.strayInStepOne()
	r.seesWithTheDecision("Step 1 changed 5 files, 3 not in the plan. Check failed.",
		"Not in the plan: cookie.go, cookie_test.go, internal/transport/middleware/secure_defaults.go. In the plan: README.md, options.go.")
	r.await(`document.getElementById("files-count").firstChild.textContent === "5"`)
	r.sees("failed with exit code 1. It passed before the step.", "What was planned")
	look("failure")
	r.run(`document.querySelector("#findings .touched a").click()`)
	r.await(`document.querySelector(":target")?.innerText.includes("cookie.go")`)
	r.open(r.session.URL)

	r.pick("Accept as done")
	r.sees("accepted step 1 as done")
	r.ask("next_step", nil)
	r.seesWithTheDecision("Check failed.", "Execute step 2 of 3?")
	r.pick("Execute this step and continue automatically")
	r.sees("Running step 2")
	r.endStep(planmode.CheckPassed, "Idle sessions expire.", "store.go")
	r.seesWithTheDecision("Step 2 changed 1 file. Check passed.", "Running step 3")
	r.endStep(planmode.CheckPassed, "", "CHANGELOG.md")
	r.post("turn_ended", fields{})
	r.open(r.session.URL)
	r.sees("The run changed 7 files, 3 not in the plan.", "Check passed.", "Done, with a failure accepted.")
	look("ending")

	r.fromMenu("Record")
	r.sees("Done, with a failure accepted", "secure_defaults.go", "notes.txt", "accepted step 1 as done", "paused Auto Execute after step 1")
	look("record")
}

func TestATypedCheckIsKeptAndIsAnEdit(t *testing.T) {
	r := newRoom(t)
	r.reviewTracked()
	r.server.Admin.Do(http.MethodPut, r.path("/second-approver"), nil, nil)
	r.sees("you cannot approve this revision")
	r.seesNo("Approve and Exit")
	r.addCheck(goTest)
	r.press(kb.Enter)
	r.comment(r.server.Admin, 1, "Which option?")
	r.sees("Which option?")
	const kept = `document.querySelector(".check textarea").value.trim() === %s`
	r.await(kept, goTest)
	r.open(r.session.URL)
	r.await(kept, goTest)
	if n := r.count("exit_plan_mode"); n != 1 {
		t.Fatalf("Enter made %d revisions", n)
	}

	r.sees("your edits go to review first")
	r.click("Approve and Exit")
	r.sees("This is your edit", "Checked after each step with "+goTest)
	r.seesNo("Approve and Exit")
	r.seesNo("This text was not sent")
}

func TestGuardsAndAcceptingWorkWithoutScripts(t *testing.T) {
	r := newRoom(t)
	r.reviewTracked()
	r.reopenWithoutScripts()
	r.click("Auto Execute")
	r.click("Pause on changes outside the plan")
	r.addCheck(goTest)
	r.click("Approve and Exit")
	r.sees("Checked after each step")
	if got := r.state().Plan.Guards; got != (planmode.Guards{RequiredCheck: goTest}) {
		t.Errorf("the guards are %+v", got)
	}
	r.ask("next_step", nil)
	r.endStep(planmode.CheckFailed, "", "cookie.go")
	r.open(r.session.URL)
	r.click("Accept as done")
	r.sees("accepted it as done")
}
