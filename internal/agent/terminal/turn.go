package terminal

import (
	"cmp"
	"context"
	"slices"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// prompted relays a prompt. It never holds one back.
func (c *Conversation) prompted(ctx context.Context) Reply {
	c.Blocks = 0
	if !c.Event.ByPerson() {
		return Reply{}
	}
	if c.Phase.Reviewed() {
		// A Cancel that came before this prompt must not halt the turn that it begins.
		c.inspectOnce(ctx)
	}
	var guidance string
	unread := c.takeUnread()
	switch {
	case c.Phase == Halted:
		c.enter(Free)
		guidance = prompt.Cancelled
	case c.Phase == Revising:
		guidance = c.agent.Replan
	case c.Step.Number > 0:
		c.Step.Steered, c.Step.Since = true, sizeOf(c.Event.Transcript)
		guidance = saySteered(c.Step.Number)
	case c.Phase == Running:
		guidance = sayAwaitStep
	}
	c.queuePrompt(c.Event.Prompt)
	interrupted := c.closeOpenTools()
	c.Step.Denial = step.Denial{} // the person has given the model another way
	if err := c.relayOnce(ctx, interrupted...); err != nil && c.Phase != Free {
		c.notice = c.agent.warning(err)
	}
	return c.Event.Inform(prompt.Paragraphs(unread, c.WithNotes(guidance)))
}

// stopped relays the reply that ends a turn. In a reviewed plan, that is also the end of a step.
func (c *Conversation) stopped(ctx context.Context) (Reply, error) {
	items := c.closingItems()
	if !c.Phase.Reviewed() {
		_ = c.relayOnce(ctx, append(items, turnEnded(""))...)
		return Reply{}, nil
	}
	if !c.Event.Continued {
		c.Blocks = 0
	}
	return c.prolongWithStep(ctx, items)
}

func (c *Conversation) closingItems() []client.Item {
	return slices.Concat(c.remarks(), c.closeOpenTools(), said(c.Event.LastWords))
}

// RelayLastWords posts what a Stop has to tell, for an agent that answers that event itself.
func (c *Conversation) RelayLastWords(ctx context.Context) {
	_ = c.relayOnce(ctx, c.closingItems()...) // the page can do without them
}

// EndTurn tells the terminal and the page why the turn ends here.
func (c *Conversation) EndTurn(ctx context.Context, why string) error {
	c.Show(why)
	return c.relayOnce(ctx, turnEnded(why))
}

// ProlongWithStep answers a Stop with the plan's next step, once there is one.
func (c *Conversation) ProlongWithStep(ctx context.Context) (Reply, error) {
	return c.prolongWithStep(ctx, nil)
}

func (c *Conversation) prolongWithStep(ctx context.Context, activity []client.Item) (Reply, error) {
	instruction, err := c.advance(ctx, activity)
	switch {
	case err != nil:
		return Reply{}, err
	case instruction != "":
		return c.Prolong(instruction), nil
	case c.Phase == Halted:
		return Reply{SystemMessage: ShowCancelled}, nil
	}
	return Reply{}, nil
}

// BeginWithStep answers a prompt with the plan's next step, once there is one.
// Without a step, the prompt is held back.
func (c *Conversation) BeginWithStep(ctx context.Context) Reply {
	c.queuePrompt(c.Event.Prompt)
	instruction, err := c.advance(ctx, nil)
	switch {
	case err != nil:
		return Block(c.agent.warning(err))
	case instruction != "":
		return c.Event.Inform(c.WithNotes(instruction))
	case c.Phase == Halted:
		return Block(ShowCancelled)
	}
	return Block("Planroom: the plan has no step left.")
}

// brokenOff follows a turn that was cut short, or the end of the agent itself.
func (c *Conversation) brokenOff(ctx context.Context) error {
	if c.Session == "" {
		return nil
	}
	why := show.Abridge(cmp.Or(c.Event.Why, c.agent.Name+" was closed."), planmode.MaxReason)
	c.Step = attempt{}
	return c.tryOnce(ctx, func(ctx context.Context) error {
		s, err := c.inspect(ctx)
		if err != nil {
			return err
		}
		if running, open := s.Plan.Running(); open {
			if err := c.session().Interrupt(ctx, running); err != nil {
				return err
			}
		}
		if c.Event.Kind == SessionEnd && !s.Turn.Open() && !s.Plan.Unfinished() {
			return nil
		}
		return c.post(ctx, append(c.closeOpenTools(), turnEnded(why))...)
	})
}
