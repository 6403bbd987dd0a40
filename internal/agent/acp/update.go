package acp

import (
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/client"
	"planroom/internal/agent/fspath"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

// maxSaid bounds the bytes of text between two tool calls. A program that says more is ended. The
// text cannot just be cut, since its end may report a failure or be the end of a plan.
const maxSaid = 2 << 20

// update shows people what the program says and does. Its thoughts and its to-do
// lists are left out, as is whatever this version of the protocol does not know.
func (x *exchange) update(ctx context.Context, params json.RawMessage) error {
	var n sdk.SessionNotification
	if json.Unmarshal(params, &n) != nil {
		return nil
	}
	switch u := n.Update; {
	case u.AgentMessageChunk != nil && u.AgentMessageChunk.Content.Text != nil:
		return x.addText(u.AgentMessageChunk.Content.Text.Text, u.AgentMessageChunk.MessageId)
	case u.ToolCall != nil, u.ToolCallUpdate != nil:
		// A call's first report has the shape of its later ones.
		var call struct{ Update sdk.ToolCallUpdate }
		if json.Unmarshal(params, &call) == nil {
			return x.progress(ctx, x.track(call.Update))
		}
	}
	return nil
}

// addText takes a piece of text.
func (x *exchange) addText(text string, message *sdk.MessageId) error {
	d := x.child.dialect
	if text == "" || x.cancelled || hasAnyPrefix(text, d.asides) {
		return nil
	}
	if x.said.Len()+len(text) > maxSaid {
		return troublef("%s said over %d MiB in one message, so it was stopped.", d.name, maxSaid>>20)
	}
	x.said.WriteString(text)
	if d.complains != nil && d.complains(text, message) {
		x.complaint += text // not shown yet, since it may quote a key
		return nil
	}
	x.live.Add(x.complaint + text)
	x.complaint, x.refusal = "", ""
	return nil
}

// unsay takes text off the end of what has been said, because people will see it in another place.
func (x *exchange) unsay(text string) {
	rest := strings.TrimSuffix(strings.TrimSpace(x.said.String()), strings.TrimSpace(text))
	x.said.Reset()
	x.said.WriteString(rest)
}

// track adds to what is known of a call.
func (x *exchange) track(u sdk.ToolCallUpdate) *tool {
	t := x.tools[u.ToolCallId]
	if status, _ := u.Status.Value(); t == nil || t.completed && status != "" && status != t.status {
		t = &tool{id: client.NewID("tool")} // models do reuse ids
		x.tools[u.ToolCallId] = t
	}
	t.apply(u)
	return t
}

// progress shows a call once it runs, since its input may come field by field, and again when it has ended.
func (x *exchange) progress(ctx context.Context, t *tool) error {
	if t.completed || x.child.dialect.switchesMode(t) && !t.started {
		return nil // people see the plan itself
	}
	if !t.started && (t.finished() || t.status == sdk.ToolCallStatusInProgress) {
		if err := x.announce(ctx, t); err != nil {
			return err
		}
	}
	if !t.finished() {
		return nil
	}
	failed := t.status == sdk.ToolCallStatusFailed
	if t.completed = true; !failed && !x.cancelled {
		x.denial.ToolSucceeded()
	}
	err := x.turn.Post(ctx, planmode.EventToolCompleted, planmode.ToolUse{ID: t.id, Tool: t.shown, Output: t.result(), Failed: failed})
	if err != nil || !x.planning || failed || !t.changesFiles() {
		return err
	}
	folder := x.turn.Site().Folder
	for _, path := range t.paths(folder) {
		if x.child.isPlanFile(path) {
			x.child.savedPlan = path
		} else if isProjectFile(path, fspath.Resolve(folder)) {
			return troublef("%s changed %s while planning, without permission, so it was stopped. Check the workspace.", x.child.dialect.name, path)
		}
	}
	return nil
}

func (x *exchange) announce(ctx context.Context, t *tool) error {
	if err := x.storeSaid(ctx); err != nil || t.started {
		return err
	}
	t.started, t.shown = true, t.label()
	return x.turn.Post(ctx, planmode.EventToolStarted, planmode.ToolUse{ID: t.id, Tool: t.shown, Input: show.Input(t.proposal())})
}

// storeSaid stores the text that has been streamed.
func (x *exchange) storeSaid(ctx context.Context) error {
	text := strings.TrimSpace(x.said.String())
	x.said.Reset()
	x.complaint = ""
	if text == "" {
		x.live.Discard()
		return nil
	}
	x.live.Flush()
	return x.turn.Say(ctx, show.Clip(text, show.MaxReply))
}

// conclude leaves nothing on the page that looks as if it were still going.
func (x *exchange) conclude(ctx context.Context) error {
	if err := x.storeSaid(ctx); err != nil {
		return err
	}
	for _, t := range x.tools {
		if t.started && !t.completed {
			ended := planmode.ToolUse{ID: t.id, Tool: t.shown, Output: "The agent did not report how this call ended.", Failed: true}
			if err := x.turn.Post(ctx, planmode.EventToolCompleted, ended); err != nil {
				return err
			}
		}
	}
	return nil
}
