package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"planroom/internal/agent/client"
	"planroom/planmode"
)

// ErrOvertaken says that the conversation moved on while a call waited.
var ErrOvertaken = errors.New("the question was settled at the terminal")

// card is a call that may be waiting on the page. The hook that waits for it
// holds a lock on a file of the same name, so others can tell when it has died.
type card struct {
	ID   string            `json:"id"`
	Name planmode.CallName `json:"name"`
	// Use is set if the terminal is showing a dialog for the same question.
	Use   string `json:"use,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Redrafted says that the model's draft is no longer the text of this review.
	Redrafted bool `json:"redrafted,omitempty"`
}

// ask makes a call and waits for it to close, with the state unlocked meanwhile.
// A review is also returned while it is pending, if a reviewer has a question.
func (c *Conversation) ask(ctx context.Context, name planmode.CallName, arguments any) (call planmode.Call, err error) {
	mine := card{ID: c.newID(), Name: name, Agent: c.Event.AgentID}
	if c.Event.Kind == Permission && c.agent.AwaitDialog != nil {
		mine.Use = c.Event.Use
	}
	c.Cards = append(c.Cards, mine)
	unmark, err := c.markWait(mine)
	if err != nil {
		return call, err
	}
	defer unmark()
	err = c.retryUntilDeadline(ctx, func(ctx context.Context) (err error) {
		call, err = c.session().Open(ctx, name, mine.ID, arguments)
		return err
	})
	switch {
	case err != nil:
		return call, err
	case call.State != planmode.CallPending:
		c.drop(mine.ID)
		return call, nil
	}
	return c.await(ctx, mine, func(ctx context.Context, session client.Session) (planmode.Call, error) {
		return session.AwaitQuestions(ctx, mine.ID)
	})
}

// markWait shows other processes that this hook waits for a card, and starts the card's watcher.
func (c *Conversation) markWait(mine card) (unmark func(), err error) {
	alive := flock.New(c.folder.Path(mine.ID))
	if err := alive.Lock(); err != nil {
		return nil, fmt.Errorf("mark the wait: %w", err)
	}
	unmark = func() { _, _ = alive.Close(), os.Remove(alive.Path()) } // a missing file reads as a dead hook
	if err := c.folder.Save(&c.state); err != nil {
		unmark()
		return nil, err
	}
	// The watcher starts first, so that there is no moment at which a kill would leave the card up.
	if err := c.hook.Detach(alive.Path()); err != nil {
		fmt.Fprintf(c.hook.Progress, "If this hook is killed, its question stays up until the next one runs: %v\n", err)
	}
	return unmark, nil
}

// await runs wait with the state unlocked, and with a client that outlasts any outage.
func (c *Conversation) await(ctx context.Context, mine card, wait func(context.Context, client.Session) (planmode.Call, error)) (planmode.Call, error) {
	api, err := c.hook.Dial(ctx, c.Server)
	if err != nil {
		return planmode.Call{}, err
	}
	session := api.Session(c.Session)
	waiting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if id, transcript, offset := c.toolUseID(mine.Use), c.Event.Transcript, c.Read; id != "" {
		go func() {
			if c.agent.AwaitDialog(waiting, transcript, offset, id) {
				stop(ErrOvertaken)
			}
		}()
	}
	fmt.Fprintf(c.hook.Progress, "Waiting for a decision at %s\n", c.URL)
	if err := c.release(); err != nil {
		return planmode.Call{}, err
	}
	call, err := wait(waiting, session)

	ctx = context.WithoutCancel(ctx) // Esc is a reason to tidy up, not to skip it
	if !c.folder.HasState() {
		return call, ErrOvertaken
	}
	if err := c.acquire(ctx); err != nil {
		return call, err
	}
	switch {
	case !slices.Contains(c.Cards, mine):
		return call, ErrOvertaken
	case err != nil:
		// If this fails too, the card stays on the list for the watcher.
		_ = c.tryOnce(ctx, func(ctx context.Context) error { return c.closeCard(ctx, mine, nil) })
	case call.State != planmode.CallPending:
		c.drop(mine.ID)
	}
	return call, err
}

func (c *Conversation) toolUseID(use string) string {
	for _, t := range slices.Backward(c.Tools) {
		if t.Use == use {
			return t.ID
		}
	}
	return ""
}

func (c *Conversation) drop(id string) {
	c.Cards = slices.DeleteFunc(c.Cards, func(k card) bool { return k.ID == id })
}

// outdated reports whether nobody is left to hear a card's answer.
func (c *Conversation) outdated(k card) bool {
	if k.ID == c.Aside.Card {
		return false
	}
	switch c.Event.Kind {
	case SessionEnd:
		return true
	case Prompt, Stop, BrokenOff:
		if k.Agent == "" {
			return true
		}
	}
	probe := probeOf(c.folder.Path(k.ID))
	defer func() { _ = probe.Close() }()
	dead, err := probe.TryRLock()
	return dead || err != nil
}

// probeOf returns a card's lock, for reading, so that two probes do not take each other for its hook.
func probeOf(path string) *flock.Flock { return flock.New(path, flock.SetFlag(os.O_RDONLY)) }

func (c *Conversation) closeCards(ctx context.Context, chosen func(card) bool) error {
	for _, k := range slices.Clone(c.Cards) {
		if chosen(k) {
			if err := c.closeCard(ctx, k, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// closeCard takes a card down, with the terminal's answer if that is known.
func (c *Conversation) closeCard(ctx context.Context, k card, approved *bool) (err error) {
	var call planmode.Call
	if k.Use == "" || c.Event.Kind == SessionEnd {
		call, err = c.session().Withdraw(ctx, k.ID)
	} else {
		call, err = c.session().ReportExternal(ctx, planmode.ReportExternal{ToolCallID: k.ID, Approved: approved})
	}
	if err != nil && planmode.CodeOf(err) != planmode.CodeNoSuchCall {
		return err
	}
	// An answer that came too late for its hook grants nothing, but is still worth reading.
	if call.Result != nil && call.Result.Feedback != "" {
		c.Note("A reviewer wrote:\n" + call.Result.Feedback)
	}
	c.drop(k.ID)
	_ = os.Remove(c.folder.Path(k.ID)) // its hook may have done so
	return nil
}
