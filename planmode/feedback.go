package planmode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// withComments adds the open comments to the result of a decision. They are in
// its feedback too, so that an agent which knows nothing of comments has them.
func (d *decision) withComments(result Result) Result {
	heading := "Open comments on the plan, each under the text that it is about:"
	if isTrue(result.Exited) {
		heading = "The plan was approved with these comments open. They are notes to bear in mind, and add no steps:"
	}
	result.Comments = d.State.Plan.OpenComments()
	return d.State.Plan.wordComments(result, heading)
}

// wordComments adds a result's comments to its feedback, under a heading.
func (p *Plan) wordComments(result Result, heading string) Result {
	if result.Comments == nil {
		return result
	}
	parts := []string{heading}
	if result.Feedback != "" {
		parts = []string{result.Feedback, heading}
	}
	for i, c := range result.Comments {
		parts = append(parts, p.wordThread(i+1, c))
	}
	result.Feedback = strings.Join(parts, "\n\n")
	return result
}

// wordThread words a thread for an agent. Only its first line starts at the margin,
// so nothing that a person wrote can pass for another comment or speaker.
func (p *Plan) wordThread(number int, c Comment) string {
	head := fmt.Sprintf("Comment %d", number)
	if step, ok := p.find(func(s *Step) bool { return s.ID == c.Anchor.StepID }); ok {
		head += fmt.Sprintf(", on step %d", step.Number)
	}
	if c.OnLine() {
		head += ", at " + c.Anchor.Diff.String()
	}
	if c.Anchor.Source != (Range{}) {
		head += fmt.Sprintf(", at line %d of the plan", p.lineOf(cmp.Or(c.Anchor.Quote, c.Anchor.Source.trimmed(p.Text))))
	}
	if c.Anchor.Outdated {
		head += fmt.Sprintf(" (outdated: this text of revision %d has since changed)", c.Revision)
	}
	if c.Sent {
		head += " (sent before, and not yet resolved)"
	}
	lines := []string{head + ":", "  > " + continued(c.About, "  > ")}
	if line := p.markedLine(c.Anchor.Quote); line != "" {
		lines = append(lines, "  (selected here: "+continued(line, "    ")+")")
	}
	for _, remark := range append([]Remark{c.Remark}, c.Replies...) {
		lines = append(lines, "  "+oneLine(remark.By.Name)+": "+continued(remark.Text, "    "))
	}
	return strings.Join(lines, "\n")
}

// lineOf returns the number of the line on which a range begins.
func (p *Plan) lineOf(r Range) int { return 1 + strings.Count(p.Text[:r.Start], "\n") }

// markedReach is how many characters of its line are given on each side of a selection, and of the selection at each end.
const markedReach = 60

// markedLine returns a selection between ⟦ and ⟧ in its line, which tells it from its repeats.
// It returns "" if there is no selection, or the line has nothing else.
func (p *Plan) markedLine(quote Range) string {
	line := quote.toLineEnds(p.Text, Range{0, len(p.Text)})
	before, words, after := []rune(p.Text[line.Start:quote.Start]), []rune(quote.of(p.Text)), []rune(p.Text[quote.End:line.End])
	if len(words) == 0 || blank(string(before)+string(after)) {
		return ""
	}
	if len(before) > markedReach {
		before = append([]rune("…"), before[len(before)-markedReach:]...)
	}
	if len(words) > 2*markedReach {
		words = slices.Concat(words[:markedReach], []rune("…"), words[len(words)-markedReach:])
	}
	if len(after) > markedReach {
		after = append(after[:markedReach], '…')
	}
	return strings.TrimSpace(string(before) + "⟦" + string(words) + "⟧" + string(after))
}

// continued puts a prefix before every line but the first.
func continued(text, prefix string) string {
	return strings.NewReplacer("\r\n", "\n"+prefix, "\r", "\n"+prefix, "\n", "\n"+prefix).Replace(text)
}

// checkCommentsSeen keeps an approval from passing on notes that its sender has
// not read. A second approver vouches for the notes too, so must say what they saw.
func (d *decision) checkCommentsSeen(r Response) error {
	plan := d.State.Plan
	switch {
	case r.CommentsSeen != nil && *r.CommentsSeen < plan.Commented:
		return wrongState("The comments have changed since you read them, so the plan was not approved. Read them, and decide again.")
	case r.CommentsSeen == nil && d.State.SecondApprover && plan.OpenComments() != nil:
		return wrongState("Open comments go to the agent with an approval. Read them, and give %d as comments_seen.", plan.Commented)
	}
	return nil
}
