package runbook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/step"
	"planroom/internal/example"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Place takes a session that began with the example to a scratch repository,
// where its straying step can harm nothing of the user's.
func (a Agent) Place(ctx context.Context, s client.Session, state wire.Session, usual step.Tracker) (step.Tracker, error) {
	if is, err := a.beganWithExample(ctx, s, state); !is {
		return usual, err
	}
	usual.Check = example.Check
	return usual.InScratch(ctx, a.Example, example.Files(), state.ID), nil
}

func (a Agent) beganWithExample(ctx context.Context, s client.Session, state wire.Session) (bool, error) {
	if folder := state.Workspace.Folder; folder != "" {
		return strings.HasPrefix(folder, a.Example+string(filepath.Separator)), nil
	}
	if state.Origin != nil {
		return example.Is(state.Plan.Text), nil
	}
	const opening = 4 // a session that begins with a message has it among these events
	page, err := s.After(ctx, 0, opening)
	i := slices.IndexFunc(page.Events, func(e planmode.Event) bool { return e.Name == planmode.EventUserMessage })
	if err != nil || i < 0 {
		return false, err
	}
	message, err := planmode.PayloadOf[planmode.Text](page.Events[i])
	return example.Is(message.Text), err
}
