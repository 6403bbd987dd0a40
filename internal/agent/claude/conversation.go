package claude

import (
	"context"
	"errors"

	"github.com/gofrs/flock"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/terminal"
	"planroom/internal/wire"
	"planroom/planmode"
)

// conversation is one of Claude Code's sessions, during one event.
type conversation struct {
	state
	hook   *Hook
	in     input
	folder terminal.Folder
	// lock is nil while the state is not this process's to change.
	lock *flock.Flock
	link terminal.Link
	// notice is for the person at the terminal, whatever the reply.
	notice string
}

func (h *Hook) conversation(folder terminal.Folder) *conversation {
	return &conversation{hook: h, folder: folder, link: terminal.Link{Dial: h.Dial, Patience: h.Patience}}
}

// locked runs work on the stored state, and saves that even if work fails.
func (c *conversation) locked(ctx context.Context, work func() error) error {
	if err := c.acquire(ctx); err != nil {
		return err
	}
	err := work()
	return errors.Join(err, c.release())
}

func (c *conversation) acquire(ctx context.Context) error {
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

func (c *conversation) release() error {
	lock := c.lock
	if lock == nil {
		return nil
	}
	c.lock = nil
	return errors.Join(c.folder.Save(&c.state), lock.Close())
}

func (c *conversation) session() client.Session { return c.link.Client.Session(c.Session) }

// retryUntilDeadline and tryOnce are those of [terminal.Link], for the conversation's session.
func (c *conversation) retryUntilDeadline(ctx context.Context, requests func(context.Context) error) error {
	return c.forgetIfGone(c.link.RetryUntilDeadline(ctx, &c.Contact, requests))
}

func (c *conversation) tryOnce(ctx context.Context, requests func(context.Context) error) error {
	return c.forgetIfGone(c.link.TryOnce(ctx, &c.Contact, requests))
}

func (c *conversation) forgetIfGone(err error) error {
	if planmode.CodeOf(err) != planmode.CodeNotFound || c.Session == "" {
		return err
	}
	c.forget()
	return errGone
}

var errGone = errors.New("the session was deleted, or belongs to an earlier login; the next plan starts a new one")

// forget lets go of a session that is out of reach for good. Its approval goes with it.
func (c *conversation) forget() {
	c.hook.Steps.Forget(c.Session)
	next := state{Phase: c.Phase, Workspace: c.Workspace, Draft: c.Draft, Read: c.Read}
	if c.Phase.reviewed() {
		next.Phase = halted
	}
	next.Unsent.Planning = c.Phase == planning
	c.state = next
}

// inspect brings the server up to date, and returns the session as it then stands.
func (c *conversation) inspect(ctx context.Context) (wire.Session, error) {
	if err := c.catchUp(ctx); err != nil {
		return wire.Session{}, err
	}
	s, err := c.session().Get(ctx)
	if err == nil {
		c.followPage(s)
	}
	return s, err
}

// followPage takes in what people have decided on the page.
func (c *conversation) followPage(s wire.Session) {
	switch {
	case c.Phase == planning && !s.PlanMode && s.Turn.Cancelled:
		c.enter(halted)
	case c.Phase == planning && !s.PlanMode:
		// An approval came after its hook had gone, so the team will be asked again.
		c.Unsent.Planning = true
	case !c.Phase.reviewed():
	case s.PlanMode:
		c.enter(revising)
	case s.Plan == nil || s.Plan.Status == planmode.PlanCancelled:
		c.enter(halted)
	}
}

// observe follows Claude Code into and out of Plan Mode.
func (c *conversation) observe() {
	in := c.in
	switch {
	case c.Phase == halted && !in.byPerson():
	case in.Tool == toolExitPlan && in.Event == eventAfterTool:
	case in.Tool == toolExitPlan && c.Phase.reviewed() && (in.AgentID != "" || in.Mode != modePlan):
		// This is no planning, or the next tool would pass for a person leaving Plan Mode, and lift the gate.
	case c.Phase == approved && in.works():
		c.enter(running)
	case c.Phase == approved && in.Event != eventPrompt:
	case c.Phase != planning && in.plans():
		c.beginPlanning()
	case c.Phase == planning && in.works():
		c.decidedInTerminal(c.Draft, nil)
	}
}

func (c *conversation) beginPlanning() {
	if c.Phase == halted {
		c.note(prompt.Cancelled)
	}
	if kept := c.folder.TakePrompt(); c.Session == "" && c.in.Event != eventPrompt {
		c.queuePrompt(kept)
	}
	if c.Session == "" {
		c.Read = sizeOf(c.in.Transcript) // what was said before planning stays here
	}
	c.enter(planning)
	c.Draft, c.Approved = draft{}, ""
	c.Unsent.Planning, c.Unsent.Left = true, false
}
