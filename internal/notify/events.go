package notify

import (
	"fmt"
	"slices"
	"strings"
)

// Event is a sort of thing that the webhook can hear of.
type Event string

// The first four are waiting calls, and the rest are milestones.
const (
	// EventPlan is a revision that waits for review.
	EventPlan Event = "plan"
	// EventStep is a step that waits for a decision. With EventFailed too, a failure is one message.
	EventStep Event = "step"
	// EventTool is an agent's request to use a tool.
	EventTool Event = "tool"
	// EventQuestion is an agent's question, or its request to enter Plan Mode.
	EventQuestion Event = "question"
	// EventFailed is sent for each attempt at a step that fails, a retry included.
	EventFailed Event = "failed"
	// EventFinished is sent when a plan's last step is done, and again if that happens again after an
	// undo. A cancelled plan neither fails nor finishes, nor does a plain review, which runs no steps.
	EventFinished Event = "finished"
)

// usualEvents are what a webhook hears unless it is told otherwise.
func usualEvents() []Event { return []Event{EventPlan, EventStep, EventTool, EventQuestion} }

// Choose has the webhook hear only the events that --webhook-events lists, between commas or spaces.
func (w *Webhook) Choose(list string) error {
	const known = "plan, step, tool, question, failed and finished"
	var events []Event
	for _, word := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		event := Event(strings.ToLower(word))
		if !slices.Contains(append(usualEvents(), EventFailed, EventFinished), event) {
			return fmt.Errorf("--webhook-events has %.40q; choose from %s", word, known)
		}
		events = append(events, event)
	}
	if events == nil {
		return fmt.Errorf("--webhook-events lists nothing; choose from %s", known)
	}
	w.events = events
	return nil
}

// hears is false if there is no webhook.
func (w *Webhook) hears(event Event) bool { return w != nil && slices.Contains(w.events, event) }
