package terminal

import (
	"context"
	"slices"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/wire"
	"planroom/planmode"
)

// aside is a review that stays up with no hook waiting for it, while the model answers a
// reviewer's question. A hook can speak to the model only by ending, so the one that hears the
// question leaves this behind, and a later one takes up the wait for the same call.
// Until then the phase stays as it was, whatever the verdict, and so does the gate.
type aside struct {
	Card     string `json:"card"`
	Question string `json:"question"`
	// Answered says that the model has had its say, and Answer is what it said.
	Answered bool   `json:"answered,omitempty"`
	Answer   string `json:"answer,omitempty"`
	// Reminders counts the times that the model was told what it has yet to do.
	Reminders int `json:"reminders,omitempty"`

	// The card's watcher gives the model up at Until, or when the transcript after Offset shows its turn to be over.
	Until      time.Time `json:"until"`
	Transcript string    `json:"transcript"`
	Offset     int64     `json:"offset"`
}

// maxReminders bounds [Conversation.Remind] for one question, well within any [Agent.BlockCap].
const maxReminders = 3

// Answering reports whether a review is set aside for a question.
func (s *state) Answering() bool { return s.Aside.Card != "" }

// Remind reports whether the model may be told once more what the review that is set aside waits for.
func (s *state) Remind() bool {
	s.Aside.Reminders++
	return s.Aside.Reminders <= maxReminders
}

// setAside leaves a review waiting, and returns its first question in words for the model.
func (c *Conversation) setAside(review planmode.Call) string {
	q := review.Questions[0]
	c.Aside = aside{
		Card: review.ToolCallID, Question: q.ID,
		Until: time.Now().Add(planmode.AnswerWithin * time.Second), Transcript: c.Event.Transcript, Offset: sizeOf(c.Event.Transcript),
	}
	return prompt.Paragraphs(prompt.Question(q), sayHowToAnswer)
}

// GiveAnswer sends the model's answer, after what it did on the way to it. Without a text, the reviewer
// is told that none came. If the server is away, the answer goes when the wait is taken up.
func (c *Conversation) GiveAnswer(ctx context.Context, text string) {
	c.Aside.Answered, c.Aside.Answer, c.Aside.Reminders = true, text, 0
	var now wire.Session
	err := c.tryOnce(ctx, func(ctx context.Context) (err error) {
		if now, err = c.inspect(ctx); err != nil {
			return err
		}
		return c.post(ctx, slices.Concat(c.remarks(), c.closeOpenTools())...)
	})
	if err != nil || !c.Answering() {
		return
	}
	// Reviewers see what its commands changed before they read its answer. Failing that, the first step lists it.
	_ = c.withTracker(ctx, func(t *step.Tracker, s step.Session) error { return t.Observe(ctx, s, now) })
	_ = c.tryOnce(ctx, func(ctx context.Context) error { return c.Aside.send(ctx, c.session()) })
}

// send gives the reviewer the model's answer, or says that there was none. Sending it twice does no harm.
func (a aside) send(ctx context.Context, to client.Session) error {
	if a.Answer == "" {
		return to.Decline(ctx, a.Question, "The agent gave no answer.")
	}
	return to.Answer(ctx, a.Question, a.Answer)
}

// resume takes up the wait for the review that was set aside. The verdict is on the text that
// was submitted, so a draft that the model has changed since is not put before anyone.
func (c *Conversation) resume(ctx context.Context, plan Draft) (planmode.Call, error) {
	// A Cancel may have followed an approval, which the review's call would not show.
	c.inspectOnce(ctx)
	left := c.Aside
	i := slices.IndexFunc(c.Cards, func(k card) bool { return k.ID == left.Card })
	switch {
	case c.Phase == Halted:
		return planmode.Call{}, nil
	case i < 0:
		return planmode.Call{}, errGone
	case plan.Plan != c.Draft.Plan:
		c.Draft, c.Cards[i].Redrafted = plan, true
		c.Note(sayRedraftIgnored)
	}
	c.Aside, c.Blocks = aside{}, 0
	mine := c.Cards[i]
	unmark, err := c.markWait(mine)
	if err != nil {
		return planmode.Call{}, err
	}
	defer unmark()
	return c.await(ctx, mine, func(ctx context.Context, session client.Session) (planmode.Call, error) {
		if err := left.send(ctx, session); err != nil {
			return planmode.Call{}, err
		}
		return session.AwaitQuestions(ctx, mine.ID)
	})
}

// GiveUpReview takes down the review that is set aside, since no hook will wait for it again, and tells the page why.
func (c *Conversation) GiveUpReview(ctx context.Context) error {
	left := c.Aside
	c.Aside = aside{}
	why := c.agent.showGivenUp()
	c.Show(why)
	return c.tryOnce(ctx, func(ctx context.Context) error {
		if err := left.send(ctx, c.session()); err != nil {
			return err
		}
		if err := c.closeCards(ctx, func(k card) bool { return k.ID == left.Card }); err != nil {
			return err
		}
		return c.post(ctx, turnEnded(why))
	})
}

// abandoned reports whether the model's turn has ended with no event, as far as anyone can tell.
func (a aside) abandoned(agent Agent) bool {
	return time.Now().After(a.Until) || agent.TurnOver(a.Transcript, a.Offset)
}
