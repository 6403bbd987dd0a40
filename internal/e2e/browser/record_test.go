package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

func TestAPlanIsFoundReadAndPrinted(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps + "4. Delete the originals with `rm`\n")
	r.comment(r.server.Admin, 4, "Keep <b>these</b> for a week.")
	r.answerElsewhere("exit_plan_mode", fields{"approved": false, "feedback": "Nothing may be deleted."})
	r.ask("exit_plan_mode", fields{"plan": richPlan})
	r.answerElsewhere("exit_plan_mode", fields{"approved": true, "execution": "auto"})
	r.ask("next_step", nil)
	r.ask("finish_step", fields{"step": 1, "status": "failed", "summary": "The folder cannot be read."})
	r.ask("next_step", nil)
	r.answerElsewhere("confirm_step", fields{"action": "execute"})
	for step := 1; step <= 3; step++ {
		r.ask("finish_step", fields{"step": step, "status": "completed"})
		r.ask("next_step", nil)
	}
	r.turnTo("steps")
	r.sees("Steps completed")

	r.open(r.proxy.URL + "/inbox")
	r.click("Search")
	r.write("Words", "nowhere")
	r.click("Find")
	r.sees("Nothing matches")
	r.write("Words", "ORIGINALS")
	r.click("Find")
	r.await(`document.querySelector("#hits mark")?.textContent === "originals"`)
	r.sees("Delete the originals with rm")
	r.photograph("search")
	r.run(`document.querySelector("#hits a").click()`)
	r.await(`document.querySelector("#revision-1:target")?.innerText.includes("Delete the originals")`)
	r.open(r.session.URL)
	r.fromMenu("Record")
	r.sees("sent revision 1 back", "approved revision 2 with Auto Execute", "Attempt 1: Failed after", "Attempt 2: Completed after", "Keep <b>these</b> for a week.")
	r.photograph("record")
	r.audit("the record")

	const earlier = `document.querySelector("#revision-1 .document").checkVisibility()`
	r.await("!" + earlier)
	r.setViewport(660, 900)
	call(r.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	r.await(earlier)
	r.await(`[...document.querySelectorAll("html, pre, .table")].every(box => box.scrollWidth <= box.clientWidth)`)
	r.seesNo("Download Markdown")
	if dir := os.Getenv(screenshotsVariable); dir != "" {
		pdf, err := chromedp.Call(r.ctx, page.PrintToPDF, page.PrintToPDFParams{})
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, "record.pdf"), pdf.Data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
