package mcp

import (
	"context"
	"errors"

	"planroom/internal/agent/show"
	"planroom/internal/agent/terminal"
	"planroom/internal/markdown"
	"planroom/internal/wire"
	"planroom/planmode"
)

// create starts a session for a conversation's first plan, and returns its id. Only that id
// tells conversations apart, so one with the same text as another's still gets its own.
func (s *server) create(ctx context.Context, host, plan string) (string, error) {
	if err := checkPlan(plan); err != nil {
		return "", err
	}
	stored := state{Workspace: s.Steps.Folder}
	link := terminal.Link{Dial: s.Dial, Patience: s.Patience}
	if err := link.RetryUntilDeadline(ctx, &stored.Contact, func(ctx context.Context) error {
		created, err := link.Create(ctx, wire.NewSession{
			PlanMode: true,
			Title:    show.Abridge(markdown.Title(plan), planmode.MaxTitle), Terminal: show.Abridge(host, planmode.MaxLabel),
		})
		stored.Server, stored.Session, stored.URL = link.Client.Server(), created.ID, created.URL
		return err
	}); err != nil {
		return "", err
	}
	folder := terminal.FolderOf(s.Dir, stored.Session)
	lock, err := folder.Lock(ctx)
	if err != nil {
		return "", err
	}
	return stored.Session, errors.Join(folder.Save(&stored), lock.Close())
}
