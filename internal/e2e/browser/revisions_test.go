package browser

import (
	"strings"
	"testing"
)

// seesChanged waits for the changed lines of a diff to be exactly these, with the removed and added words run together.
func (p *tab) seesChanged(lines ...string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("#diff .line:not(.same)")].map(l => l.textContent).join("\n") === %s`, strings.Join(lines, "\n"))
}

func TestChangesAreSinceTheRevisionLastRead(t *testing.T) {
	r := newRoom(t)
	second := strings.Replace(richPlan, "4 GB", "9 GB", 1)
	third := strings.NewReplacer("+30", "+90", "2. Compress them\n3. Report the space saved", "2. 古いログを確認する\n3. Compress them with `zstd`").Replace(second)
	sendBack := func(feedback, next string) {
		r.answerElsewhere("exit_plan_mode", fields{"approved": false, "feedback": feedback})
		r.ask("exit_plan_mode", fields{"plan": next})
	}

	// The colleague decides nothing, and has the first revision only over the socket.
	r.enter(true)
	_, link := r.invite("Colleague", "approver")
	colleague := r.browser.newDevice(r.proxy.URL)
	colleague.signInByCookie(link)
	colleague.open(r.session.URL)
	colleague.link("live")
	r.ask("exit_plan_mode", fields{"plan": richPlan})
	colleague.await(`performance.getEntriesByType("resource").some(e => e.name.endsWith("/read"))`)
	sendBack("Measure the folder again.", second)
	sendBack("Keep three months.", third)

	colleague.sees("Revision 3 has replaced")
	colleague.photograph("new-revision")
	colleague.click("See what changed")
	colleague.sees("Changes from revision 1 to 3", "Since the one you last read", "1 added, 1 removed", "Was: Compress them")
	colleague.await(`[...document.querySelectorAll("#diff ins")].map(e => e.textContent).join() === "9,90, with zstd"`)
	colleague.photograph("changes")
	colleague.run(`document.getElementById("diff").scrollIntoView()`)
	colleague.photograph("changes-text")
	colleague.unfoldAll()
	colleague.audit("changes")

	r.click("Changes")
	r.sees("Changes from revision 2 to 3")
	r.click("History")
	r.sees("Measure the folder again.", "Keep three months.", "Sent back", "In review", "Written by Test agent")
	r.photograph("history")
	r.audit("history")
	r.fill("[name=from]", "1")
	r.fill("[name=to]", "2")
	r.click("Compare")
	r.seesChanged("app49 GB")
	r.sees("This is not the latest", "unchanged lines")
	r.seesNo("There is a backup")
}

func TestAnEditIsPreviewedAndOutlivesItsRevision(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	edit := threeSteps + "4. Tell **the team**\n"
	r.click("Edit plan")
	r.write("The plan, in Markdown", edit)
	r.click("Preview")
	r.await(`document.querySelector(".preview [data-change=added]")?.textContent.includes("Tell the team")`)
	r.await(`document.querySelector(".preview .document strong")?.textContent === "the team"`)
	r.photograph("preview")
	r.audit("preview")
	edit += "5. Rest\n"
	r.write("The plan, in Markdown", edit)
	r.sees("2 added")

	r.answerElsewhere("exit_plan_mode", fields{"approved": false})
	next := r.ask("exit_plan_mode", fields{"plan": "1. Something else"})
	r.sees("This text was not sent", "Something else")
	r.await(`document.getElementById("unsent-text").value === %s`, edit)
	r.stillWaiting(next)

	// The page that the button leads to without scripts, which the audit itself needs.
	r.run(`const b = document.querySelector("[name=preview]"); b.formTarget = ""; delete b.form.dataset.send; b.form.requestSubmit(b)`)
	r.sees("Nothing has been sent", "Something else")
	r.audit("preview page")
}

func TestAStaleEditIsRefusedAndKeptWithoutScripts(t *testing.T) {
	r := newRoom(t)
	r.watch.excuse("status of 409")
	r.review(threeSteps)
	r.reopenWithoutScripts()
	const edit = "1. Keep <everything>\n2. Rest"
	r.fill("textarea[name=plan]", edit)
	r.answerElsewhere("exit_plan_mode", fields{"approved": false})
	next := r.ask("exit_plan_mode", fields{"plan": "1. Something else"})

	r.run(`document.querySelector(".verdicts .primary").click()`)
	r.sees("That did not go through")
	r.await(`document.querySelector("textarea").value === %s`, edit)
	r.stillWaiting(next)
}
