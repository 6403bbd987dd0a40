package terminal

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	// maxShown bounds a tool's output on the page, and each text in its input, in characters. An input
	// that waits for a decision is sent whole.
	maxShown = 16_000
	// maxTools bounds the tools that are remembered as started.
	maxTools = 64
)

// relayOnce posts activity if the server is there, and returns why not otherwise.
func (c *Conversation) relayOnce(ctx context.Context, items ...client.Item) error {
	if c.Session == "" && !c.Unsent.Planning && c.Unsent.Verdict == nil {
		return nil
	}
	return c.tryOnce(ctx, func(ctx context.Context) error {
		if err := c.catchUp(ctx); err != nil {
			return err
		}
		return c.post(ctx, items...)
	})
}

func (c *Conversation) post(ctx context.Context, items ...client.Item) error {
	// An item can be a message of planmode.MaxMessage characters, and wire.MaxBody has room for two such.
	for batch := range slices.Chunk(items, 2) {
		if err := c.session().PostAll(ctx, batch...); err != nil {
			return err
		}
	}
	return nil
}

// catchUp sends what the server has yet to hear, in the order in which it happened.
func (c *Conversation) catchUp(ctx context.Context) error {
	if c.Session == "" {
		if err := c.create(ctx); err != nil {
			return err
		}
	}
	if err := c.reportVerdict(ctx); err != nil {
		return err
	}
	if err := c.closeCards(ctx, c.outdated); err != nil {
		return err
	}
	message := c.Unsent.Prompt
	message.PlanMode = c.Phase == Planning
	if c.Unsent.Planning && message.Text == "" {
		s, err := c.session().Get(ctx)
		if err != nil {
			return err
		}
		if !s.PlanMode {
			message.Text = "Plan Mode was turned on in the terminal."
		}
	}
	if message.Text != "" {
		if err := c.session().Relay(ctx, message); err != nil {
			return err
		}
	}
	if c.Unsent.Planning {
		c.Show("this plan will be reviewed at " + c.URL)
	}
	c.Unsent = unsent{}
	return nil
}

func (c *Conversation) create(ctx context.Context) error {
	c.Key = cmp.Or(c.Key, c.newID())
	s, err := c.link.Create(ctx, wire.NewSession{ID: c.Key, Terminal: c.agent.Name, PlanMode: true, Title: c.title()})
	if err != nil {
		return err
	}
	c.Server, c.Session, c.URL = c.link.Client.Server(), s.ID, s.URL
	return nil
}

// title is the first line of the prompt or, failing that, of the plan.
func (c *Conversation) title() string {
	line, _, _ := strings.Cut(strings.TrimLeft(cmp.Or(c.Unsent.Prompt.Text, c.Draft.Plan), "# \t\r\n"), "\n")
	return show.Abridge(strings.TrimSpace(line), 80)
}

func (c *Conversation) queuePrompt(text string) {
	if strings.TrimSpace(text) != "" {
		c.Unsent.Prompt = planmode.SendMessage{ID: client.NewID("prompt"), Text: show.Abridge(text, planmode.MaxMessage)}
	}
}

// Show adds a line for the person at the terminal.
func (c *Conversation) Show(text string) { c.notice = prompt.Paragraphs(c.notice, "Planroom: "+text) }

// toolStarted is the event's tool, after whatever the model said on the way to it.
func (c *Conversation) toolStarted() []client.Item {
	e := c.Event
	c.Tools = append(c.Tools, toolUse{ID: e.ToolUseID, Tool: e.Tool, Use: e.Use, Gist: e.gist(), Edits: e.Edits, Agent: e.AgentID})
	c.Tools = c.Tools[max(0, len(c.Tools)-maxTools):]
	use := planmode.ToolUse{ID: e.ToolUseID, Tool: e.Tool, Input: shorten(e.ToolInput)}
	return append(c.remarks(), client.Item{Name: planmode.EventToolStarted, Payload: use})
}

// toolEnded closes the line of a tool that was shown as started.
func (c *Conversation) toolEnded(id, result string, failed bool) []client.Item {
	i := slices.IndexFunc(c.Tools, func(t toolUse) bool { return t.ID == id })
	if i < 0 {
		return nil
	}
	use := planmode.ToolUse{ID: id, Tool: c.Tools[i].Tool, Output: show.Abridge(result, maxShown), Failed: failed}
	c.Tools = slices.Delete(c.Tools, i, i+1)
	return []client.Item{{Name: planmode.EventToolCompleted, Payload: use}}
}

// closeOpenTools closes the main agent's tools that never reported back, as one that is denied does not.
func (c *Conversation) closeOpenTools() (items []client.Item) {
	for _, t := range slices.Clone(c.Tools) {
		switch {
		case t.Agent != "":
		case c.agent.ReportsEveryTool:
			c.Step.Denial.Add(cmp.Or(t.Gist, t.Tool), false)
			items = append(items, c.toolEnded(t.ID, "Denied or interrupted.", true)...)
		default:
			items = append(items, c.toolEnded(t.ID, c.agent.Name+" reported no result: it may have failed, or still be running.", false)...)
		}
	}
	return items
}

// remarks returns what the model has said on its way to a tool. What ends a turn comes with Stop.
func (c *Conversation) remarks() (items []client.Item) {
	texts, end := c.agent.Remarks(c.Event.Transcript, c.Read)
	c.Read = end
	for _, text := range texts {
		items = append(items, said(text)...)
	}
	return items
}

func said(text string) []client.Item {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []client.Item{{Name: planmode.EventAssistantMessage, Payload: planmode.Text{Text: show.Abridge(text, planmode.MaxMessage)}}}
}

func turnEnded(why string) client.Item {
	return client.Item{Name: planmode.EventTurnEnded, Payload: planmode.TurnEnded{Error: why}}
}

// shorten returns a tool's input as JSON that the server accepts and a page can show.
func shorten(toolInput json.RawMessage) json.RawMessage {
	var fields map[string]any
	if json.Unmarshal(toolInput, &fields) != nil {
		return nil
	}
	encoded := show.Fields(fields, show.Abridge, maxShown)
	if len(encoded) > planmode.MaxToolInput {
		return fmt.Appendf(nil, `{"omitted_bytes":%d}`, len(toolInput))
	}
	return encoded
}

// Readable returns a tool's response, or an error, as text.
func Readable(response json.RawMessage) string {
	var text string
	if json.Unmarshal(response, &text) == nil {
		return text
	}
	var command struct{ Stdout, Stderr *string }
	if json.Unmarshal(response, &command) == nil && command.Stdout != nil && command.Stderr != nil {
		return prompt.Paragraphs(*command.Stdout, *command.Stderr)
	}
	return string(response)
}
