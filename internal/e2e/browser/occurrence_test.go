package browser

import (
	"strings"
	"testing"
)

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
