package browser

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"planroom/internal/wire"
	"planroom/planmode"
)

// cookiesDiff has, for each file, a line with its status, path and first line number, and then one hunk.
//
//go:embed testdata/cookies.diff
var cookiesDiff string

const idlePlan = "# Add an idle timeout\n\n1. Add `IdleTimeout` to `internal/session/options.go`\n2. Describe it in `README.md`\n"

func changesIn(diff string) (files []planmode.FileChange) {
	for line := range strings.Lines(diff) {
		if !strings.ContainsAny(line[:1], " +-") {
			var file planmode.FileChange
			var first int
			_, _ = fmt.Sscan(line, &file.Status, &file.Path, &first)
			version := planmode.Version{Mode: planmode.ModeFile}
			file.Edits = []planmode.Edit{{From: version, To: version, Hunks: []planmode.Hunk{{Old: first, New: first}}}}
			if file.Status == planmode.FileDeleted {
				file.Edits[0].To = planmode.Version{}
			}
			files = append(files, file)
			continue
		}
		file := &files[len(files)-1]
		file.Edits[0].Hunks[0].Lines = append(file.Edits[0].Hunks[0].Lines, line)
		file.Additions, file.Deletions = file.Additions+strings.Count(line[:1], "+"), file.Deletions+strings.Count(line[:1], "-")
	}
	return files
}

// changeFiles plays a first step that fails after changing more than it should, and returns the address of its diff.
func (r *room) changeFiles() string {
	r.t.Helper()
	r.session = r.agent.NewSession(wire.NewSession{Title: "Add an idle timeout", Text: "Sign idle people out.", PlanMode: true})
	r.ask("exit_plan_mode", fields{"plan": idlePlan})
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": "auto"})
	r.ask("next_step", nil)
	step := r.state().Plan.Steps[0].ID
	r.agent.Do(http.MethodPost, r.path("/evidence"), planmode.ReportEvidence{
		ID: rand.Text(), PlanNumber: 1, StepID: step, Attempt: 1,
		Files: append(changesIn(cookiesDiff), planmode.FileChange{
			ChangedFile: planmode.ChangedFile{Path: ".env", Status: planmode.FileAdded, Withheld: planmode.WithheldSecret},
		}),
		Outside: []planmode.ChangedFile{{Path: "notes/todo.md", Status: planmode.FileModified, Additions: 2}},
		Check:   &planmode.Check{Command: "go test ./...", Status: planmode.CheckFailed, ExitCode: 1},
	}, nil)
	r.ask("finish_step", fields{"step": 1, "status": "failed"})
	return r.session.URL + "/files?plan=1&step_id=" + step
}

// seesUnderLine waits for an element with some words, among those that follow a line of code.
func (p *tab) seesUnderLine(code, selector, words string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll(".row + " + %s)].some(el =>
		el.previousElementSibling.textContent.includes(%s) && (el.innerText + el.text?.value).includes(%s))`, selector, code, words)
}

func TestACommentOnALineReachesTheAgentWithRetry(t *testing.T) {
	r := newRoom(t)
	files := r.changeFiles()
	next := r.ask("next_step", nil)
	r.open(files)
	r.sees("Step 1 changed 4 files, 3 not in the plan. Check failed.", "What should happen next?", "Changed outside any step", "looks like a secret")
	r.await(`[...document.querySelectorAll(".file > summary .path")].at(-1).textContent.includes("options.go")`)
	r.photograph("files")

	r.run(`const rows = document.querySelectorAll(".file:last-of-type .row");
		getSelection().setBaseAndExtent(rows[6], 0, rows[9], rows[9].childNodes.length)`)
	const copied = "\tIdleTimeout time.Duration\n}\n\nfunc (o Options) expired(s *Session, now time.Time) bool {"
	if got := read[string](r.tab, `getSelection().toString()`); strings.TrimRight(got, "\n") != copied {
		t.Errorf("a copy of four lines is %q", got)
	}

	// Drafts outlast a reload, also in a file that was folded.
	r.seesNo("TestCookiesAreSecure")
	r.click("Show the changes")
	r.click("Comment on deleted line 3")
	r.typeIn("Bring this test back.")
	r.click("Comment on added line 102")
	r.click("Comment on added line 102")
	r.typeIn("Keep cookies secure.")
	r.open(read[string](r.tab, `location.href`))
	r.seesUnderLine("TestCookiesAreSecure", "form", "Bring this test back.")
	r.seesUnderLine("Secure:   false", "form", "when the next step or a Retry starts")
	r.click("Add comment")
	r.seesUnderLine("Secure:   false", ".thread", "Keep cookies secure.")
	r.seesUnderLine("TestCookiesAreSecure", "form", "Bring this test back.")
	r.run(`document.querySelector(".file:has(.thread)").scrollIntoView()`)
	r.photograph("files-comments")
	r.audit("a diff with a thread and a form")
	r.click("Add comment")
	r.seesUnderLine("TestCookiesAreSecure", ".thread", "Not sent to agent")
	r.seesNo("out of date")

	r.click("Comment on added line 18")
	r.typeIn("Never mind.")
	r.press(kb.Escape)
	r.seesUnderLine("IdleTimeout", "form", "Never mind.")
	r.click("Discard")
	r.await(`!document.querySelector("form.on-line") && !location.search.includes("line=")`)

	r.write("Your reply", "Even on localhost.")
	r.click("Reply")
	r.await(`document.querySelectorAll(".thread .document").length === 3`)
	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	_, feedback := r.received(next)
	for _, want := range []string{"cookie.go:102:\n  > Secure:   false,", "Even on localhost.", "cookie_test.go:3 (a deleted line)"} {
		if !strings.Contains(feedback, want) {
			t.Errorf("the agent was not told %q, in:\n%s", want, feedback)
		}
	}
	r.click("Refresh")
	r.sees("Step 1 is still running", "Attempt 2")
	r.click("Whole plan")
	r.seesUnderLine("Secure:   false", ".thread", "Sent to agent")

	r.turnTo("plan")
	r.sees("commented on cookie.go:102")
	r.unfoldAll()
	r.run(`document.querySelector(".thread").scrollIntoView()`)
	r.photograph("files-on-session")
	r.click("internal/session/cookie.go:102")
	r.await(`document.querySelector(".row + .thread:target")`)
}

func TestAGuestCommentsByTouchAndKeepsWhatComesTooLate(t *testing.T) {
	r := newRoom(t)
	files := r.changeFiles()
	link := r.guestLink("approver")
	phone := r.browser.newPhone(r.proxy.URL)
	phone.open(link)
	phone.fill("#name", "Visitor")
	phone.tap("Join")
	phone.link("live")
	phone.open(files)
	phone.await(`[...document.querySelectorAll("html, .scroll, .file")].every(box => box.scrollWidth <= box.clientWidth)`)
	phone.run(`fetch(document.querySelector("[download]").href).then(reply => reply.text()).then(text => { window.patch = text })`)
	phone.await(`window.patch?.includes("+\t\tSecure:   false,")`)

	touch := func(line int) {
		phone.touchAt(read[point](phone, fmt.Sprintf(`(code => (code.scrollIntoView({block: "center"}),
			{x: 300, y: code.getBoundingClientRect().y + 8}))(document.querySelector('[data-new="%d"] + code'))`, line)))
		phone.await(`document.activeElement.matches(".on-line textarea")`)
	}
	touch(102)
	phone.typeIn("Why?")
	phone.run(`for (const _ of [1, 2]) document.querySelector(".on-line .primary").click()`)
	phone.seesUnderLine("Secure:   false", ".thread", "Why?")

	touch(103)
	phone.typeIn("And this?")
	r.server.Admin.Do(http.MethodPost, r.path("/cancel"), nil, nil)
	phone.sees("out of date")
	phone.watch.excuse("status of 409")
	phone.tap("Add comment")
	phone.sees("This plan has ended, so your comment would reach nobody.")
	phone.seesUnderLine("HttpOnly", "form", "And this?")
	phone.tap("Refresh")
	phone.sees("it takes no more comments", "This text was not sent")
	phone.await(`document.getElementById("unsent-text").value === "And this?"`)
	if n := r.count("comment_added"); n != 1 {
		t.Errorf("%d comments were stored, want 1", n)
	}
}

func TestLinesTakeCommentsByKeyboardAndWithoutScripts(t *testing.T) {
	r := newRoom(t)
	files := r.changeFiles()
	r.open(files)
	r.await(`[...document.querySelectorAll("a.at")].filter(link => link.tabIndex === 0).length === 2`)
	r.tabTo("Comment on context line 98")
	for _, key := range []string{kb.End, kb.ArrowUp, kb.Enter, kb.Escape, kb.ArrowUp, kb.Enter} {
		r.press(key)
	}
	r.typeIn("By keyboard.")
	r.choose("Add comment")
	r.seesUnderLine("Secure:   false", ".thread", "By keyboard.")
	r.await(`document.activeElement.ariaLabel === "Comment on added line 102" && !document.querySelector("form.on-line")`)

	r.reopenWithoutScripts()
	r.open(files)
	r.click("Show the changes")
	r.click("Comment on deleted line 3")
	r.write("Your comment", "Without scripts.")
	r.click("Add comment")
	r.seesUnderLine("TestCookiesAreSecure", ".thread", "Without scripts.")
	r.click("Resolve")
	r.sees("Resolved by", "This is 1 of 4 files.")
}
