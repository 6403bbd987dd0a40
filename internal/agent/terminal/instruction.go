package terminal

import (
	"strings"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/show"
)

// Prolong answers a Stop with an instruction, after the notes. Of one that the
// agent would cut, it hands over the first part, and the rest is Unread.
func (c *Conversation) Prolong(instruction string) Reply {
	c.Unread = c.WithNotes(instruction)
	return c.NextPart()
}

// NextPart answers a Stop with as much of what is Unread as the agent lets through.
// Tools are refused until the last part, so the model acts on no half instruction.
func (c *Conversation) NextPart() Reply {
	c.Blocks++
	part := c.Unread
	if limit := c.agent.MaxReason; limit > 0 && len(part) > limit {
		part = show.Prefix(part, limit-len("\n\n"+sayReadOn))
		if line := strings.LastIndexByte(part, '\n'); line > len(part)/2 {
			part = part[:line+1]
		}
	}
	if c.Unread = c.Unread[len(part):]; c.Unread != "" {
		part = prompt.Paragraphs(part, sayReadOn)
	}
	return Block(part)
}

// takeUnread returns what a prompt has cut short, unless it is about a step or a plan that has ended since.
func (c *Conversation) takeUnread() string {
	unread := c.Unread
	c.Unread = ""
	if c.Phase == Planning || c.Phase == Revising || c.Step.Number > 0 {
		return prompt.Labelled("This is the rest of Planroom's last message:", unread)
	}
	return ""
}
