package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"planroom/planmode"
)

// reviewAskable opens a new session whose agent answers questions, and returns the call of its review.
func (r *room) reviewAskable() string {
	r.t.Helper()
	id := r.review(webhooksPlan)
	r.declareAnswering()
	return id
}

// declareAnswering has the session's agent say that it answers questions.
func (r *room) declareAnswering() {
	r.t.Helper()
	r.declare(planmode.Setup{
		Workspace: planmode.Workspace{Folder: "/srv/code/shop"}, Can: []planmode.Ability{planmode.CanAnswer},
	})
}

// answerQuestion plays the agent's part in the oldest question.
func (r *room) answerQuestion(review string, answer fields) {
	r.t.Helper()
	var call planmode.Call
	r.agent.Do(http.MethodGet, r.path("/calls/"+review+"?wait=20&questions=true"), nil, &call)
	if len(call.Questions) == 0 {
		r.t.Fatalf("no question came, and the review is %s", call.State)
	}
	r.agent.Do(http.MethodPost, r.path("/questions/"+call.Questions[0].ID+"/answer"), answer, nil)
}

// seesOnScreen waits for a paragraph with these words to be where nothing covers it, with no scrolling.
func (p *tab) seesOnScreen(words string) {
	p.t.Helper()
	p.await(`[...document.querySelectorAll("p")].some(p => {
		const box = p.getBoundingClientRect();
		return p.textContent.includes(%s) && p.contains(document.elementFromPoint(box.left + 4, box.top + 4));
	})`, words)
}

func TestAReviewerOnAPhoneAsksAndApprovesTheSameRevision(t *testing.T) {
	r := newRoom(t)
	review := r.reviewAskable()
	_, link := r.invite("Reviewer", "approver")
	phone := r.browser.newPhone(r.proxy.URL)
	look := func(name string) {
		phone.photograph(name)
		phone.onPhone()
	}
	phone.signInByCookie(link)
	phone.open(r.session.URL)
	for _, width := range []int64{320, 360} {
		phone.setViewport(width, 740, chromedp.EmulateMobile, chromedp.EmulateTouch)
		phone.await(`new Set([...document.querySelectorAll(".verdicts > button")].filter(b => b.offsetParent).map(b => b.offsetTop)).size === 1`)
	}
	look("ask-bar")

	phone.tap("Ask")
	phone.typeIn("Why not retry for ever?")
	look("ask-sheet")
	phone.tap("Send question")
	phone.seesOnScreen("Waiting for the agent to answer Reviewer")
	look("ask-waiting")
	r.answerQuestion(review, fields{"text": "A dead endpoint would fill the queue." + strings.Repeat("\n\nEach retry holds a worker.", 30)})
	phone.seesOnScreen("A dead endpoint would fill the queue.")
	phone.seesNo("Waiting for the agent")

	// Someone who has gone back to the plan is led to the answer.
	phone.write("Question", "And after that?")
	phone.tap("Ask the agent")
	phone.turnTo("plan")
	r.answerQuestion(review, fields{"error": "The model is overloaded."})
	phone.tap("No answer: see why")
	phone.seesOnScreen("The model is overloaded.")
	look("ask-failed")

	phone.turnTo("plan")
	phone.tap("Comment on a step")
	phone.run(`document.querySelector("#comment select").value = "1"`)
	phone.write("Your comment", "Is this reversible?")
	look("ask-comment")
	phone.tap("Ask the agent")
	r.seesThread("Waiting for the agent to answer", "")
	r.answerQuestion(review, fields{"text": "Yes, with the down migration."})
	phone.tap("Read the answer")
	phone.seesOnScreen("Yes, with the down migration.")
	look("ask-thread")

	phone.tap("Approve and Exit")
	r.result(review, fields{"exited": true})
	if comments, _ := r.received(review); len(comments) != 1 || r.count("exit_plan_mode") != 1 {
		t.Errorf("the approval of revision 1 should carry the thread, and has %q", comments)
	}
}

func TestAQuestionAtADeskNeitherRevisesNorLetsARevisionSlipIn(t *testing.T) {
	r := newRoom(t)
	review := r.reviewAskable()
	r.write("Message", "Why a queue?")
	r.click("Ask this as a question")
	r.answerQuestion(review, fields{"text": "So that a slow endpoint holds up nobody."})
	r.seesOnScreen("So that a slow endpoint holds up nobody.")

	r.comment(r.colleague("Colleague"), 1, "Is this reversible?")
	r.write("Your reply", "Is it?")
	r.photograph("ask-desk")
	r.click("Ask the agent")
	r.sees("Agent asked", "Waiting for the agent to answer")
	r.audit("a question that waits")
	r.stillWaiting(review)

	r.click("Ask")
	r.write("Your question", "And the rest?")
	r.press(kb.Enter, chromedp.ModifierCtrl)
	r.sees("Waiting for the agent to answer 2 questions")
	r.answerElsewhere("exit_plan_mode", fields{"approved": false})
	r.ask("exit_plan_mode", fields{"plan": webhooksPlan + "\nMore."})
	r.sees("Revision 2 has replaced the one that you were reading.", "The review ended first.")
	r.seesNo("Waiting for the agent to answer")
}
