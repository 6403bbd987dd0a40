package codex

import (
	"slices"

	"planroom/internal/agent/terminal"
)

const (
	sayAwaitSubagents = "Your subagents are still at work, and their tools are refused once this step has ended. " +
		"Wait for them, or stop them. Then end your turn with your account of the step."
	troubleSubagents = "The agent ended its turn while its subagents were still at work."
)

func noteSubagent(c *terminal.Conversation) {
	if !slices.Contains(c.Subagents, c.Event.Transcript) {
		c.Subagents = append(c.Subagents, c.Event.Transcript)
	}
}

// checkSubagents fails a step that ends while subagents are at work, and reports
// whether the model should first be reminded of them. Codex neither waits for them
// nor wakes the model when they finish. It is reminded once, since nothing caps a Stop hook.
func checkSubagents(c *terminal.Conversation) (remind bool) {
	reminded := c.Step.Trouble != ""
	c.Step.Trouble = ""
	if !slices.ContainsFunc(c.Subagents, atWork) {
		return false
	}
	c.Step.Trouble = troubleSubagents
	if reminded {
		// One that died with Codex looks busy for ever, and must not fail every later step too.
		c.Subagents = slices.DeleteFunc(c.Subagents, atWork)
	}
	return !reminded
}
