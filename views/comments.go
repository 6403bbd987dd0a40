package views

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/a-h/templ"

	"planroom/internal/markdown"
	"planroom/planmode"
)

// Thread is a comment, and where it stands in the present revision.
type Thread struct {
	planmode.Comment
	// Step is the step that it is on or in. Its Number is zero if there is none.
	Step planmode.Step
	// Beside is set on the page of changed files.
	Beside *Files
	// Placed says that it stands under the line of a diff that it is on.
	Placed bool
}

// newThread finds a comment's step in its plan.
func newThread(plan *planmode.Plan, c planmode.Comment) Thread {
	t := Thread{Comment: c}
	if i := slices.IndexFunc(plan.Steps, func(s planmode.Step) bool { return s.ID == c.Anchor.StepID }); i >= 0 {
		t.Step = plan.Steps[i]
	}
	return t
}

func (t Thread) id() string { return threadID(t.Comment) }

func threadID(c planmode.Comment) string { return "thread-" + c.ID }

func (t Thread) onText() bool { return t.Anchor.Source != planmode.Range{} }

// quoted reports whether the thread repeats its text, which being under it does not make plain.
func (t Thread) quoted() bool { return t.Selection || t.Anchor.Outdated }

// replyPath has the thread as its fragment, which a redirect keeps.
func (t Thread) replyPath(v Session) string {
	if t.Beside != nil {
		return t.Beside.formPath("thread") + "#" + t.id()
	}
	return v.path() + "/thread#" + t.id()
}

// diffPath leads to the thread in the diff that it was begun on, unless that is the page at hand.
func (t Thread) diffPath(v Session) string {
	if t.Beside != nil && t.Beside.owns(t.Comment) {
		return ""
	}
	return filesPath(v.State.ID, v.State.Plan.Number, t.Anchor.Diff.StepID, 0) + "#" + t.id()
}

// shortLine names a line by its file's base name, for where there is little room.
func shortLine(line planmode.DiffLine) string {
	return fmt.Sprintf("%s:%d", Clip(path.Base(line.Path), 60), line.Line)
}

// subject says in a few words what the thread is on.
func (t Thread) subject() string {
	switch {
	case !t.Open():
		return "Resolved by " + t.ResolvedBy.Name + ": " + Clip(t.Text, 80)
	case t.Placed && t.Anchor.Diff.Deleted:
		return fmt.Sprintf("On deleted line %d", t.Anchor.Diff.Line)
	case t.Placed:
		return fmt.Sprintf("On line %d", t.Anchor.Diff.Line)
	case t.OnLine():
		return "On " + shortLine(t.Anchor.Diff)
	case t.Anchor.Outdated:
		return fmt.Sprintf("On text of revision %d", t.Revision)
	case t.Selection:
		return "On the marked text"
	case t.onText():
		return "On the text above"
	}
	return fmt.Sprintf("On step %d", t.Step.Number)
}

// block returns the index of the block that the thread goes under: the last of
// its text, or else the first of its step. It returns -1 if there is neither.
func (t Thread) block(blocks []markdown.Span) int {
	within := func(r planmode.Range) func(markdown.Span) bool {
		return func(b markdown.Span) bool { return b.From < r.End && r.Start < b.To }
	}
	for i, b := range slices.Backward(blocks) {
		if within(t.Anchor.Source)(b) {
			return i
		}
	}
	return slices.IndexFunc(blocks, within(t.Step.Source))
}

// placedThread is a thread, and the start of the block that it goes under, or loose.
type placedThread struct {
	Thread
	under int
}

// loose is the place of a thread that has none in the text. It follows the text.
const loose = -1

func (v Session) place(comments []planmode.Comment) []placedThread {
	if len(comments) == 0 {
		return nil
	}
	blocks := markdown.Blocks(v.State.Plan.Text)
	placed := make([]placedThread, len(comments))
	for i, c := range comments {
		placed[i] = placedThread{newThread(v.State.Plan, c), loose}
		if b := placed[i].block(blocks); b >= 0 {
			placed[i].under = blocks[b].From
		}
	}
	return placed
}

// discussedText is the plan's text with every thread in its place.
func discussedText(v Session) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		drawn := map[int]string{}
		for _, t := range v.place(v.State.Plan.Comments) {
			var html strings.Builder
			if err := thread(v, t.Thread).Render(ctx, &html); err != nil {
				return err
			}
			drawn[t.under] += html.String()
		}
		text := reading(v.State.ID, v.State.Plan, v.runbook(), func(from, _ int) string { return drawn[from] })
		return templ.Join(text, templ.Raw(`<div id="loose">`+drawn[loose]+`</div>`)).Render(ctx, w)
	})
}

func (v Session) canComment() bool {
	return v.State.Plan.Unfinished() && v.canCommentOnLines()
}

// canCommentOnLines outlasts canComment, since a redo carries a diff's comments even after the last step.
func (v Session) canCommentOnLines() bool {
	return v.State.Discussable() && !v.State.Archived && v.Role.Includes(v.State.CommentRole())
}

// stepOption names a step in a list, which can hold no markup to show unseen
// characters with. They are left out: the plan's text shows them.
func stepOption(s planmode.Step) string {
	title := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Cc) {
			return -1
		}
		return r
	}, markdown.Title("# "+s.Title))
	return fmt.Sprintf("Step %d: %s", s.Number, Clip(title, 70))
}

func openComments(n int) string {
	if n == 1 {
		return "1 open comment"
	}
	return fmt.Sprintf("%d open comments", n)
}

// commentFate says what each decision on the call does with the open comments.
func (c Call) commentFate() string {
	them, notes := "them", "notes"
	if len(c.Comments) == 1 {
		them, notes = "it", "a note"
	}
	var withStep int
	for _, comment := range c.Comments {
		if comment.OnLine() && !comment.Sent {
			withStep++
		}
	}
	switch {
	case c.Rewrite != "":
		return "Runbook reads no comments: only a change to the text changes what runs."
	case c.Name == planmode.CallNextStep && withStep == len(c.Comments):
		return fmt.Sprintf("Starting a step, Retry or Revise remaining plan sends %s to the agent.", them)
	case c.Name == planmode.CallNextStep && withStep > 0:
		return fmt.Sprintf("Revise remaining plan sends them to the agent. Starting a step sends only the %d unsent on changed files.", withStep)
	case c.Name == planmode.CallNextStep:
		return fmt.Sprintf("Revise remaining plan sends %s to the agent.", them)
	}
	return fmt.Sprintf("Revise or Keep Planning sends %s. Approve passes %[1]s on as %s.", them, notes)
}

// glimpse quotes enough of a comment's text to recall it, without its commonest marks.
// A line of code is better recalled by its place.
func glimpse(c planmode.Comment) string {
	if c.OnLine() {
		return shortLine(c.Anchor.Diff)
	}
	about := c.About
	if !c.Selection {
		about = strings.NewReplacer("`", "", "**", "").Replace(about)
	}
	return "“" + Clip(about, 60) + "”"
}

// commentEntry is the conversation's line for an event of a thread.
func commentEntry(e planmode.Event) Entry {
	switch e.Name {
	case planmode.EventCommentAdded:
		c := payload[planmode.CommentAdded](e).Comment
		if e.Actor.Kind == planmode.System {
			return newEntry(e, entryAsk, "carried over a comment by "+c.By.Name+" on "+glimpse(c), c.Text)
		}
		return newEntry(e, entryAsk, "commented on "+glimpse(c), c.Text)
	case planmode.EventCommentReplied:
		return newEntry(e, entryAsk, "replied to a comment", payload[planmode.CommentChanged](e).Text)
	case planmode.EventCommentResolved:
		return newEntry(e, entryAsk, "resolved a comment", "")
	}
	return newEntry(e, entryAsk, "reopened a comment", "")
}
