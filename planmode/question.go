package planmode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Question is what a reviewer asks the agent while a plan waits for its verdict.
// It is not a message: it opens no turn, and makes nobody an author.
type Question struct {
	// ID is unique in the session.
	ID string `json:"id"`
	Remark
	// PlanNumber and Revision name the text that was in review.
	PlanNumber int `json:"plan_number"`
	Revision   int `json:"revision"`
	// CommentID names the thread on which it was asked, unless that was in the conversation.
	CommentID string `json:"comment_id,omitempty"`
	// ExpiresAt is when it is dropped, if it still has no answer.
	ExpiresAt time.Time `json:"expires_at"`

	// These are filled in only by [State.QuestionsFor]. Thread is the thread in words,
	// and Plan the text in review, if that is a person's edit which the agent has not seen.
	Thread string `json:"thread,omitempty"`
	Plan   string `json:"plan,omitempty"`
}

// QuestionAsked says that a question waits. On a thread it follows the comment or the reply that has its text.
type QuestionAsked struct {
	Question Question `json:"question"`
	Retry    Retry    `json:"retry,omitzero"`
}

// QuestionClosed has the answer to a question, or else the reason why there is none.
type QuestionClosed struct {
	Question Question `json:"question"`
	Answer   string   `json:"answer,omitempty"`
	// Replied says that the answer is also the latest reply on the question's thread.
	Replied bool   `json:"replied,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// AskAgent puts a question in the conversation. [AddComment] and [ReplyToComment] put one on a thread.
type AskAgent struct {
	// ID, if given, makes a retry harmless.
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
}

// Needs implements [Command].
func (c AskAgent) Needs() Needs { return Needs{Keys: []string{commentKey(c.ID)}} }

func (c AskAgent) decide(d *decision) error {
	if err := cmp.Or(d.asPerson(d.State.CommentRole(), "ask the agent"), required("text", c.Text, MaxQuestion)); err != nil {
		return err
	}
	c.Text = strings.TrimSpace(c.Text)
	retry, repeated, err := d.retryOf(c.ID, "question", c.Text)
	if err != nil || repeated {
		return err
	}
	if d.hasAsked(c.Text, "") {
		return nil
	}
	return d.askAgent(c.Text, "", retry)
}

// hasAsked reports whether the actor has a question in these words waiting on a thread or, with no
// commentID, in the conversation. That is how a second tap shows when its form has no id.
func (d *decision) hasAsked(text, commentID string) bool {
	return slices.ContainsFunc(d.State.Questions, func(q Question) bool {
		return q.CommentID == commentID && q.By.ID == d.in.Actor.ID && q.Text == text
	})
}

// Askable reports whether a plan is in review, and its agent answers questions.
func (s State) Askable() bool {
	_, inReview := s.WaitingFor(CallExitPlanMode)
	return inReview && s.Can(CanAnswer)
}

func (d *decision) askAgent(text, commentID string, retry Retry) error {
	switch s := d.State; {
	case !s.Can(CanAnswer):
		return wrongState("This session's agent cannot answer questions during a review. Comment, or send the plan back with your question.")
	case !s.Askable():
		return wrongState("No plan is in review now, so your question was not asked.")
	case len(s.Questions) >= MaxWaitingQuestions:
		return Refuse(CodeTooMany, "%d questions are waiting for the agent. Ask again when it has answered one.", MaxWaitingQuestions)
	case s.Asked >= MaxReviewQuestions:
		return Refuse(CodeTooMany, "The agent has been asked %d questions in this review. Decide, or send the plan back with the rest.", MaxReviewQuestions)
	}
	if err := d.whileLent(); err != nil {
		return err
	}
	d.activity(EventQuestionAsked, "", QuestionAsked{Retry: retry, Question: Question{
		ID: fmt.Sprintf("q%d", d.State.Seq+1), Remark: Remark{Text: text, By: d.in.Actor, At: d.now()},
		PlanNumber: d.State.Plan.Number, Revision: d.State.Plan.Revision,
		CommentID: commentID, ExpiresAt: d.now().Add(AnswerWithin * time.Second),
	}})
	return nil
}

// QuestionsFor returns the questions that wait during the review with the given call, with all that it takes to answer them.
func (s State) QuestionsFor(toolCallID string) []Question {
	w, ok := s.Waiting(toolCallID)
	if !ok || w.Name != CallExitPlanMode {
		return nil
	}
	questions := slices.Clone(s.Questions)
	for i := range questions {
		q := &questions[i]
		if at := s.Plan.commentIndex(q.CommentID); at >= 0 {
			q.Thread = s.Plan.wordThread(at+1, s.Plan.Comments[at])
		}
		if w.Edited() {
			q.Plan = s.Plan.Text
		}
	}
	return questions
}

// AnswerQuestion gives the agent's answer where the question was asked, or with Error says why it has none.
// Repeating it does nothing.
type AnswerQuestion struct {
	QuestionID string `json:"-"`
	Text       string `json:"text,omitempty"`
	Error      string `json:"error,omitempty"`
}

// Needs implements [Command].
func (c AnswerQuestion) Needs() Needs { return Needs{Keys: []string{answerKey(c.QuestionID)}} }

func (c AnswerQuestion) decide(d *decision) error {
	if err := cmp.Or(d.asAgent("answer a question"), optional("text", c.Text, MaxAnswer), optional("error", c.Error, MaxReason)); err != nil {
		return err
	}
	closed := QuestionClosed{Answer: strings.TrimSpace(c.Text), Reason: strings.TrimSpace(c.Error)}
	if (closed.Answer == "") == (closed.Reason == "") {
		return invalid("Give either text, which is the answer, or error, which says why there is none.")
	}
	i := slices.IndexFunc(d.State.Questions, func(q Question) bool { return q.ID == c.QuestionID })
	switch digest, ended := d.sent(answerKey(c.QuestionID)); {
	case ended && digest == closed.digest():
		return nil
	case ended:
		return wrongState("That question no longer waits: it has an answer, or its time or its review has ended. Wait on the review's call again.")
	case i < 0:
		return Refuse(CodeNotFound, "This session has no question %.80q.", c.QuestionID)
	}
	closed.Question = d.State.Questions[i]
	if closed.Answer == "" {
		d.activity(EventQuestionDropped, "", closed)
		return nil
	}
	if closed.Replied = d.State.Plan.takesAnswer(closed); closed.Replied {
		thread, _ := d.State.Plan.Comment(closed.Question.CommentID)
		d.activity(EventCommentReplied, "", CommentChanged{CommentID: thread.ID, Text: closed.Answer, Told: d.toldOf(nil, thread)})
	}
	d.activity(EventQuestionAnswered, "", closed)
	return nil
}

// takesAnswer reports whether an answer can be a reply on its question's thread. A reply
// would reopen a resolved thread, which is not for the agent to do.
func (p *Plan) takesAnswer(closed QuestionClosed) bool {
	c, ok := p.Comment(closed.Question.CommentID)
	return ok && c.Open() && len(c.Replies) < MaxReplies && p.hasRoomFor(closed.Answer) == nil
}

func (c QuestionClosed) digest() string { return shortSum([]byte(c.Answer + "\x00" + c.Reason)) }

// dropQuestions closes those that can no longer get an answer, so that nobody is left waiting for one.
func (d *decision) dropQuestions() {
	for _, q := range d.State.Questions {
		closed := QuestionClosed{Question: q}
		switch {
		case !d.State.Can(CanAnswer):
			closed.Reason = "The agent can no longer answer questions."
		case !d.State.Askable():
			closed.Reason = "The review ended first."
		case !d.in.Now.Before(q.ExpiresAt):
			closed.Reason = fmt.Sprintf("No answer came in %d minutes.", AnswerWithin/60)
		default:
			continue
		}
		d.emit(Event{Type: TypeActivity, Name: EventQuestionDropped, Actor: Server()}, closed)
	}
}

func (f *fold) questionAsked(p QuestionAsked) error {
	f.Questions = append(slices.Clip(f.Questions), p.Question)
	f.Asked++
	f.recordRetry(p.Retry, "")
	return nil
}

func (f *fold) questionClosed(p QuestionClosed) error {
	f.Questions = without(f.Questions, func(q Question) bool { return q.ID == p.Question.ID })
	f.added.Keys[answerKey(p.Question.ID)] = p.digest()
	return nil
}
