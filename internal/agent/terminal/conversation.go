package terminal

import (
	"cmp"
	"context"
	"errors"

	"github.com/gofrs/flock"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Conversation is one of an agent's own sessions, during one event.
type Conversation struct {
	state
	Event  Event
	hook   *Hook
	agent  Agent
	folder Folder
	// lock is nil while the state is not this process's to change.
	lock *flock.Flock
	link Link
	// notice is for the person at the terminal, whatever the reply.
	notice string
	// beganPlanning says that this event is the first of a spell of planning.
	beganPlanning bool
}

func (h *Hook) conversation(folder Folder) *Conversation {
	return &Conversation{hook: h, agent: h.Agent, folder: folder, link: Link{Dial: h.Dial, Patience: h.Patience}}
}

// locked runs work on the stored state, and saves that even if work fails.
func (c *Conversation) locked(ctx context.Context, work func() error) error {
	if err := c.acquire(ctx); err != nil {
		return err
	}
	err := work()
	return errors.Join(err, c.release())
}

func (c *Conversation) acquire(ctx context.Context) error {
	lock, err := c.folder.Lock(ctx)
	if err != nil {
		return err
	}
	if c.state, err = loadState(c.folder); err != nil {
		return errors.Join(err, lock.Close())
	}
	c.lock = lock
	return nil
}

func (c *Conversation) release() error {
	lock := c.lock
	if lock == nil {
		return nil
	}
	c.lock = nil
	return errors.Join(c.folder.Save(&c.state), lock.Close())
}

func (c *Conversation) newID() string { return client.NewID(c.agent.Command) }

func (c *Conversation) session() client.Session { return c.link.Client.Session(c.Session) }

// retryUntilDeadline and tryOnce are those of [Link], for the conversation's session.
func (c *Conversation) retryUntilDeadline(ctx context.Context, requests func(context.Context) error) error {
	return c.forgetIfGone(c.link.RetryUntilDeadline(ctx, &c.Contact, requests))
}

func (c *Conversation) tryOnce(ctx context.Context, requests func(context.Context) error) error {
	return c.forgetIfGone(c.link.TryOnce(ctx, &c.Contact, requests))
}

func (c *Conversation) forgetIfGone(err error) error {
	if planmode.CodeOf(err) != planmode.CodeNotFound || c.Session == "" {
		return err
	}
	c.forget()
	return errGone
}

var errGone = errors.New("the session was deleted, or belongs to an earlier login; the next plan starts a new one")

// forget lets go of a session that is out of reach for good. Its approval goes with it.
func (c *Conversation) forget() {
	c.hook.Steps.Forget(c.Session)
	next := state{Phase: c.Phase, Workspace: c.Workspace, Draft: c.Draft, Read: c.Read}
	if c.Phase.Reviewed() {
		next.Phase = Halted
	}
	next.Unsent.Planning = c.Phase == Planning
	c.state = next
}

// inspect brings the server up to date, and returns the session as it then stands.
func (c *Conversation) inspect(ctx context.Context) (wire.Session, error) {
	if err := c.catchUp(ctx); err != nil {
		return wire.Session{}, err
	}
	s, err := c.session().Get(ctx)
	if err == nil {
		c.followPage(s)
	}
	return s, err
}

// inspectOnce takes in what people have decided on the page, for a reply that can do without it if the server is away.
func (c *Conversation) inspectOnce(ctx context.Context) {
	_ = c.tryOnce(ctx, func(ctx context.Context) error {
		_, err := c.inspect(ctx)
		return err
	})
}

// followPage takes in what people have decided on the page.
func (c *Conversation) followPage(s wire.Session) {
	switch {
	case c.Phase == Planning && !s.PlanMode && s.Turn.Cancelled:
		c.enter(Halted)
	case c.Answering() && !s.Turn.Cancelled:
		// Any verdict is for the hook that takes up the wait.
	case c.Phase == Planning && !s.PlanMode:
		// An approval came after its hook had gone, so the team will be asked again.
		c.Unsent.Planning = true
	case !c.Phase.Reviewed():
	case s.PlanMode:
		c.enter(Revising)
	case s.Plan == nil || s.Plan.Status == planmode.PlanCancelled:
		c.enter(Halted)
	case c.Phase == Revising && s.Plan.Status == planmode.PlanRunning:
		// A revision was approved after its hook had gone.
		c.enter(Running)
	}
}

// FollowMode follows the agent into and out of Plan Mode.
func (c *Conversation) FollowMode() {
	e := c.Event
	switch {
	case c.Phase == Halted && !e.ByPerson():
	case c.Phase == Approved && e.works():
		c.LeavePlanMode(c.Draft.Plan)
	case c.Phase == Approved && e.Kind != Prompt:
	case c.Phase != Planning && e.Mode == PlanMode:
		c.BeginPlanning()
	case c.Phase == Planning && e.works():
		c.decidedInTerminal(c.Draft, nil)
	}
}

// BeginPlanning starts on a plan, or on its next revision.
func (c *Conversation) BeginPlanning() {
	if c.Phase == Approved {
		c.Notes = "" // they tell of an approval that ends here
	}
	if c.Phase != Revising {
		c.Unread = ""
	}
	if c.Phase == Halted {
		c.Note(prompt.Cancelled)
	}
	if kept := c.folder.TakePrompt(); c.Session == "" && c.Event.Kind != Prompt {
		c.queuePrompt(kept)
	}
	if c.Session == "" {
		c.Read = sizeOf(c.Event.Transcript) // what was said before planning stays here
	}
	// An event's folder may follow the model's cd, so the first one is kept.
	c.Workspace = cmp.Or(c.Workspace, c.workspace())
	c.enter(Planning)
	c.Draft, c.Approved = Draft{}, ""
	c.Unsent.Planning, c.Unsent.Left, c.beganPlanning = true, false, true
}
