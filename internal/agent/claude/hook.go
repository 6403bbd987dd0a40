// Package claude answers Claude Code's hooks, so that its plans wait for a
// team's review and are carried out one step at a time.
//
// The state that its hooks keep in a [terminal.Folder] only says where to ask:
// the server says whether a tool may run.
package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/step"
	"planroom/internal/agent/terminal"
)

// DefaultBlockCap is how many times in a row Claude Code lets a Stop hook send
// it back to work, when it calls no tool in between.
const DefaultBlockCap = 8

// Hook answers events. All its fields are required.
type Hook struct {
	// Dir holds a folder for each conversation.
	Dir string
	// Dial is not called for a conversation that has never planned.
	Dial terminal.Dialer
	// Patience is how long the server may be away when an answer depends on it.
	// A call that is already waiting outlasts any outage.
	Patience time.Duration
	// BlockCap is Claude Code's, as in [DefaultBlockCap].
	BlockCap int
	// Detach runs [Hook.Watch] in a process that outlives this one.
	Detach func(card string) error
	// Steps tracks each attempt. Without a Folder, that is where Claude Code says it works.
	Steps step.Tracker
	// Progress is told where a call waits.
	Progress io.Writer
}

// Answer reads one event and writes the reply. After an error the process must
// exit with status 2, which is how a hook refuses.
func (h *Hook) Answer(ctx context.Context, stdin io.Reader, stdout io.Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = refusal(fmt.Errorf("the hook crashed: %v", cause))
		}
	}()
	in, err := readInput(stdin)
	if err != nil {
		return refusal(err)
	}
	out, err := h.answer(ctx, in)
	if err != nil {
		if in.needsConsent() {
			return refusal(err)
		}
		// Status 2 would erase a prompt, or keep a turn from ending.
		out = output{SystemMessage: warning(err)}
	}
	return json.NewEncoder(stdout).Encode(out)
}

func (h *Hook) answer(ctx context.Context, in input) (output, error) {
	c := h.conversation(terminal.FolderOf(h.Dir, in.SessionID))
	c.in = in
	handle := c.handler()
	if handle == nil {
		return output{}, nil
	}
	if !in.plans() && !c.folder.HasState() {
		// The prompt is kept in case the model starts to plan. Failing that, it is only a title that is lost.
		switch {
		case in.byPerson():
			_ = c.folder.KeepPrompt(in.Prompt)
		case in.Event == eventSessionEnd:
			c.folder.Discard()
		}
		return output{}, nil
	}
	var out output
	err := c.locked(ctx, func() (err error) {
		c.observe()
		out, err = handle(ctx)
		c.keepTrack(ctx)
		return err
	})
	if err == nil && in.Event == eventSessionEnd && c.finished() {
		c.folder.Discard()
	}
	out.SystemMessage = prompt.Paragraphs(c.notice, out.SystemMessage)
	return out, err
}

func (c *conversation) handler() func(context.Context) (output, error) {
	switch c.in.Event {
	case eventPrompt:
		return c.prompted
	case eventBeforeTool:
		return c.beforeTool
	case eventPermission:
		return c.permission
	case eventAfterTool, eventToolFailed:
		return c.afterTool
	case eventStop:
		return c.stopped
	case eventStopFailure, eventSessionEnd:
		return c.brokenOff
	}
	return nil
}
