package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
)

// Hook answers events. All its fields are required.
type Hook struct {
	Agent Agent
	// Dir holds a folder for each of the agent's conversations.
	Dir string
	// Dial is not called for a conversation that has never planned.
	Dial Dialer
	// Patience is how long the server may be away when an answer depends on it.
	// A call that is already waiting outlasts any outage.
	Patience time.Duration
	// Detach runs [Hook.Watch] in a process that outlives this one.
	Detach func(card string) error
	// Steps tracks each attempt. Without a Folder, that is where the agent says it works.
	Steps step.Tracker
	// Progress is told where a call waits.
	Progress io.Writer
}

// Answer reads one event and writes the reply. After an error the process must
// exit with status 2 and print it, which is how a hook refuses.
func (h *Hook) Answer(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	e, err := h.read(stdin)
	if err != nil {
		return h.Agent.refusal(err)
	}
	out, err := h.answer(ctx, e)
	switch {
	case err == nil:
	case !e.needsConsent():
		// Status 2 would erase a prompt, or keep a turn from ending.
		out = Reply{SystemMessage: h.Agent.warning(err)}
	case e.Kind == Permission:
		// Status 2 would leave the request to the terminal's dialog.
		out = e.Deny("Planroom: " + h.Agent.refusal(err).Error())
	default:
		return h.Agent.refusal(err)
	}
	out.SystemMessage = prompt.Paragraphs(e.Notice, out.SystemMessage)
	return json.NewEncoder(stdout).Encode(out)
}

func (h *Hook) read(stdin io.Reader) (e Event, err error) {
	defer catch(&err)
	var data json.RawMessage
	if err = json.NewDecoder(stdin).Decode(&data); err == nil {
		e, err = h.Agent.Read(data)
	}
	if err != nil {
		return e, fmt.Errorf("the hook's input cannot be read: %w", err)
	}
	return e, e.check()
}

// catch turns a panic into an error, which is answered as any other is.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the hook crashed: %v", cause)
	}
}

func (h *Hook) answer(ctx context.Context, e Event) (out Reply, err error) {
	defer catch(&err)
	c := h.conversation(FolderOf(h.Dir, e.SessionID))
	c.Event = e
	switch {
	case e.Kind == "":
		return Reply{}, nil
	case c.folder.HasState():
	case e.Inherits != nil:
		if err := c.inherit(ctx); err != nil {
			return Block(h.Agent.warning(err)), nil
		}
	case !e.concernsPlan():
		// The prompt is kept in case the model starts to plan. Failing that, it is only a title that is lost.
		switch {
		case e.ByPerson():
			_ = c.folder.KeepPrompt(e.Prompt)
		case e.Kind == SessionEnd:
			c.folder.Discard()
		}
		return Reply{}, nil
	}
	err = c.locked(ctx, func() (err error) {
		if e.ByPerson() || e.Kind == BrokenOff || e.Kind == SessionEnd {
			c.Aside = aside{} // what the model says next is no answer, so the review is taken down as after Esc
		}
		out, err = h.Agent.Answer(ctx, c)
		if err != nil && !e.needsConsent() && (errors.Is(err, ErrOvertaken) || ctx.Err() != nil) {
			out, err = Reply{}, nil // the person has moved on
		}
		c.syncTracker(ctx)
		return err
	})
	if err == nil && e.Kind == SessionEnd && c.finished() {
		c.folder.Discard()
	}
	out.SystemMessage = prompt.Paragraphs(c.notice, out.SystemMessage)
	return out, err
}

// Answer handles the event as it is handled for every agent.
func (c *Conversation) Answer(ctx context.Context) (Reply, error) {
	switch c.Event.Kind {
	case Prompt:
		return c.prompted(ctx), nil
	case BeforeTool:
		return c.beforeTool(ctx)
	case Permission:
		return c.permission(ctx)
	case AfterTool:
		return c.afterTool(ctx), nil
	case Stop:
		return c.stopped(ctx)
	case BrokenOff, SessionEnd:
		return Reply{}, c.brokenOff(ctx)
	}
	return Reply{}, nil
}
