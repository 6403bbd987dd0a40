package browser

import (
	"net/http"
	"testing"
)

func TestArchiveAndDeleteWorkWithoutScripts(t *testing.T) {
	r := newRoom(t)
	r.enter(false)
	r.reopenWithoutScripts()

	r.fromMenu("Manage")
	r.click("Archive")
	r.click("Archived (1)")
	r.await(`document.querySelectorAll("#archived li").length === 1 && !document.getElementById("recent")`)
	r.open(r.session.URL)
	r.fromMenu("Manage")
	r.click("Unarchive")
	r.await(`document.querySelectorAll("#running li").length === 1`)

	r.fromMenu("Manage")
	r.click("Delete…")
	r.click("Keep it")
	r.fromMenu("Manage")
	r.click("Delete…")
	r.sees("This cannot be undone")
	r.click("Delete for good")
	r.sees("No sessions yet")
}

func TestAnOpenPageLearnsOfItsDeletion(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.sees("Approve and Exit")
	r.watch.excuse("404")
	r.server.Admin.Do(http.MethodDelete, r.path(""), nil, nil)
	// The page reloads if the last event reaches it before the log is erased. Otherwise its socket is closed, and a banner says why.
	r.await(`/You cannot open this session|no longer shared with you, or it was deleted/.test(document.body.innerText)`)
	r.seesNo("Approve and Exit")
}

func TestARenameReachesAnOpenPageAndItsTab(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	other := r.browser.newTab(r.proxy.URL)
	other.open(r.session.URL + "/manage")
	other.photograph("manage")
	other.write("Title", "<b>$& Old</b> logs")
	other.click("Rename")
	other.await(`location.href === %s`, r.session.URL)
	r.await(`document.title === "(1) <b>$& Old</b> logs · Planroom" && sessions.innerText.includes("<b>$& Old</b> logs")`)
	r.await(`main.textContent.includes("renamed the session to “<b>$& Old</b> logs”")`)
}
