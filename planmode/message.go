package planmode

import "cmp"

// Create begins a log. Repeating it does nothing.
type Create SessionCreated

// Needs implements [Command].
func (Create) Needs() Needs { return Needs{} }

func (c Create) decide(d *decision) error {
	if err := cmp.Or(optional("title", c.Title, MaxTitle), c.checkTerminal(d)); err != nil {
		return err
	}
	if d.State.Seq == 0 {
		c.Title, c.Terminal = plainTitle(c.Title), TerminalName(c.Terminal)
		d.activity(EventSessionCreated, "", SessionCreated(c))
	}
	return nil
}

// SendMessage writes to the agent, as a person or from the agent's terminal.
type SendMessage struct {
	// ID, if given, makes a retry harmless.
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	// PlanMode enters Plan Mode. A message never leaves it.
	PlanMode bool `json:"plan_mode,omitempty"`
}

// Needs implements [Command].
func (c SendMessage) Needs() Needs { return Needs{Keys: []string{messageKey(c.ID)}, Agent: true} }

func (c SendMessage) decide(d *decision) error {
	if err := d.asEither(Editor, "message the agent"); err != nil {
		return err
	}
	if err := required("text", c.Text, MaxMessage); err != nil {
		return err
	}
	if c.ID != "" {
		if err := identifier("id", c.ID); err != nil {
			return err
		}
		if digest, seen := d.sent(messageKey(c.ID)); seen {
			if digest != shortSum([]byte(c.Text)) {
				return Refuse(CodeIDReused, "Another message was sent under id %q. Give this one a new id.", c.ID)
			}
			return nil
		}
	}
	if err := cmp.Or(d.whileHeard(), d.whileLent(), d.whileAgentExists(), d.admitWriter()); err != nil {
		return err
	}
	if c.PlanMode {
		d.beginPlan()
	}
	queued := d.State.Queues()
	d.activity(EventUserMessage, c.ID, UserMessage{Text: c.Text, Queued: queued, Draft: d.draftOf(c.Text)})
	return nil
}

// StartPlanning turns Plan Mode on in a session that is created without a message.
type StartPlanning struct{}

// Needs implements [Command].
func (StartPlanning) Needs() Needs { return Needs{} }

func (StartPlanning) decide(d *decision) error {
	if err := d.asEither(Editor, "enter Plan Mode"); err != nil {
		return err
	}
	// Later than the first event, this can only be a retry of the creation.
	if d.State.Seq == 1 {
		d.beginPlan()
	}
	return nil
}
