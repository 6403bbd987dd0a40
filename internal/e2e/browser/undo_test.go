package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/wire"
	"planroom/planmode"
)

// reviewUndoable is reviewTracked for an agent that can undo a step, and do one again.
func (r *room) reviewUndoable() {
	r.t.Helper()
	r.reviewTracked()
	r.declare(planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/code/shop"},
		Can:       []planmode.Ability{planmode.CanDiff, planmode.CanCheck, planmode.CanAccept, planmode.CanUndo, planmode.CanRedo},
	})
}

// afterStepOne leaves the agent asking about the second step, or about the first one's failed check.
func (r *room) afterStepOne(check planmode.CheckStatus) {
	r.t.Helper()
	r.reviewUndoable()
	r.answerElsewhere("exit_plan_mode", fields{"approved": true})
	r.ask("next_step", nil)
	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	r.endStep(check, "The option is there.", "options.go", "cookie.go")
	r.sees("Step 1 changed 2 files")
}

// reportUndo plays the agent's part in the latest undo.
func (r *room) reportUndo(progress planmode.UndoProgress) {
	r.t.Helper()
	r.agent.Do(http.MethodPost, r.path("/undo"), r.state().Undo.Report(progress), nil)
}

// undoStep presses Undo this step, and confirms it.
func (p *tab) undoStep(number string) {
	p.t.Helper()
	p.pick("Undo this step")
	p.click("Undo step " + number)
}

func TestAnApproverOnAPhoneUndoesAModelsStepWhichIsDoneAgain(t *testing.T) {
	const french = "#!/bin/sh\necho bonjour\n"
	s := newStudio(t, llmtest.Anthropic,
		llmtest.Use("exit_plan_mode", fields{"plan": "# Greet in French\n\n1. Translate `greet.sh`\n2. Say so in `CHANGES.md`\n"}),
		llmtest.Use("bash", fields{"command": "echo 'echo hola' > greet.sh && echo hola > notes.txt"}),
		stepEnds("completed", "The script says hola."),
		translate(),
		stepEnds("completed", "The script says bonjour."),
	)
	s.write("Message", "Make the greeting French.")
	s.click("Plan Mode")
	s.click("Start session")
	s.click("Approve and Exit")
	s.click("Execute this step")
	s.seesSteps("completed", "pending")
	s.holds("notes.txt", "hola\n")

	var approver wire.Invitation
	path := read[string](s.tab, `location.pathname`)
	s.server.Admin.Do(http.MethodPost, "/users", fields{"name": "Approver"}, &approver)
	s.server.Admin.Do(http.MethodPut, path+"/members/"+approver.ID, fields{"role": "approver"}, nil)
	phone := s.browser.newPhone(s.server.URL)
	phone.signInByCookie(approver.SignInURL)
	phone.open(s.server.URL + path)
	phone.sees("Step 1 changed 2 files, 1 not in the plan")
	phone.tap("More choices")
	phone.seesNo("Fix this first") // which would make them an author
	phone.tap("Undo this step")
	phone.sees("Removes 1 file that the step added", "notes.txt", "Restores 1 file that the step changed", "greet.sh")
	s.holds("greet.sh", "echo hola\n")
	phone.tap("Undo step 1")
	phone.sees("Step 1 was undone.", "Execute step 1 of 2?")
	s.holds("greet.sh", greeting)
	s.holds("notes.txt", "")
	kept := read[string](phone, `document.querySelector("#undo code").textContent`)
	if got, err := os.ReadFile(filepath.Join(kept, "notes.txt")); string(got) != "hola\n" {
		t.Errorf("the folder that the page names has %q, %v", got, err)
	}

	phone.tap("Execute this step")
	phone.seesSteps("completed", "pending")
	phone.sees("Step 1 changed 1 file.")
	s.told("The user undid step 1", "attempt 2")
	s.holds("greet.sh", french)
	s.sees("Approver asked to undo step 1")
}

func TestEachStateOfAnUndoIsDrawn(t *testing.T) {
	r := newRoom(t)
	look := func(name string) {
		r.photograph("undo-" + name)
		r.onPhone()
	}
	r.afterStepOne(planmode.CheckPassed)
	look("offered")
	r.await(`new Set([...decision.querySelectorAll("button, .button")].filter(b => b.checkVisibility())
		.map(b => b.getBoundingClientRect()).map(({top, height}) => height >= 44 && top)).size === 1`)
	r.click("More choices")
	r.sees("Step 1: Add the option")
	look("choices")
	r.audit("the further choices")
	r.onPhone()
	r.click("Undo this step")
	r.sees("Undo step 1?", "Add the option", "Restores 2 files", "cookie.go", "It cannot reverse a deployment", "30 days", "Manual Confirm")
	look("question")
	r.audit("the question before an undo")
	r.onPhone()
	r.click("Undo step 1")
	r.seesWithTheDecision("Waiting to undo step 1. Admin asked for it.")
	r.seesNo("Execute step 2")
	look("waiting")

	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoRefused, Reason: "A file has changed since the step.", Paths: []string{"cookie.go"}})
	r.ask("next_step", nil)
	r.seesWithTheDecision("Step 1 was not undone. Nothing was touched. A file has changed", "In the way: cookie.go", "Execute step 2 of 3?")
	look("refused")

	r.undoStep("1")
	r.sees("Waiting to undo step 1")
	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoBegun})
	r.seesWithTheDecision("Undoing step 1.")
	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoDone, Kept: "/home/ci/.local/share/planroom/undone/1"})
	r.ask("next_step", nil)
	r.seesWithTheDecision("Step 1 was undone.", "planroom/undone/1", "Execute step 1 of 3?")
	r.sees("Undone by Admin. See what it had changed")
	r.seesNo("not tracked")
	look("done")
}

func TestFixThisFirstTakesANoteFromTheComposerTheSheetOrTheDiff(t *testing.T) {
	r := newRoom(t)
	r.afterStepOne(planmode.CheckPassed)
	r.sees("Send starts nothing", "Fix this first runs step 1 again now")
	r.write("Message", "Just a remark.")
	r.press(kb.Enter)
	r.await(`entries.innerText.includes("Just a remark.")`)
	r.run(`document.getElementById("plan-mode").focus()`)
	r.press(kb.Enter)
	r.write("Message", "Leave cookie.go alone.")
	r.photograph("fix-composer")
	if n := r.count("step_reopened"); n != 0 {
		t.Fatalf("Enter reopened the step %d times", n)
	}
	r.click("Send as Fix this first")
	r.sees("Running step 1", "Admin asked for step 1 to be fixed first", "Leave cookie.go alone.", "keeps the plan")
	r.await(`message.value === ""`)
	r.photograph("stop-offered")

	// A note whose attempt someone else has moved on from is given back.
	r.endStep(planmode.CheckPassed, "", "options.go")
	r.click("Fix this first")
	r.write("Note", "Half a thought")
	r.photograph("fix-sheet")
	r.answerElsewhere("confirm_step", fields{"action": "execute_auto"})
	r.await(`document.getElementById("unsent-text").value === "Half a thought"`)
	r.click("Discard")
	r.endStep(planmode.CheckPassed, "", "store.go")
	r.endStep(planmode.CheckPassed, "", "CHANGELOG.md")
	r.post("turn_ended", fields{})
	r.sees("Step 3: Describe it")
	r.photograph("fix-ending")

	r.click("Files changed")
	r.click("Comment on added line 1")
	r.sees("only with Fix this first")
	r.typeIn("Say which version.")
	r.click("Add comment")
	r.await(`document.querySelector(".thread")`)
	r.photograph("fix-files")
	r.click("Fix this first")
	r.sees("1 open comment on its diff goes along.")
	r.audit("the note for another attempt")
	r.click("Run step 3 again")
	r.sees("Step 3 will run again")
	if order := r.agent.AwaitResult(r.session.ID, r.ask("next_step", nil)).Result; !strings.Contains(literal(order), "Say which version.") {
		t.Errorf("the agent was given %v", order)
	}
}

func TestAStoppedStepIsUndoneAfterACancelWithoutScripts(t *testing.T) {
	r := newRoom(t)
	r.afterStepOne(planmode.CheckFailed)
	r.reopenWithoutScripts()
	r.onPhone()
	r.pick("Fix this first")
	r.write("Note", "Try again.")
	r.click("Run step 1 again")
	r.click("Stop this step")
	r.sees("Admin stopped this step.", "Its agent has not yet reported what it changed.")
	r.photograph("stop-stopped")
	r.onPhone()
	r.agent.Do(http.MethodPost, r.path("/evidence"), planmode.ReportEvidence{
		ID: "stopped", PlanNumber: 1, StepID: r.state().Plan.Steps[0].ID, Attempt: 2,
	}, nil)
	r.cancelPlan()
	r.pick("Undo this step")
	r.sees("attempts 1 to 2 together", "The plan stays cancelled.")
	r.click("Undo step 1")
	r.sees("Waiting to undo step 1", "Cancel the undo")
	r.reportUndo(planmode.UndoProgress{Status: planmode.UndoDone})
	r.open(r.session.URL)
	r.sees("Step 1 was undone.", "Cancelled.", "Without what was undone, the run changed no files.")
	r.photograph("undo-cancelled")
	r.click("See what it had changed")
	r.sees("This attempt was undone.")
	r.click("Attempt 1 (undone)")
	r.sees("cookie.go")
	r.photograph("undo-attempt")
	r.click("Whole plan")
	r.sees("Undone, and so left out: Attempts 1 to 2 at step 1.")
	r.seesNo("cookie.go")
	r.photograph("undo-files")
}
