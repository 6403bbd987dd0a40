package browser

import (
	_ "embed"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"planroom/internal/e2e/rig"
)

var (
	//go:embed testdata/webhooks.md
	webhooksPlan string
	//go:embed testdata/ends.js
	endsScript string
)

// ends scrolls to a passage of the plan, and returns the points just inside its two ends.
func (p *tab) ends(first, last string) (from, to point) {
	p.t.Helper()
	p.sees(first)
	at := read[[]point](p, "("+endsScript+")("+literal(first)+", "+literal(last)+")")
	return at[0], at[1]
}

// drag selects from the start of first to the end of last with the mouse.
func (p *tab) drag(first, last string) {
	p.t.Helper()
	from, to := p.ends(first, last)
	for _, e := range []input.DispatchMouseEventParams{
		{Type: "mousePressed", X: from.X, Y: from.Y}, {Type: "mouseMoved", X: to.X, Y: to.Y}, {Type: "mouseReleased", X: to.X, Y: to.Y},
	} {
		e.Button, e.Buttons, e.ClickCount = "left", 1, 1
		call(p, input.DispatchMouseEvent, e)
	}
}

func (p *tab) touchText(words string) {
	p.t.Helper()
	_, at := p.ends(words, words)
	p.touchAt(at)
}

// seesThread waits for a thread with these words, right under a block with those.
func (p *tab) seesThread(words, under string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("[data-from] + .thread")].some(t =>
		t.innerText.includes(%s) && t.previousElementSibling.innerText.includes(%s))`, words, under)
}

func (p *tab) seesMarked(quote string) {
	p.t.Helper()
	p.await(`[...CSS.highlights.get("quoted")].join("|") === %s`, quote)
}

// comment begins a thread on a step of the first revision, as someone elsewhere.
func (r *room) comment(by *rig.Client, step int, text string) {
	r.t.Helper()
	by.Do(http.MethodPost, r.path("/comments"), fields{"plan_number": 1, "revision": 1, "step": step, "text": text}, nil)
}

// received returns the comments in a call's result, as "quote → text", and its feedback.
func (r *room) received(id string) (comments []string, feedback string) {
	r.t.Helper()
	result := r.agent.AwaitResult(r.session.ID, id).Result
	list, _ := result["comments"].([]any)
	for _, item := range list {
		c, _ := item.(map[string]any)
		about, _ := c["about"].(string)
		text, _ := c["text"].(string)
		comments = append(comments, about+" → "+text)
	}
	feedback, _ = result["feedback"].(string)
	return comments, feedback
}

func TestTwoPeopleCommentAndTheNextRevisionShowsWhatChanged(t *testing.T) {
	const (
		selection, backOff = "five times with a 30s pause", "Back off instead, for up to a day."
		paragraph, keepIt  = "Delete the flag and the inline sender on the day that the worker ships.", "Keep the flag for a week."
	)
	r := newRoom(t)
	review := r.review(webhooksPlan)
	join := func(p *tab, name, role string) *tab {
		_, invitation := r.invite(name, role)
		p.signInByCookie(invitation)
		return p
	}
	phone := join(r.browser.newPhone(r.proxy.URL), "Phone reviewer", "approver")
	viewer := join(r.browser.newDevice(r.proxy.URL), "Viewer", "viewer")
	viewersControls := viewer.watchControls()
	for _, p := range []*tab{phone, viewer} {
		p.open(r.session.URL)
		p.link("live")
	}

	r.drag("five times", " pause")
	r.click("Comment on the selection")
	r.typeIn(backOff)
	phone.touchText("Delete the flag")
	phone.tap("Comment on this")
	phone.typeIn(keepIt)
	r.photograph("comment-form")
	r.click("Add comment")
	phone.seesThread(backOff, "A failed delivery") // while its own is half written
	phone.tap("Add comment")
	for _, p := range []*tab{r.tab, phone, viewer} {
		p.seesThread(backOff, "A failed delivery")
		p.seesThread(keepIt, "Delete the flag")
		p.seesMarked(selection)
	}
	phone.sees("2 open comments")
	r.sees("2 open comments. Revise or Keep Planning sends them. Approve passes them on as notes.")
	r.photograph("threads")
	r.audit("a plan with threads")

	phone.tap("Revise")
	phone.sees("2 open comments will be sent too")
	phone.tap("Send feedback")
	comments, feedback := r.received(review)
	if diff := cmp.Diff([]string{selection + " → " + backOff, paragraph + " → " + keepIt}, comments); diff != "" {
		t.Errorf("the agent's comments (-want +got):\n%s", diff)
	}
	for _, words := range []string{"> " + selection, backOff, "> " + paragraph, "Phone reviewer: " + keepIt} {
		if !strings.Contains(feedback, words) {
			t.Errorf("the feedback lacks %q:\n%s", words, feedback)
		}
	}
	r.await(`[...document.querySelectorAll(".entry.decision blockquote")].some(q => q.innerText === %s)`, feedback)

	r.ask("exit_plan_mode", fields{"plan": strings.NewReplacer(
		"**five times** with a `30s` pause", "with growing pauses for a day", "on the day that", "a week after",
	).Replace(webhooksPlan)})
	r.await(`[...document.querySelectorAll(".thread")].some(t => t.innerText.includes("Outdated") && t.innerText.includes(%s))`, selection)
	r.seesThread(keepIt, "a week after")
	r.seesMarked("")
	r.photograph("outdated")
	if seen := viewersControls(); len(seen) > 0 {
		t.Errorf("the viewer's page held:\n%s", strings.Join(seen, "\n"))
	}

	r.click("See what changed")
	r.sees("growing pauses")
	lines := read[[]string](r.tab, `[...document.querySelectorAll("#diff .line:is(.changed, .added, .removed)")].map(line => line.innerText)`)
	if len(lines) != 2 || !strings.Contains(lines[0], "A failed delivery") || !strings.Contains(lines[1], "Delete the flag") {
		t.Errorf("the diff marks the lines %q", lines)
	}
	r.await(`[...document.querySelectorAll("#diff ins")].some(words => words.innerText.includes("week"))`)
	r.await(`[...document.querySelectorAll("#step-changes [data-change]")].map(step => step.dataset.change).join() === "changed,changed"`)
}

func TestCommentingByKeyboardAndByPointing(t *testing.T) {
	r := newRoom(t)
	review := r.review("# Tidy the logs\n\nThe disk is full.\n\n1. Find the old logs\n2. Compress them\n")
	r.sees("Comment on a step")
	r.run(`document.getElementById("comment-step").focus()`)
	r.press(kb.Tab)
	write := func(button, text string, down int) {
		t.Helper()
		for range down {
			r.press(kb.ArrowDown)
		}
		r.await(`document.activeElement.innerText === %s`, button)
		r.press(kb.Enter)
		r.typeIn(text)
		r.press(kb.Enter, chromedp.ModifierCtrl)
		r.await(`document.activeElement.id === "comment-here"`)
	}
	write("Comment on this", "Which disk?", 1)
	r.seesThread("Which disk?", "The disk is full.")
	write("Comment on step 2", "Use zstd.", 2)
	r.seesThread("On step 2", "Compress them")

	_, at := r.ends("Find", "Find")
	call(r.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: at.X, Y: at.Y})
	r.click("Comment on step 1")
	r.typeIn("How old?")
	r.click("Add comment")
	r.seesThread("How old?", "Find the old logs")

	r.click("Approve and Exit")
	want := []string{"The disk is full. → Which disk?", "Compress them → Use zstd.", "Find the old logs → How old?"}
	if got, _ := r.received(review); !cmp.Equal(got, want) {
		t.Errorf("the approval's notes are %q", got)
	}
}

func TestAHalfWrittenCommentOutlastsRevisionsAndDecisions(t *testing.T) {
	const plan = "# Tidy the logs\n\nThe disk is full.\n\n1. Find the old logs\n2. Compress them\n"
	r := newRoom(t)
	review := r.review(plan)
	r.comment(r.server.Admin, 1, "How old?")
	r.write("Your reply", "A month.")
	r.drag("disk", "full")
	r.click("Comment on the selection")
	r.typeIn("Which one?")
	r.audit("the form for a comment")
	r.press(kb.Escape)
	r.click("Approve and Exit")
	r.sees("Send or discard this comment first.")
	r.stillWaiting(review)

	next := func(text, revision string) {
		t.Helper()
		r.answerElsewhere("exit_plan_mode", fields{"approved": false})
		r.ask("exit_plan_mode", fields{"plan": text})
		r.await(`document.getElementById("plan-footer").innerText.startsWith(%s)`, revision)
	}
	next("Some words on top.\n\n"+plan, "Revision 2")
	r.await(`document.querySelector(".reply textarea").value === "A month." && unsent.hidden`)
	r.open(r.session.URL)
	r.link("live")
	r.seesMarked("disk is full")
	r.click("Add comment")
	r.seesThread("Which one?", "The disk is full.")

	r.drag("Some", "words")
	r.click("Comment on the selection")
	r.typeIn("Say more.")
	next(plan, "Revision 3")
	r.sees("Revision 3 has changed the text that this was about.")
	r.await(`document.querySelector("[data-own-unseen]")`) // commenting asked for no revision

	r.server.Admin.Do(http.MethodPost, r.path("/cancel"), fields{}, nil)
	r.await(`["A month.", "Say more."].every(text => document.getElementById("unsent-text").value.includes(text))`)
}

func TestAnApprovalDoesNotPassOnCommentsThatItsPageHasNotShown(t *testing.T) {
	r := newRoom(t)
	review := r.review(threeSteps)
	r.reopenWithoutScripts()
	r.comment(r.colleague("Reviewer"), 1, "Delete them instead.")
	r.watch.excuse("409")
	r.click("Approve and Exit")
	r.sees("The comments have changed since you read them")
	r.stillWaiting(review)
}

func TestThreadsWithoutScripts(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.reopenWithoutScripts()
	r.click("Comment on a step")
	r.fill("#comment select", "2")
	r.write("Your comment", "<b>Which</b> format?")
	r.sees("Send or clear your comment before you decide.")
	r.seesNo("Approve and Exit")
	r.click("Add comment")
	r.seesThread("<b>Which</b> format?", "Compress them")
	r.write("Your reply", "zstd")
	r.click("Reply")
	r.seesThread("zstd", "Compress them")
	r.click("Resolve")
	r.seesThread("Resolved by", "Compress them")
	r.seesNo("open comment")
	r.click("Resolved by")
	r.click("Reopen")
	r.sees("1 open comment. Revise")
}

func TestAReplyWhoseAnswerWasLostIsSentAgainHarmlessly(t *testing.T) {
	r := newRoom(t)
	r.review(threeSteps)
	r.click("Comment on a step")
	r.fill("#comment [name=step]", "2")
	r.typeIn("Is gzip enough?")
	r.click("Add comment")
	r.write("Your reply", "It is")
	r.run(`{
		const real = fetch;
		window.fetch = async (url, options) => {
			const response = await real(url, options);
			if (!String(url).includes("/thread")) return response;
			window.fetch = real;
			while (document.querySelectorAll(".thread .said").length < 2) await new Promise(requestAnimationFrame);
			throw new Error("lost");
		};
	}`)
	r.click("Reply")
	r.sees("Planroom did not answer")
	r.click("Reply")
	r.await(`document.querySelector(".thread .remark").value === ""`)
	r.open(r.session.URL)
	r.await(`document.querySelectorAll(".thread .said").length === 2`)
}

// seesMarkedBefore waits until the one marked quote is that which these words follow.
func (p *tab) seesMarkedBefore(quote, words string) {
	p.t.Helper()
	p.seesMarked(quote)
	p.await(`[...CSS.highlights.get("quoted")].every(mark => mark.endContainer.data.slice(mark.endOffset).startsWith(%s))`, words)
}

func TestACommentOnARepeatedWordMarksTheOneThatWasSelected(t *testing.T) {
	const (
		line = "Back up [the cluster](https://example.com/cluster), then **drain the cluster slowly** and delete the cluster."
		plan = "# Retire\n\n" + line + "\n\n1. Go\n"
	)
	r := newRoom(t)
	review := r.review(plan)
	r.sees("drain the cluster slowly")
	r.run(`{
		const text = document.querySelector("[data-from] strong").firstChild, at = text.data.indexOf("cluster");
		getSelection().setBaseAndExtent(text, at, text, at + "cluster".length);
	}`)
	r.click("Comment on the selection")
	r.seesMarkedBefore("cluster", " slowly")
	r.typeIn("Which one?")
	r.click("Add comment")
	r.seesThread("Which one?", "Back up")
	r.open(r.session.URL)
	r.seesMarkedBefore("cluster", " slowly")

	r.answerElsewhere("exit_plan_mode", fields{"approved": false})
	_, feedback := r.received(review)
	for _, words := range []string{"at line 3 of the plan", "**drain the ⟦cluster⟧ slowly**"} {
		if !strings.Contains(feedback, words) {
			t.Errorf("no %q in the feedback:\n%s", words, feedback)
		}
	}

	r.ask("exit_plan_mode", fields{"plan": strings.Replace(plan, line, "Label the cluster.\n"+line, 1)})
	r.seesThread("Which one?", "Label the cluster")
	r.seesMarkedBefore("cluster", " slowly")
}
