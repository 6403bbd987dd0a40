package planmode

import (
	"fmt"
	"slices"
	"time"
)

// Comment is a thread about a part of a plan.
type Comment struct {
	// ID is unique in the session.
	ID string `json:"id"`
	// Revision is the one that it was made on.
	Revision int `json:"revision"`
	Remark
	// About is the text that its author saw: the selection, the paragraph's
	// Markdown or the step's title, up to [MaxQuote] characters. It never changes.
	About string `json:"about"`
	// Selection says that About was selected within Source, as it was rendered.
	Selection bool     `json:"selection,omitempty"`
	Anchor    Anchor   `json:"anchor"`
	Replies   []Remark `json:"replies,omitempty"`
	// ResolvedBy is zero while the comment is open.
	ResolvedBy Actor `json:"resolved_by,omitzero"`
	// Sent says that the agent has been given all that the thread now holds.
	Sent bool `json:"sent,omitempty"`
}

// Remark is what a person or the agent said in a thread.
type Remark struct {
	Text string    `json:"text"`
	By   Actor     `json:"by"`
	At   time.Time `json:"at"`
	// Mentions are those in Text. What an agent writes has none.
	Mentions []Mention `json:"mentions,omitempty"`
}

// Anchor is where a comment stands in the present revision.
type Anchor struct {
	// StepID is the step that the comment is on, or that holds its text.
	StepID string `json:"step_id,omitempty"`
	// Source is zero for a comment on a whole step, and for an outdated one.
	Source Range `json:"source,omitzero"`
	// Quote is the selection, within Source. Occurrence counts it from 1 among its
	// repeats in the blocks that Source touches, as they are shown. Both are zero if its place is not known.
	Quote      Range `json:"quote,omitzero"`
	Occurrence int   `json:"occurrence,omitempty"`
	// Diff is set for a comment on a line of a diff, which no revision moves.
	Diff DiffLine `json:"diff,omitzero"`
	// Outdated means that the text is gone. Its step may still be there.
	Outdated bool `json:"outdated,omitempty"`
}

// Open reports whether nobody has resolved the comment.
func (c Comment) Open() bool { return c.ResolvedBy.ID == "" }

// OpenComments returns the comments that a decision would send, oldest first.
func (p *Plan) OpenComments() (open []Comment) {
	if p == nil {
		return nil
	}
	for _, c := range p.Comments {
		if c.Open() {
			open = append(open, c)
		}
	}
	return open
}

// Comment returns the comment with the given id.
func (p *Plan) Comment(id string) (Comment, bool) {
	if i := p.commentIndex(id); i >= 0 {
		return p.Comments[i], true
	}
	return Comment{}, false
}

func (p *Plan) commentIndex(id string) int {
	if p == nil {
		return -1
	}
	return slices.IndexFunc(p.Comments, func(c Comment) bool { return c.ID == id })
}

// CommentRole is the role that it takes to comment, reply or resolve: the one
// that it takes to send a plan back with feedback.
func (s State) CommentRole() Role {
	if s.RunsOn(KindRunbook) {
		return Editor
	}
	return Approver
}

// CommentAdded begins a thread.
type CommentAdded struct {
	Comment Comment `json:"comment"`
	Told    Told    `json:"told,omitzero"`
	Retry   Retry   `json:"retry,omitzero"`
}

// CommentChanged is a reply, which has Text, or the resolving or reopening of a thread.
type CommentChanged struct {
	CommentID string    `json:"comment_id"`
	Text      string    `json:"text,omitempty"`
	Mentions  []Mention `json:"mentions,omitempty"`
	Told      Told      `json:"told,omitzero"`
	Retry     Retry     `json:"retry,omitzero"`
}

// Retry tells a repeat of a command from another command under its id.
type Retry struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
}

// CommentsMoved follows a new revision, and says where each open comment stands in it.
type CommentsMoved struct {
	Revision int `json:"revision"`
	// Anchors are by the comment's id.
	Anchors map[string]Anchor `json:"anchors"`
}

func (f *fold) commentAdded(p CommentAdded) error {
	if f.Plan == nil {
		return fmt.Errorf("event %d: there is no plan to comment on", f.Seq)
	}
	f.Plan = f.Plan.clone()
	f.Plan.Comments, f.Plan.Commented = append(f.Plan.Comments, p.Comment), f.Seq
	f.recordRetry(p.Retry, p.Comment.ID)
	f.pinged(p.Comment.ID, p.Told)
	return nil
}

func (f *fold) commentChanged(p CommentChanged) error {
	i := f.Plan.commentIndex(p.CommentID)
	if i < 0 {
		return fmt.Errorf("event %d: the plan has no comment %q", f.Seq, p.CommentID)
	}
	f.Plan = f.Plan.clone()
	f.Plan.Commented = f.Seq
	c := &f.Plan.Comments[i]
	switch f.event.Name {
	case EventCommentResolved:
		c.ResolvedBy = f.event.Actor
	case EventCommentReopened:
		c.ResolvedBy, c.Sent = Actor{}, false
	default:
		c.Replies = append(slices.Clip(c.Replies), Remark{Text: p.Text, By: f.event.Actor, At: f.event.At, Mentions: p.Mentions})
		c.ResolvedBy, c.Sent = Actor{}, false
		f.pinged(p.CommentID, p.Told)
	}
	f.recordRetry(p.Retry, p.CommentID)
	return nil
}

func (f *fold) recordRetry(r Retry, commentID string) {
	if r.ID != "" {
		f.added.Keys[commentKey(r.ID)] = r.Digest + " " + commentID
	}
}

// commentsMoved leaves the resolved comments behind with their revision.
func (f *fold) commentsMoved(p CommentsMoved) error {
	if f.Plan == nil {
		return fmt.Errorf("event %d: there is no plan for comments to move to", f.Seq)
	}
	var kept []Comment
	for _, c := range f.Plan.Comments {
		if anchor, ok := p.Anchors[c.ID]; ok {
			c.Anchor = anchor
			kept = append(kept, c)
		}
	}
	f.Plan = f.Plan.clone()
	f.Plan.Comments = kept
	return nil
}

// commentsSent marks the comments that a call's result has carried to the agent.
func (f *fold) commentsSent(result *Result) {
	if result == nil {
		return
	}
	for _, c := range result.Comments {
		if i := f.Plan.commentIndex(c.ID); i >= 0 {
			f.Plan = f.Plan.clone()
			f.Plan.Comments[i].Sent = true
		}
	}
}
